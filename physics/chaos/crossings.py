"""A stepper that also records when members pass through a gate, such as q1 = 0 (mod 2 pi).

Its kernel calls the one stepper a step at a time, so a watched member takes the very same path. A
crossing is bracketed on the cubic through the step's two ends, which also finds a member that passes
and returns within the step. Part of a real step then lands on it.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from physics.arrays import Array, has_variants, state_of
from physics.compiled.addresses import kernel_address, kernel_caller
from physics.compiled.kernel import inline, kernel
from physics.compiled.lanes import BLOCK, WIDTH, Numbers, Rows, all_below, splat
from physics.compiled.memory import address_of, as_numbers, load_rows, scratch, skip, store_rows
from physics.compiled.threads import share
from physics.compiled.trig import ROUNDER
from physics.forces.force import Force
from physics.integrate.blocks import CALL_TYPES, GROUPS, HUGE, SYSTEM_TYPES, step_blocks
from physics.integrate.methods import Method
from physics.integrate.spans import Span
from physics.integrate.stepper import Stepper
from physics.mechanisms.mechanism import Mechanism

HALVINGS = 44

# The rows of a reading.
VALUE, SLOPE, LEVEL = range(3)
READING_ROWS = 3

_table = types.float64[:, ::1]
_stack = types.float64[:, :, ::1]
_system = types.Tuple(SYSTEM_TYPES)

_call_stepper = kernel_caller(step_blocks.signature, len(SYSTEM_TYPES))


class Gate(NamedTuple):
    """Where weights . q + offset is 0, or any multiple of the period."""

    weights: Sequence[float]
    offset: float
    period: float  # 0 for none


class Crossings(NamedTuple):
    """Sorted by member, then by time."""

    member: NDArray[np.intp]
    t: Array
    rows: Array


@inline
def _read(gate: Numbers, n: int, state: Rows, dt: float, out: Rows) -> None:
    """Fill a reading: the gate's expression, its change in a step, and the multiple that lies nearest."""
    value = splat(gate[n])
    rate = splat(0.0)
    for j in range(n):
        value += gate[j] * state[j]
        rate += gate[j] * state[n + j]
    period = gate[n + 1]
    turns = value * (1 / period if period else 0.0) + ROUNDER - ROUNDER
    out[VALUE] = value
    out[SLOPE] = rate * dt
    out[LEVEL] = turns * period


@inline
def _first_passage(start: float, end: float, slope: float, end_slope: float, rising_only: bool) -> float:
    """Where in [0, 1] the cubic with these ends first changes sign, or 2 if it does not."""
    a = 3 * (end - start) - 2 * slope - end_slope
    b = 2 * (start - end) + slope + end_slope
    turn = slope / (slope - end_slope) if slope * end_slope < 0 else 1.0
    peak = start + turn * (slope + turn * (a + turn * b)) if turn < 1 else end
    if (start < 0) != (peak < 0) and (start < 0 or not rising_only):
        low, high = 0.0, turn
        below = start < 0
    elif (peak < 0) != (end < 0) and (peak < 0 or not rising_only):
        low, high = turn, 1.0
        below = peak < 0
    else:
        return 2.0
    for _ in range(HALVINGS):
        x = (low + high) / 2
        if (start + x * (slope + x * (a + x * b)) < 0) == below:
            low = x
        else:
            high = x
    return high


@inline
def _lane(reading: Rows, row: int, lane: int) -> float:
    value: float = as_numbers(reading)[row * WIDTH + lane]
    return value


