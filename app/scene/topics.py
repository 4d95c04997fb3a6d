"""Which settings a title or a description may speak of. A topic is the beginning of some dotted keys.

One that ends in a dot is a whole key.
"""

from functools import cache
from typing import NamedTuple

from app.scene.presets import labels

Topics = tuple[str, ...]

MOTION = ("parameters", "start", "control", "solver")
EVERYTHING = (*MOTION, "ensemble")
IN_A_MODE = (
    "start",
    "control",
    "solver",
)  # only for a start that is given as a mode, and so follows the rest
# What keeps the motors from doing as their law asks.
MOTOR_FAULTS = ("control.limit", "control.passive", "control.rate", "control.latency", "control.noise")
SWING_UP = ("control.law", "control.passive", "control.target")
LOSSES = ("parameters.b", "parameters.c", "parameters.travel")
UNMODELLED = (*LOSSES, "parameters.payload")
TAYLORS = ("parameters.omega", "parameters.beta", "parameters.l", "parameters.g.", "control", "solver")

# Where a preset's words speak of less than the whole motion. All words speak of the system itself.
TITLE_TOPICS: dict[str, Topics] = {
    "twins": ("ensemble.count",),
    "thousand": ("ensemble.count",),
    "hundred-thousand": ("ensemble.count",),
    **dict.fromkeys(["slow-mode", "fast-mode", "beats"], IN_A_MODE),
    "poincare": ("parameters", "control"),
    "flip-map": (),
    "animated-map": (),
    "period-doubling": (),
    "bifurcation": (),
    "strange-attractor": ("parameters", "control"),
    "rods": ("parameters",),
    "friction": ("parameters.b",),
    "euler": ("solver.method", *LOSSES, "parameters.g", "control"),
    "arm-horizontal": ("parameters.g",),
    "reach": ("control.law",),
    "circle": ("control.law", "parameters.g"),
    "letter": ("control.law", "control.path", "control.points"),
    "gather": ("control.law", "control.k", *MOTOR_FAULTS, "control.model_mass", "parameters"),
    **dict.fromkeys(["acrobot", "pendubot"], ("control.passive",)),
    "cart-swing-up": SWING_UP,
    **dict.fromkeys(["triple", "rope", "coupled", "elastic", "cart-pole", "kapitza", "atwood"], ()),
    **dict.fromkeys(["spherical", "hoop", "charge"], ()),
}
DESCRIPTION_TOPICS: dict[str, Topics] = {
    "classic": ("parameters.m", "parameters.l", "parameters.i", "parameters.payload", "start.q", "start.v"),
    "poincare": ("parameters", "control"),
    "flip-map": (),
    "animated-map": ("parameters", "control"),
    "period-doubling": (*TAYLORS, "start"),
    "bifurcation": (),
    "strange-attractor": ("parameters", "control"),
    "arm": ("control.law", "parameters.g"),
    "reach": ("control.law", *MOTOR_FAULTS, *UNMODELLED),
    "circle": ("control.law", "control.path", "control.passive", "parameters.g"),
    "letter": ("control.law", "control.path", "control.passive"),
    **dict.fromkeys(["acrobot", "pendubot", "cart-swing-up"], SWING_UP),
    "kapitza": ("parameters.l", "parameters.A", "parameters.g", "start", "control", "solver"),
    "hoop": ("parameters.R", "parameters.c", "parameters.g", "control"),
    "charge": ("parameters.m", "parameters.e", "parameters.k", "control"),
}


class PresetTopics(NamedTuple):
    """By the words themselves, which is all that a take or a saved scene keeps of its preset."""

    of_title: dict[str, Topics]
    of_description: dict[str, Topics]
    captions: set[tuple[str, str]]  # each preset's title and description


@cache
def preset_topics() -> PresetTopics:
    presets = labels()
    return PresetTopics(
        {each.title: TITLE_TOPICS[each.name] for each in presets if each.name in TITLE_TOPICS},
        {
            each.description: DESCRIPTION_TOPICS[each.name]
            for each in presets
            if each.name in DESCRIPTION_TOPICS
        },
        {(each.title, each.description) for each in presets},
    )
