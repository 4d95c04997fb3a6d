"""Markers: values that change sign wherever a system's formulas could have a narrow feature.

That is where what is inside a function such as exp or tanh passes through 0, or turns back.
"""

from typing import NamedTuple, Self

from physics.custom.motion import Motion
from physics.formulas.graph import STEPWISE, Value, needed
from physics.formulas.guards import edge_of
from physics.formulas.program import Program


class Markers(NamedTuple):
    values: Program
    accelerations: Program  # which need only be of the right size
    poles: list[int]  # if every marker is a coordinate that is divided by, as in c / r^2, those coordinates

    @classmethod
    def of(cls, motion: Motion) -> Self | None:
        poles: list[Value] = []
        arguments: list[Value] = []
        for value in needed(motion.acting):
            if value.kind == "/" and _is_product_of_coordinates(value.operands[1]):
                poles += [each for each in needed(value.operands[1:]) if each.kind == "q"]
            else:
                arguments += [each for each in _sharp_arguments(value) if each.varies_with]
        if not poles and not arguments:
            return None
        slopes = motion.graph.derivatives(arguments, motion.along_motion)
        markers = [each for each in dict.fromkeys(poles + arguments + slopes) if each.varies_with]
        indices = [] if arguments else [int(each.number) for each in markers]
        return cls(Program(markers), Program(motion.lone_accelerations()), indices)


def _sharp_arguments(value: Value) -> tuple[Value, ...]:
    """Switches in time are left out, since the stepper knows of them."""
    if value.kind in ("exp", "tanh", "atan", "cosh", "log", "power"):
        return value.operands
    if value.kind == "/":
        return value.operands[1:]
    if value.varies_with == {"t"}:
        return ()
    if value.kind in STEPWISE:
        return (edge_of(value),)
    if value.kind in ("abs", "atan2"):
        return value.operands[:1]
    if value.kind in ("min", "max"):
        return (value.operands[0] - value.operands[1],)
    return ()


def _is_product_of_coordinates(value: Value) -> bool:
    return all(each.kind in ("*", "q") for each in needed([value]) if each.varies_with)
