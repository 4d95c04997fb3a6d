"""Every command, under every fault: nothing already saved is lost, and no traceback shows."""

import signal
import sys
import threading
from pathlib import Path
from random import Random

import pytest
from matplotlib.figure import Figure

from app import files
from tests.cli.invoke import swinglab
from tests.faults import disk_full_after, handling_signals, make_link, unwritable_folder, windows_only

SMALL = "--size 96x64"
OUTPUTS = {
    "run.csv": "simulate classic --until {}",
    "run.npz": "simulate classic --until {}",
    "film.mp4": f"render classic {SMALL} --until {{}}",
    "film.webm": f"render classic {SMALL} --until {{}}",
    "film.gif": f"render classic {SMALL} --until {{}}",
    "still.png": f"render classic {SMALL} --until {{}}",
    "section.csv": "poincare classic --until {}0",
    "section.png": "poincare classic --until {}0",
    "map.png": "map classic --size 32x32 --until {}",
    "map.npz": "map classic --size 32x32 --until {}",
    "figures/q1.png": "plot classic --until {}",
}
QUICK_OUTPUTS = ("run.csv", "run.npz", "film.mp4", "film.gif", "still.png", "section.csv", "map.npz")
ODD = "-é 振り子 $x^2$ %s 'q' [b]" + ("" if sys.platform == "win32" else ": c")


def write(name, until, folder=".", *more):
    return swinglab(OUTPUTS[name].format(until), f"--output={folder}/{name.split('/')[0]}", *more)


def make_earlier_file(name):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("earlier")


@pytest.mark.parametrize("name", OUTPUTS)
def test_a_full_disk(name):
    make_earlier_file(name)
    with disk_full_after(200):
        result = write(name, 2, ".", "--force")
    assert result.exit_code == 1
    assert f"{name}: File too large" in result.stderr
    assert all(each.stat().st_size if each.is_file() else any(each.iterdir()) for each in Path().rglob("*"))
    assert all(each.name in result.stderr for each in Path().iterdir())
    assert Path(name).read_text("utf-8") == "earlier"
    assert not list(Path().rglob(".*"))


@pytest.mark.parametrize("name", OUTPUTS)
def test_an_unwritable_folder(name):
    result = write(name, 99_999, unwritable_folder())
    assert result.exit_code == 2
    assert "/proc" in result.stderr


@pytest.mark.parametrize("name", [name for name in OUTPUTS if "/" not in name])
def test_odd_characters_in_the_path_and_the_title(name):
    Path(ODD).mkdir()
    result = write(name, 1, ODD, "--set", f"title={ODD}")
    assert result.exit_code == 0
    assert [each.name for each in Path(ODD).iterdir()] == [name]


@pytest.mark.parametrize("sent", ["SIGINT", "SIGTERM"])
@pytest.mark.parametrize("name", [*OUTPUTS, None])
def test_any_number_of_interruptions(name, sent):
    make_earlier_file(name or "other")
    ended = threading.Event()
    random = Random(f"{name}{sent}")

    def keep_interrupting():
        pause = random.uniform(0.1, 0.3)
        while not ended.wait(pause):
            send(getattr(signal, sent))
            pause = random.uniform(0, 0.002)

    with handling_signals() as send:
        sender = threading.Thread(target=keep_interrupting)
        sender.start()
        try:
            result = write(name, 9999, ".", "--force") if name else swinglab("lyapunov classic --until 9999")
        finally:
            ended.set()
            sender.join()
    assert result.exit_code == 130
    assert "Interrupted" in result.stderr
    assert Path(name or "other").read_text("utf-8") == "earlier"
    assert not list(Path().rglob(".*"))
    for kept in Path().rglob("*partial*"):
        assert kept.name in result.stderr.splitlines()[-1]
        assert kept.stat().st_size


def before_publishing(monkeypatch, name, action):
    publish = files.Draft.publish

    def publish_after_action(draft):
        if draft.wanted == Path(name):
            action()
        return publish(draft)

    monkeypatch.setattr(files.Draft, "publish", publish_after_action)