@inline
def _reading(readings: Rows, gate: int, column: int) -> Rows:
    return skip(readings, READING_ROWS * (gate * GROUPS + column // WIDTH))


@kernel(types.void(types.intp, _system, _table, types.boolean, types.intp[::1], _stack, _stack, *CALL_TYPES))
def watch_blocks(
    stepper: int, system: Any, gates: Array, rising_only: bool, counts: Array, records: Array, tables: Array,
    source: Array, target: Array, origin: float, dt: float, done: int, steps: int,
    earliest: float, latest: float, start: int, stop: int,
) -> None:  # fmt: skip
    variables = len(source)
    n = variables // 2 - 1
    state = scratch(variables)
    landed = scratch(variables)
    olds = scratch(READING_ROWS * len(gates) * GROUPS)  # each gate's reading before the step
    new = scratch(READING_ROWS)
    there = scratch(READING_ROWS)
    for first in range(start, stop, BLOCK):
        count = min(BLOCK, stop - first)
        for column in range(0, count, WIDTH):
            load_rows(state, source, variables, first + column)
            store_rows(tables[done % 2], state, column)
            for g in range(len(gates)):
                _read(address_of(gates[g]), n, state, dt, _reading(olds, g, column))
        for step in range(done, done + steps):
            before, after = tables[step % 2], tables[1 - step % 2]
            _call_stepper(stepper, system, (before, after, origin, dt, step, 1, earliest, latest, 0, count))
            for column in range(0, count, WIDTH):
                end = min(column + WIDTH, count)
                load_rows(state, after, variables, column)
                for g in range(len(gates)):
                    gate = skip(address_of(gates), g * (n + 2))
                    old = _reading(olds, g, column)
                    _read(gate, n, state, dt, new)
                    reach = abs(new[VALUE] - old[VALUE]) + abs(old[SLOPE]) + abs(new[SLOPE])
                    all_clear = all_below(reach, abs(new[VALUE] - new[LEVEL]))
                    for lane in range(0 if all_clear else end - column):
                        member = first + column + lane
                        level = _lane(new, LEVEL, lane)
                        if counts[member] == records.shape[1]:
                            continue
                        x = _first_passage(
                            _lane(old, VALUE, lane) - level, _lane(new, VALUE, lane) - level,
                            _lane(old, SLOPE, lane), _lane(new, SLOPE, lane), rising_only,
                        )  # fmt: skip
                        if x > 1:
                            continue
                        t = origin + step * dt
                        miss = 0.0
                        for _ in range(2):  # on the cubic's root, then after one turn of Newton's method
                            x -= miss if 0 < x - miss <= 1 else 0.0
                            part = before, tables[2], t, x * dt, 0, 1, earliest, latest, column, end
                            _call_stepper(stepper, system, part)
                            load_rows(landed, tables[2], variables, column)
                            _read(gate, n, landed, dt, there)
                            miss = (_lane(there, VALUE, lane) - level) / _lane(there, SLOPE, lane)
                        records[member, counts[member], 0] = t + x * dt
                        for row in range(variables):
                            records[member, counts[member], 1 + row] = _lane(landed, row, lane)
                        counts[member] += 1
                    old[VALUE], old[SLOPE] = new[VALUE], new[SLOPE]
        for column in range(0, count, WIDTH):
            load_rows(state, tables[(done + steps) % 2], variables, column)
            store_rows(target, state, first + column)


class CrossingStepper(Stepper):
    """Each call of `step` leaves its own `crossings`: for each member all, or at least the first `most`."""

    crossings: Crossings

    def __init__(
        self, mechanism: Mechanism, method: Method, applied: Sequence[Force] = (),
        gates: Sequence[Gate] = (), rising_only: bool = False, most: int | None = None,
    ) -> None:  # fmt: skip
        super().__init__(mechanism, method, applied)
        table = [[*gate.weights, gate.offset, gate.period] for gate in gates]
        self._gates = np.array(table, float).reshape(-1, mechanism.size + 2)
        self._rising_only = rising_only
        self._most = most

    def step(
        self, rows: Array, dt: float, steps: int = 1, origin: float = 0.0, done: int = 0,
        out: Array | None = None,
    ) -> bool:  # fmt: skip
        self._found: list[Crossings] = []
        finite = super().step(rows, dt, steps, origin, done, out)
        member, t, states = (np.concatenate(each, axis=-1) for each in zip(*self._found, strict=True))
        order = np.argsort(member, kind="stable")
        self.crossings = Crossings(member[order], t[order], states[:, order])
        return finite

    def _take(self, span: Span, rows: Array, out: Array) -> bool:
        if not has_variants(rows):
            return self._take_from(0, span, rows, out)
        # The kernel moves each block to the first columns, so that is where its constants must be.
        finite = True
        for first in range(0, rows.shape[1], BLOCK):
            block = np.array(rows[:, first : first + BLOCK], order="C")
            finite &= self._take_from(first, span, block, block)
            out[:, first : first + BLOCK] = block
        return finite

    def _take_from(self, first: int, span: Span, rows: Array, out: Array) -> bool:
        """Of rows whose first member has that number."""
        system = self._system_for(rows)
        variables, members = rows.shape
        counts = np.zeros(members, np.intp)
        records = np.empty((members, self._most or span.steps * len(self._gates), 1 + variables))
        watching = kernel_address(step_blocks), system, self._gates, self._rising_only, counts, records

        def watch(start: int, stop: int) -> None:
            tables = np.empty((3, variables, BLOCK))  # before and after a step, by turns; and on a crossing
            watch_blocks(*watching, tables, rows, out, *span, start, stop)

        share(watch, members, self._pieces(members, span.steps), BLOCK)
        member, slot = np.nonzero(np.arange(counts.max()) < counts[:, None])
        self._found.append(Crossings(first + member, records[member, slot, 0], records[member, slot, 1:].T))
        return bool(np.abs(state_of(out)).max() < HUGE)
