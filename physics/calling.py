"""How the stepper, a mechanism's equations and the forces call one another."""

from collections.abc import Callable
from functools import cached_property
from types import FunctionType
from typing import Any, NamedTuple

from numba import types

from physics.compiled.addresses import callback_caller
from physics.compiled.kernel import Callback, inline
from physics.compiled.lanes import Numbers, Rows, numbers, rows
from physics.compiled.memory import skip
from physics.compiled.trig import sincos


class Stage(NamedTuple):
    """WIDTH members at one instant. Each of the Rows has a row for every coordinate.

    They may be the stepper's own state, so whatever changes q, v, sin or cos must put them back.
    """

    t: float
    q: Rows
    v: Rows
    sin: Rows  # of q
    cos: Rows
    force: Rows  # generalised


class Model(NamedTuple):
    """What a force may know of the mechanism it acts on."""

    size: int  # coordinates
    constants: Numbers
    terms: int  # addresses of its equations
    place: int
    shared_terms: int  # and of their forms for constants that all members share
    shared_place: int


stage = types.NamedTuple([types.float64, rows, rows, rows, rows, rows], Stage)
model = types.NamedTuple([types.intp, numbers, *[types.intp] * 4], Model)

EQUATION = types.void(numbers, stage, rows)
FORCE = types.void(numbers, model, stage, rows)

# For members that differ in a parameter, the constants and the settings of a mechanism's own forces are Rows.
# Callers only pass their addresses on, so they need no second form.
VARIED = {
    EQUATION: types.void(rows, stage, rows),
    FORCE: types.void(rows, types.NamedTuple([types.intp, rows, *[types.intp] * 4], Model), stage, rows),
}

# The rows of a force's `power`. From MEMORY on there is one for each joint, if a force has integrals.
# That force finds their values there, and must leave their rates of change in their place.
WORK, HEAT, MEMORY = range(3)

STAGE_ROWS = 5  # for each coordinate

call_equation = callback_caller(EQUATION)
call_force = callback_caller(FORCE)


class Routine(Callback):
    """An equation or a force."""

    @cached_property
    def varied(self) -> Callback:
        """The same function, compiled for members that differ in a parameter."""
        function: Any = self.function
        # The name gives it a folder of its own in the cache, and lets another process find it.
        renamed = FunctionType(function.__code__, function.__globals__, f"{function.__name__}.varied")
        return Callback(renamed, VARIED[self.signature])


def equation(function: Callable[[Numbers, Stage, Rows], None]) -> Routine:
    """Declare `function(constants, at, out)`, which fills rows of `out` from the stage `at`."""
    return Routine(function, EQUATION)


def force(function: Callable[[Numbers, Model, Stage, Rows], None]) -> Routine:
    """Declare `function(settings, model, at, power)`, which adds to `at.force` and to `power`."""
    return Routine(function, FORCE)


@inline
def stage_in(block: Rows, size: int, t: float) -> Stage:
    """A stage laid over STAGE_ROWS * size rows, q and v first."""
    v = skip(block, size)
    sin = skip(block, 2 * size)
    cos = skip(block, 3 * size)
    return Stage(t, block, v, sin, cos, skip(block, 4 * size))


@inline
def fill_trig(at: Stage, size: int) -> None:
    for j in range(size):
        at.sin[j], at.cos[j] = sincos(at.q[j])