@pytest.mark.parametrize("name", QUICK_OUTPUTS)
def test_interruptions_at_the_very_end_lose_nothing(name, monkeypatch):
    with handling_signals() as send:
        before_publishing(monkeypatch, name, lambda: (send(), send(signal.SIGTERM)))
        result = write(name, 0.2)
    assert result.exit_code == 130
    assert f"Interrupted.\nSaved {name}" in result.stderr
    assert list(Path().iterdir()) == [Path(name)]


@pytest.mark.parametrize("force", [False, True])
@pytest.mark.parametrize("name", QUICK_OUTPUTS)
def test_a_name_that_is_taken_meanwhile_costs_nobody_their_work(name, force, monkeypatch):
    if force:
        make_earlier_file(name)
    before_publishing(monkeypatch, name, lambda: Path(name).write_text("the other's work"))
    result = write(name, 0.2, ".", *(["--force"] if force else []))
    other_name = name.replace(".", "-2.")
    assert result.exit_code == 1
    assert result.stderr.endswith(f"is in {other_name}\n") and "Saved" not in result.stderr
    assert Path(name).read_text("utf-8") == "the other's work"
    assert sorted(map(str, Path().iterdir())) == [other_name, name]


@pytest.mark.parametrize("replacing", [False, True])
def test_an_interrupted_plot_keeps_its_finished_figures(replacing, monkeypatch):
    if replacing:
        make_earlier_file("q2.svg")
    with handling_signals() as send:
        monkeypatch.setattr(
            "app.export.figures.drawing.against_time", lambda traces, row: send() if row else Figure()
        )
        result = swinglab("plot classic --until 0.1 -o . --format svg --force")
    kept = "q1-partial.svg" if replacing else "q1.svg"
    assert result.exit_code == 130
    assert f"are complete: {kept}." in result.stderr
    assert "</svg>" in Path(kept).read_text("utf-8")
    assert len(list(Path().iterdir())) == 1 + replacing


def test_an_interrupted_section_keeps_the_crossings_so_far(monkeypatch):
    swinglab("poincare classic --until 100 -o whole.csv")
    with handling_signals() as send:
        monkeypatch.setattr(
            "app.cli.poincare._check_crossings", lambda section, *_: section.reached > 100 and send()
        )
        result = swinglab("poincare classic --until 9999 -o s.csv")
    assert "are in s-partial.csv; s.csv was not written" in result.stderr
    assert Path("s-partial.csv").read_text("utf-8").startswith(Path("whole.csv").read_text("utf-8"))


@pytest.mark.parametrize("spelling", ["x.mp4", "./sub/../x.mp4", "here/x.mp4", "link.json", "{}/x.mp4"])
def test_two_options_may_not_name_one_file(spelling):
    Path("sub").mkdir()
    if spelling.startswith(("here", "link")):
        make_link("here", ".")
        make_link("link.json", "x.mp4")
    before = set(Path().iterdir())
    result = swinglab("play --record x.mp4 --quit-after 0 --force --report", spelling.format(Path.cwd()))
    assert result.exit_code == 2
    assert "is the same file as --record x.mp4" in result.stderr
    assert set(Path().iterdir()) == before


@windows_only
@pytest.mark.parametrize("name", QUICK_OUTPUTS)
def test_a_file_that_is_open_in_excel_stays_and_so_does_the_new_work(name):
    make_earlier_file(name)
    with Path(name).open():  # which, as Excel does, lets nobody delete it
        result = write(name, 0.2, ".", "--force")
    other_name = name.replace(".", "-2.")
    assert result.exit_code == 1
    assert result.stderr.endswith(f"may be open in another program, so this output is in {other_name}\n")
    assert Path(name).read_text("utf-8") == "earlier"
    assert sorted(map(str, Path().iterdir())) == [other_name, name]
    assert Path(other_name).stat().st_size


@windows_only
@pytest.mark.parametrize("name", ["aux.csv", "NUL.csv", "run:1.csv", "why?.csv"])
def test_a_name_that_windows_forbids_is_refused(name):
    result = swinglab("simulate classic --until 1 -o", name)
    assert result.exit_code == 2
    assert "device" in result.stderr or "a name cannot hold" in result.stderr
    assert not list(Path().iterdir())


@windows_only
def test_on_windows_names_that_differ_in_case_are_one_file():
    result = swinglab("play --record x.mp4 --quit-after 0 --report X.MP4")
    assert result.exit_code == 2
    assert "is the same file as --record x.mp4" in result.stderr
