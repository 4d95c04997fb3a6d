"""The stepper's kernel: any tableau, any mechanism, any forces.

A block of members is loaded once, taken through all its steps in the first-level cache, and stored.
It is cut into groups of WIDTH members. Each stage is a few short loops over all the groups, since those
need few registers, and the processor overlaps their turns.
"""

import numpy as np
from numba import types

from physics.arrays import Array
from physics.calling import HEAT, MEMORY, STAGE_ROWS, WORK, Model, Stage, call_equation, call_force, stage_in
from physics.compiled.kernel import inline, kernel
from physics.compiled.lanes import BLOCK, WIDTH, Lanes, Numbers, Rows, all_below, multiply_add, splat
from physics.compiled.memory import address_of, as_numbers, load_row, scratch, skip, store_row
from physics.compiled.trig import sincos, turn_rows
from physics.constants import CONSTANTS_TYPES, fill_shared, load_differing

# Past this a float no longer tells where in its turn an angle is: the state has blown up.
HUGE = 1e15

GROUPS = BLOCK // WIDTH

_real = types.float64
_index = types.intp
_numbers = _real[::1]
_indices = _index[::1]
_table = _real[:, ::1]

# The kernel's arguments: those that a Stepper packs once, then those of each call.
SYSTEM_TYPES = (_indices, *CONSTANTS_TYPES, _index[:, ::1], _numbers, _table, _numbers, _indices, _indices)
CALL_TYPES = (_table, _table, _real, _real, _index, _index, _real, _real, _index, _index)

# The header has the number of the memory's rows, whether they start with a force that is held, and the
# addresses of the equations. It ends with those of the shared forms of `terms` and `place`.
MEMORY_ROWS, HOLDS, ACCELERATE, TERMS, PLACE = range(5)

# The columns of the table of forces. Settings that can differ between members stand among the constants.
ADDRESS, OFFSET, AMONG_CONSTANTS = range(3)

Sums = tuple[Lanes, Lanes, Lanes, Lanes]  # the changes of v and of q, for one row and then for another


@inline
def _row_of(variable: int, group: int, n: int, groups: int, totals: int) -> int:
    """A block holds q for every group, then v for every group, then the totals for every group."""
    if variable < n:
        return group * n + variable
    if variable < 2 * n:
        return (groups + group) * n + variable - n
    return 2 * (groups - 1) * n + totals * group + variable


@inline
def _summed(
    sums: Sums, terms: Numbers, first: int, stop: int, uses: Array, slopes: Rows, stride: int,
    i: int, j: int,
) -> Sums:  # fmt: skip
    """Add a row of a `SparseTableau`. Rows i and j go together, since one leaves the processor waiting."""
    gain, turn, other_gain, other_turn = sums
    own, others = skip(slopes, i), skip(slopes, j)
    for k in range(first, stop):
        row = uses[np.uint64(k)] * stride
        once, twice = terms[2 * k], terms[2 * k + 1]
        gain = multiply_add(once, own[row], gain)
        turn = multiply_add(twice, own[row], turn)
        other_gain = multiply_add(once, others[row], other_gain)
        other_turn = multiply_add(twice, others[row], other_turn)
    return gain, turn, other_gain, other_turn


@inline
def _memory_at_stage(
    totals: Rows, terms: Numbers, first: int, stop: int, uses: Array, slopes: Rows, stride: int, row: int
) -> Lanes:
    value = totals[row]
    for k in range(first, stop):
        value = multiply_add(terms[2 * k], slopes[uses[np.uint64(k)] * stride + row], value)
    return value


@inline
def _stage_from(row: int, t: float, q: Rows, v: Rows, sin: Rows, cos: Rows, force: Rows) -> Stage:
    return Stage(t, skip(q, row), skip(v, row), skip(sin, row), skip(cos, row), skip(force, row))


@inline
def _begin_forces(held: Rows, holds: bool, n: int, at: Stage, power: Rows) -> None:
    """Their sum starts with any that is held, since a call would cost more than the equations."""
    work = zero = splat(0.0)
    for j in range(n):
        if holds:
            at.force[j] = held[j]
            work += held[j] * at.v[j]
        else:
            at.force[j] = zero
    power[WORK], power[HEAT] = work, zero


