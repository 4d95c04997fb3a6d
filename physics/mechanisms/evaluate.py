"""Evaluating one of a mechanism's equations for every member of an ensemble."""

import numpy as np
from numba import types

from physics.arrays import Array
from physics.calling import (
    MEMORY,
    STAGE_ROWS,
    Model,
    Routine,
    Stage,
    call_equation,
    call_force,
    equation,
    fill_trig,
    stage_in,
)
from physics.compiled.kernel import kernel
from physics.compiled.lanes import WIDTH, Numbers, Rows, splat
from physics.compiled.memory import address_of, as_numbers, load_rows, scratch, skip, store_rows
from physics.compiled.threads import share
from physics.constants import CONSTANTS_TYPES, Constants, fill_shared, load_differing

MEMBERS_PER_PIECE = 16384

# Where each constant of `exert` stands: the force's address, the Model, and where the force's settings begin.
FORCE, SIZE, TERMS, PLACE, SETTINGS, CONSTANTS = range(6)

_real = types.float64
_table = _real[:, ::1]
_index = types.intp

NO_ROWS = np.empty((0, 0))


@kernel(types.void(_index, *CONSTANTS_TYPES, _index, _real, _table, _table, _index, _table, _index, _index))
def evaluate_blocks(
    address: int, constants: Array, slots: Array, table: Array, outputs: int, t: float,
    rows: Array, given: Array, first: int, out: Array, start: int, stop: int
) -> None:  # fmt: skip
    size = len(rows) // 2 - 1
    block = scratch(STAGE_ROWS * size)
    results = scratch(outputs)
    at = stage_in(block, size, t)
    for j in range(size):
        at.force[j] = splat(0.0)
    own_constants = scratch(len(constants) if len(slots) else 0)
    p = address_of(constants)
    if len(slots):
        fill_shared(own_constants, constants)
        p = as_numbers(own_constants)
    for member in range(start, stop, WIDTH):
        load_differing(own_constants, slots, table, member)
        load_rows(block, rows, 2 * size, member)
        load_rows(results, given, len(given), member)
        fill_trig(at, size)
        call_equation(address, p, at, results)
        store_rows(out, skip(results, first), member)


def evaluate(
    equation: Routine, constants: Constants, outputs: int, rows: Array, t: float, wanted: range,
    given: Array = NO_ROWS,
) -> Array:  # fmt: skip
    """The `wanted` ones of the equation's `outputs` rows. It finds any `given` rows there when it starts."""
    rows = np.ascontiguousarray(rows, np.float64)
    members = rows.shape[1]
    out = np.empty((len(wanted), members))
    address = equation.varied.address if constants.differ else equation.address
    arguments = address, *constants, outputs, t, rows, given, wanted.start, out
    share(lambda *span: evaluate_blocks(*arguments, *span), members, members // MEMBERS_PER_PIECE, WIDTH)
    return out


@equation
def exert(p: Numbers, at: Stage, out: Rows) -> None:
    """A force's Q, added to that of others. In `out` it is given the force's memory, then the others' Q."""
    n = int(p[SIZE])
    power = scratch(MEMORY + n)
    power[0] = power[1] = splat(0.0)
    for j in range(n):
        power[MEMORY + j] = out[j]
        at.force[j] = out[n + j]
    terms, place = int(p[TERMS]), int(p[PLACE])
    model = Model(n, skip(p, CONSTANTS), terms, place, terms, place)
    call_force(int(p[FORCE]), skip(p, int(p[SETTINGS])), model, at, power)
    for j in range(n):
        out[j] = at.force[j]
        at.force[j] = splat(0.0)
