import re
import tomllib
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_every_folder_goes_into_the_wheel():
    """They are listed by hand, since `assets` is installed under another name, and `-e` hides a gap."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    listed = {name.replace("app.assets", "assets") for name in project["tool"]["setuptools"]["packages"]}
    tops = "app", "physics", "assets", "swinglab_language"
    files = [path for top in tops for path in (ROOT / top).rglob("*.*")]
    folders = {path.parent.relative_to(ROOT) for path in files if path.suffix in (".py", ".toml", ".png")}
    assert {".".join(folder.parts) for folder in folders} == listed


def test_no_class_name_is_used_twice():
    sources = [path.read_text("utf-8") for top in ("app", "physics") for path in (ROOT / top).rglob("*.py")]
    names = Counter(name for source in sources for name in re.findall(r"(?m)^class (\w+)", source))
    assert [name for name, count in names.items() if count > 1] == []
