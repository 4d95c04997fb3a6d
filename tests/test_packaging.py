import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_every_folder_goes_into_the_wheel():
    """They are listed by hand, since `assets` is installed under another name, and `-e` hides a gap."""
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["packages"]
    files = [each for top in ("app", "physics", "assets") for each in (ROOT / top).rglob("*.*")]
    folders = {each.parent.relative_to(ROOT) for each in files if each.suffix in (".py", ".toml", ".png")}
    assert {".".join(each.parts) for each in folders} == {
        name.replace("app.assets", "assets") for name in listed
    }
