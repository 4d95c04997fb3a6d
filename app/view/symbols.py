"""The symbols by which plots name a mechanism's variables and parameters."""

import unicodedata
from contextlib import suppress

from app.scene.start import variables
from app.view.numbers import subscripted
from physics.custom.system import Custom
from physics.mechanisms.description import Coordinate
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import tr


def symbol(name: str) -> str:
    """With γ for gamma, and digits lowered."""
    stem = name.rstrip("0123456789")
    if stem.islower():
        with suppress(KeyError):
            letter = unicodedata.lookup(f"GREEK SMALL LETTER {stem.replace('lambda', 'lamda')}")
            return subscripted(letter + name.removeprefix(stem))
    return subscripted(name)


def variable_symbol(mechanism: Mechanism, index: int) -> str:
    """Of one of q1 .. qn, v1 .. vn. A custom system has its own names."""
    if not isinstance(mechanism, Custom):
        return subscripted(list(variables(mechanism))[index])
    is_rate, k = divmod(index, mechanism.size)
    return symbol(mechanism.coordinates[k].name) + ("′" if is_rate else "")


def is_user_named(coordinate: Coordinate) -> bool:
    return coordinate.label == coordinate.name


def described(coordinate: Coordinate) -> str:
    """Words that can follow "the"."""
    if not is_user_named(coordinate):
        return tr(coordinate.label)
    name = subscripted(coordinate.name)
    return tr("angle {name}", name=name) if coordinate.is_angle else tr("coordinate {name}", name=name)


def rate_symbol(coordinate: Coordinate, index: int) -> str:
    return f"{subscripted(coordinate.name)}′" if is_user_named(coordinate) else subscripted(f"v{index + 1}")


def with_unit(text: str, unit: str) -> str:
    return f"{text} ({unit})" if unit else text
