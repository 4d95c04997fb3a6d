"""The scenes that come with Swinglab, and its made-up measurement."""

import re
import tomllib
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from swinglab_language import N_, tr_in

SHIPPED_MEASUREMENT = "made-up-swing"
WORDS = re.compile(r'^((?:title|description|label) = ")([^"]*)', re.MULTILINE)

# By the gallery's headings. Each builds on those before it. A preset that is not named here comes last.
TEACHING_ORDER = {
    N_("First swings"): ("classic", "slow-mode", "fast-mode", "beats", "calm"),
    N_("Chaos"): ("twins", "thousand", "hundred-thousand"),
    N_("Order and chaos together"): ("periodic", "flower", "poincare", "flip-map", "animated-map"),
    N_("Rods, friction and a poor solver"): ("rods", "friction", "euler", "methods"),
    N_("Robot arms"): (
        "arm", "arm-horizontal", "reach", "circle", "letter", "gather", "telescopic", "telescopic-horizontal",
    ),
    N_("Swinging up"): ("acrobot", "pendubot", "cart-swing-up"),
    N_("Other systems"): ("triple", "rope", "coupled", "elastic", "cart-pole", "kapitza", "atwood"),
    N_("From a Lagrangian"): ("spherical", "hoop", "charge"),
    N_("The driven pendulum"): ("period-doubling", "bifurcation", "strange-attractor"),
    N_("For films"): ("upright", "grid", "long-exposure"),
}  # fmt: skip
HEADINGS = {name: heading for heading, names in TEACHING_ORDER.items() for name in names}


class PresetLabel(NamedTuple):
    """What a preset says of itself."""

    name: str
    system: str
    title: str
    description: str

    @property
    def heading(self) -> str:
        return HEADINGS.get(self.name, N_("More"))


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
    return {name: found[name] for name in HEADINGS} | found


def with_translated_words(content: bytes) -> bytes:
    """A preset or a shipped slide, for a user to edit. Its comments and its layout stay as they are."""
    return WORDS.sub(lambda found: found[1] + tr_in("scene", found[2]), content.decode()).encode()


def shipped_measurement() -> Path:
    return Path(str(files("app.assets.measurements") / f"{SHIPPED_MEASUREMENT}.csv"))
