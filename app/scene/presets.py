"""The scenes that come with Swinglab."""

from importlib.resources import files
from pathlib import Path

# Each builds on those before it. A preset that is not named here comes last.
TEACHING_ORDER = (
    "classic",
    "slow-mode", "fast-mode", "beats", "calm",
    "twins", "thousand", "hundred-thousand",
    "periodic", "flower",
    "rods", "friction", "euler",
    "arm", "arm-horizontal",
)  # fmt: skip


def presets() -> dict[str, Path]:
    paths = (Path(str(each)) for each in files("app.assets.scenes").iterdir())
    found = {path.stem: path for path in sorted(paths) if path.suffix == ".toml"}
    return {name: found[name] for name in TEACHING_ORDER} | found
