"""What a scene's numbers let a textbook leave out. It needs no SymPy, so the window can ask at any time."""

from enum import Enum, auto
from math import isclose
from typing import NamedTuple, Self

from physics.custom.system import Custom
from physics.mechanisms.chain import Chain
from physics.mechanisms.mechanism import Mechanism


class SpecialValue(Enum):
    ZERO = auto()
    AT_END = auto()  # a centre of mass at l
    AT_MIDDLE = auto()  # a centre of mass at l / 2
    UNIFORM_ROD = auto()  # an inertia of m l^2 / 12


class Simplifications(NamedTuple):
    values: tuple[tuple[str, SpecialValue], ...]  # by the parameter's name
    from_vertical: bool  # whether a chain's angles are each measured from straight down
    motors: bool

    @classmethod
    def of(cls, mechanism: Mechanism, motors: bool = False) -> Self:
        found = ((name, _special_value(mechanism, name)) for name in mechanism.values)
        is_pendulum = isinstance(mechanism, Chain) and all(part.shape == "rod" for part in mechanism.parts)
        return cls(tuple((name, value) for name, value in found if value), is_pendulum, motors)


def _special_value(mechanism: Mechanism, name: str) -> SpecialValue | None:
    values = mechanism.values
    value = values[name]
    if value == 0:
        return SpecialValue.ZERO
    if isinstance(mechanism, Custom):
        return None
    stem = name.rstrip("0123456789")
    link = name.removeprefix(stem)
    if stem == "lg" and _same(value, values[f"l{link}"]):
        return SpecialValue.AT_END
    if stem == "lg" and _same(value, values[f"l{link}"] / 2):
        return SpecialValue.AT_MIDDLE
    if stem == "i" and _same(value, values[f"m{link}"] * values[f"l{link}"] ** 2 / 12):
        return SpecialValue.UNIFORM_ROD
    return None


def _same(first: float, second: float) -> bool:
    return isclose(first, second, rel_tol=1e-14)
