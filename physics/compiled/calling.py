"""How the stepper, a mechanism's equations and the forces call one another."""

from collections.abc import Callable
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from physics.compiled.kernel import Callback, inline
from physics.compiled.lanes import Numbers, Rows, numbers, rows
from physics.compiled.memory import skip
from physics.compiled.trig import sincos


class Stage(NamedTuple):
    """A block of members at one instant. Each of the Rows has a row for every coordinate."""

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


stage = types.NamedTuple([types.float64, rows, rows, rows, rows, rows], Stage)
model = types.NamedTuple([types.intp, numbers, types.intp, types.intp], Model)

EQUATION = types.void(numbers, stage, rows)
FORCE = types.void(numbers, model, stage, rows)

# The rows of a force's `power`.
WORK, HEAT = 0, 1


def equation(function: Callable[[Numbers, Stage, Rows], None]) -> Callback:
    """Declare `function(constants, at, out)`, which fills rows of `out` from the stage `at`."""
    return Callback(function, EQUATION)


def force(function: Callable[[Numbers, Model, Stage, Rows], None]) -> Callback:
    """Declare `function(settings, model, at, power)`, which adds to `at.force` and to `power`."""
    return Callback(function, FORCE)


def _call(context: Any, builder: Any, signature: Any, values: Any) -> None:
    address, *arguments = values
    shape = ir.FunctionType(context.get_value_type(types.void), [each.type for each in arguments])
    builder.call(builder.inttoptr(address, shape.as_pointer()), arguments)


@intrinsic
def call_equation(context: Any, address: Any, constants: Any, at: Any, out: Any) -> Any:
    return types.void(types.intp, *EQUATION.args), _call


@intrinsic
def call_force(context: Any, address: Any, settings: Any, model: Any, at: Any, power: Any) -> Any:
    return types.void(types.intp, *FORCE.args), _call


STAGE_ROWS = 5


@inline
def stage_in(block: Rows, size: int, t: float) -> Stage:
    """A stage laid over STAGE_ROWS * size rows, q and v first."""
    return Stage(
        t, block, skip(block, size), skip(block, 2 * size), skip(block, 3 * size), skip(block, 4 * size)
    )


@inline
def fill_trig(at: Stage, size: int) -> None:
    for j in range(size):
        at.sin[j], at.cos[j] = sincos(at.q[j])
