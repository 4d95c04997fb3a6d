"""The scenes that come with Swinglab."""

import tomllib
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

# Each builds on those before it. A preset that is not named here comes last.
TEACHING_ORDER = (
    "classic",
    "slow-mode", "fast-mode", "beats", "calm",
    "twins", "thousand", "hundred-thousand",
    "periodic", "flower", "poincare", "flip-map", "animated-map",
    "rods", "friction", "euler",
    "arm", "arm-horizontal", "reach", "circle", "gather",
    "telescopic", "telescopic-horizontal", "triple", "rope",
    "coupled", "elastic", "cart-pole", "kapitza", "atwood",
)  # fmt: skip


class PresetLabel(NamedTuple):
    """What a preset says of itself."""

    name: str
    system: str
    title: str
    description: str


def labels() -> list[PresetLabel]:
    """Quick, since no mechanism is built."""
    found = []
    for name, path in presets().items():
        table = tomllib.loads(path.read_text("utf-8"))
        found.append(PresetLabel(name, table["system"], table["title"], table["description"]))
    return found


def presets() -> dict[str, Path]:
    paths = (Path(str(each)) for each in files("app.assets.scenes").iterdir())
    found = {path.stem: path for path in sorted(paths) if path.suffix == ".toml"}
    return {name: found[name] for name in TEACHING_ORDER} | found
