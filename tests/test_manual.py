import re
import shlex
import shutil

import pytest

from app.scene.storage import load_scene
from app.world.bindings import GROUPS
from tests.cli.invoke import swinglab
from tests.examples import PAGES, ROOT, SOURCES, commands_in
from tests.own_controllers import written


def test_the_table_of_keys_is_that_of_the_bindings():
    rows = [f"| {each.label} | {each.text} |" for group in GROUPS.values() for each in group]
    page = (ROOT / "docs" / "window.md").read_text("utf-8")
    assert [row for row in rows if row not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.is_file()
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_the_readme_lists_every_page():
    assert [page for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text("utf-8")] == []


def blocks(language):
    found = {
        page.name: re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
        for page in PAGES
    }
    return [pytest.param(texts, id=name) for name, texts in found.items() if texts]


@pytest.mark.parametrize("texts", blocks("python"))
def test_the_manuals_python_runs(texts):
    names = {}
    exec("\n".join(texts), names)
    assert any(type(each).__module__.startswith("physics") for each in names.values())


@pytest.mark.parametrize("texts", blocks("toml"))
def test_the_manuals_scenes_load(texts, tmp_path):
    for text in texts:
        (tmp_path / "a.toml").write_text(text, "utf-8")
        assert load_scene(tmp_path / "a.toml", warn=pytest.fail).mechanism.size


COMMANDS = dict.fromkeys(command for file in PAGES + SOURCES for command in commands_in(file))


@pytest.mark.parametrize("command", COMMANDS)
def test_the_commands_of_the_manual_and_the_help_run(command, tmp_path, monkeypatch):
    """Each as written, but cut short and small. Of an option given twice, the last counts."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    arguments = shlex.split(command)[1:]
    if arguments[1:2] == ["throw.take"]:
        shutil.copy(ROOT / "tests" / "released" / "format-1" / "performance.take", "throw.take")
    if "--controller" in arguments:
        written(tmp_path / "my.py")
    shorter = {
        "play": "--quit-after 0 --report report.json",
        "render": "--from 0 --until 0.05 --size 64x36",
        "plot": "--until 0.05",
        "map": "--size 16x16 --until 1",
        "poincare": "--until 5",
        "bifurcation": "--count 4 --skip 1 --keep 2",
        "lyapunov": "--until 5",
        "simulate": "--until 2.1",  # one example starts at 2 s
    }
    options = shorter.get(arguments[0], "")
    if "--duration" in arguments:  # which cannot be given with --until
        options = options.replace("--until", "--duration")
    if any(each.startswith("film=") for each in arguments):  # the burst must be within the film
        options = "--size 64x36 --fps 1"
    result = swinglab(shlex.join(arguments), *options.split())
    assert result.exit_code == 0, result.stderr
    assert result.stdout or any(each.name != "my.py" for each in tmp_path.iterdir())
