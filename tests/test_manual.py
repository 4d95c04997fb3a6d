import re
from pathlib import Path

import pytest

from app.world.bindings import GROUPS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_table_of_keys_is_that_of_the_bindings():
    rows = [f"| {each.label} | {each.text} |" for group in GROUPS.values() for each in group]
    assert [row for row in rows if row not in (ROOT / "docs" / "window.md").read_text("utf-8")] == []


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


def test_the_readmes_python_runs(capsys):
    exec(re.search(r"```python\n(.*?)```", PAGES[0].read_text("utf-8"), re.DOTALL)[1], {})
    assert "[[" in capsys.readouterr().out