@kernel(types.boolean(*SYSTEM_TYPES, *CALL_TYPES))
def step_blocks(
    header: Array, constants: Array, slots: Array, table: Array, forces: Array, settings: Array,
    weights: Array, nodes: Array, uses: Array, firsts: Array,
    source: Array, target: Array, origin: float, dt: float, done: int, steps: int,
    earliest: float, latest: float, start: int, stop: int,
) -> bool:  # fmt: skip
    stages = len(nodes) - 1
    n, variant_rows = divmod(len(source) - header[MEMORY_ROWS] - 2, 2)
    held_rows = n if header[HOLDS] else 0
    totals = MEMORY + n if header[MEMORY_ROWS] and not held_rows else MEMORY  # work, heat and any integrals
    top = len(source) - header[MEMORY_ROWS]
    held = scratch(GROUPS * held_rows)
    variables = 2 * n + totals
    state = scratch(GROUPS * variables)
    sines = scratch(GROUPS * n)  # at the start of the step
    cosines = scratch(GROUPS * n)
    turns = scratch(GROUPS * n)  # since then
    later = stage_in(scratch(STAGE_ROWS * GROUPS * n), GROUPS * n, 0.0)
    slopes = scratch(stages * GROUPS * (n + totals))
    accelerate, terms_address, place_address = header[ACCELERATE], header[TERMS], header[PLACE]
    shared_terms, shared_place = header[-2], header[-1]
    constant_rows = len(constants) if len(slots) else 0  # for each group
    own_constants = scratch(GROUPS * constant_rows)
    first_constants = as_numbers(own_constants) if constant_rows else address_of(constants)
    for group in range(GROUPS if constant_rows else 0):
        fill_shared(skip(own_constants, group * constant_rows), constants)
    forced = len(forces) + held_rows > 0
    finite = True
    zero = splat(0.0)
    for row in range(GROUPS * n):
        later.force[row] = zero
    terms = as_numbers(scratch(weights.size // WIDTH + 1))
    for k in range(len(weights)):
        terms[2 * k], terms[2 * k + 1] = dt * weights[k, 0], dt * dt * weights[k, 1]

    for member in range(start, stop, BLOCK):
        groups = min(GROUPS, (stop - member + WIDTH - 1) // WIDTH)
        count = groups * n
        stride = count + totals * groups  # a stage's slopes: the accelerations, then the totals' rates
        rates = skip(state, count)
        for group in range(groups):
            for variable in range(variables):
                own = skip(state, _row_of(variable, group, n, groups, totals))
                row = variable if variable < 2 * n else variable + variant_rows
                load_row(own, source, row, member + group * WIDTH)
            for j in range(held_rows):
                load_row(skip(held, group * n + j), source, top + j, member + group * WIDTH)
            load_differing(skip(own_constants, group * constant_rows), slots, table, member + group * WIDTH)

        for step in range(done, done + steps):
            for s in range(stages):
                t = min(max(origin + (step + nodes[s]) * dt, earliest), latest)
                if s == 0:
                    q, v, sin, cos = state, rates, sines, cosines
                    for j in range(count):
                        sin[j], cos[j] = sincos(q[j])
                else:
                    q, v, sin, cos = later.q, later.v, later.sin, later.cos
                    first, last = firsts[s], firsts[s + 1]
                    drift = nodes[s] * dt
                    for i in range(0, count, 2):
                        j = min(i + 1, count - 1)
                        sums = rates[i], drift * rates[i], rates[j], drift * rates[j]
                        sums = _summed(sums, terms, first, last, uses, slopes, stride, i, j)
                        v[i], turns[i], v[j], turns[j] = sums
                    turn_rows(state, sines, cosines, turns, count, q, sin, cos)
                if forced:
                    for k in range(MEMORY, totals):
                        for row in range(count + k, stride, totals):
                            slopes[s * stride + row] = _memory_at_stage(
                                rates, terms, firsts[s], firsts[s + 1], uses, slopes, stride, row
                            )
                    for group in range(groups):
                        i = group * n
                        at = _stage_from(i, t, q, v, sin, cos, later.force)
                        p = skip(first_constants, group * constant_rows * WIDTH)
                        model = Model(n, p, terms_address, place_address, shared_terms, shared_place)
                        power = skip(slopes, s * stride + count + totals * group)
                        _begin_forces(skip(held, i), held_rows > 0, n, at, power)
                        for f in range(len(forces)):
                            if forces[f, AMONG_CONSTANTS]:
                                own_settings = skip(p, forces[f, OFFSET] * WIDTH)
                            else:
                                own_settings = skip(address_of(settings), forces[f, OFFSET])
                            call_force(forces[f, ADDRESS], own_settings, model, at, power)
                for group in range(groups):
                    at = _stage_from(group * n, t, q, v, sin, cos, later.force)
                    p = skip(first_constants, group * constant_rows * WIDTH)
                    call_equation(accelerate, p, at, skip(slopes, s * stride + group * n))

            first, last = firsts[stages], len(uses)
            changing = stride if forced else count
            for i in range(0, changing, 2):
                j = min(i + 1, changing - 1)
                sums = zero, dt * rates[i], zero, dt * rates[j]
                sums = _summed(sums, terms, first, last, uses, slopes, stride, i, j)
                rates[i], rates[j] = rates[i] + sums[0], rates[j] + sums[2]
                if i < count:
                    state[i] += sums[1]
                if i < j < count:
                    state[j] += sums[3]

        for group in range(groups):
            for variable in range(variables):
                own = skip(state, _row_of(variable, group, n, groups, totals))
                finite &= all_below(abs(own[0]), HUGE if variable < 2 * n else np.inf)
                row = variable if variable < 2 * n else variable + variant_rows
                store_row(target, row, member + group * WIDTH, own)
            for j in range(held_rows):
                store_row(target, top + j, member + group * WIDTH, skip(held, group * n + j))
            if variant_rows:
                load_row(turns, source, 2 * n, member + group * WIDTH)
                store_row(target, 2 * n, member + group * WIDTH, turns)
    return finite
