"""The axes on which a Lagrangian with no bodies is shown, as one dot.

One coordinate is shown against its rate, and two against each other. Of more, the first three are shown in
perspective. Each axis is scaled so that its range fills the picture.
"""

from collections.abc import Sequence
from math import hypot, inf, remainder, tau
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from physics.arrays import Array
from physics.formulas.tree import Node

FILL = 0.86  # of the reach; the rest is for the axes' names

# On the stage, from the middle of each range to its high end.
FLAT = ((1.0, 0.0), (0.0, 1.0))
IN_PERSPECTIVE = ((-0.46, -0.25), (0.66, -0.17), (0.0, 0.74))


class Variable(NamedTuple):
    """A coordinate or its rate."""

    name: str  # a rate's has a prime
    coordinate: int
    is_rate: bool


class PathAxis(NamedTuple):
    variable: Variable
    low: float
    high: float
    wraps: bool  # whether it is an angle that is shown within half a turn of the middle
    x: float  # the dot's move on the stage, for each unit of the variable
    y: float

    @property
    def middle(self) -> float:
        return (self.low + self.high) / 2

    def shown(self, value: float) -> float:
        return self.middle + remainder(value - self.middle, tau) if self.wraps else value


PathAxes = tuple[PathAxis, ...]


def shown_variables(coordinates: Sequence[str]) -> list[Variable]:
    shown = [Variable(name, k, False) for k, name in enumerate(coordinates[: len(IN_PERSPECTIVE)])]
    return shown if len(shown) > 1 else [*shown, Variable(f"{coordinates[0]}'", 0, True)]


def laid_out(ranges: dict[Variable, tuple[float, float]], is_angle: Sequence[bool], reach: float) -> PathAxes:
    directions = FLAT if len(ranges) == len(FLAT) else IN_PERSPECTIVE
    axes = []
    for (variable, (low, high)), (x, y) in zip(ranges.items(), directions, strict=True):
        wraps = is_angle[variable.coordinate] and not variable.is_rate and high - low < 1.01 * tau
        scale = 2 * FILL * reach / (high - low)
        axes.append(PathAxis(variable, low, high, wraps, scale * x, scale * y))
    return tuple(axes)


def placed(axes: PathAxes, values: ArrayLike) -> Array:
    """On the stage, with no wrapping. The last axis of `values` has the variables, and becomes x and y."""
    offsets = np.subtract(values, [each.middle for each in axes])
    return np.asarray(offsets @ [(each.x, each.y) for each in axes])


def least_leap(axes: PathAxes) -> float:
    """A longer move of the dot, from one instant to the next, means that an angle has wrapped round."""
    return min((hypot(each.x, each.y) * tau / 2 for each in axes if each.wraps), default=inf)


def dot_trees(axes: PathAxes) -> tuple[Node, Node]:
    """The dot's x and y."""

    def total(factors: Sequence[float]) -> Node:
        terms = [Node("product", (_number(k), _offset(axis))) for k, axis in zip(factors, axes, strict=True)]
        return Node("sum", (_number(0), *terms))

    return total([each.x for each in axes]), total([each.y for each in axes])


def _offset(axis: PathAxis) -> Node:
    leaf = Node("v" if axis.variable.is_rate else "q", value=axis.variable.coordinate)
    if not axis.wraps:
        return Node("sum", (leaf, _number(-axis.middle)))
    turned = Node("mod", (Node("sum", (leaf, _number(tau / 2 - axis.middle))), _number(tau)))
    return Node("sum", (turned, _number(-tau / 2)))


def _number(value: float) -> Node:
    return Node("number", value=value)
