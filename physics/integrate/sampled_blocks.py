"""The kernel for a sampled controller. It calls the stepper's kernel from each event to the next.

An event is a reading of the state, or the arrival of a reading's torque at the motors. One that falls
inside a step cuts it in two, and the grid stays as it was. One at the very end of a step waits for the
next step, so a reading sees any edit that is made at its instant.
"""

from typing import Any

import numpy as np
from numba import types

from physics.arrays import Array
from physics.calling import MEMORY, STAGE_ROWS, Model, Stage, call_force, fill_trig, stage_in
from physics.compiled.addresses import kernel_address, kernel_caller
from physics.compiled.kernel import inline, kernel
from physics.compiled.lanes import BLOCK, WIDTH, Numbers, Rows, splat
from physics.compiled.memory import address_of, as_numbers, load_row, load_rows, scratch, skip, store_row
from physics.forces.force import Force, MechanismLike
from physics.forces.memory import APPLIED, MEMBER, QUEUE, READ, SAME_SHARE, SAME_TIME
from physics.integrate.blocks import CALL_TYPES, MEMORY_ROWS, SYSTEM_TYPES, step_blocks
from physics.integrate.noise import mixed, normal_pair

# Where each number of a schedule stands. The noise of each q and each v is followed by the law's settings.
STEPPER, LAW, INTEGRATES, RATE, LATENCY, SLOTS, SEED, NOISE = range(8)

_call_stepper = kernel_caller(step_blocks.signature, len(SYSTEM_TYPES))


def schedule_of(force: Force, mechanism: MechanismLike) -> Array:
    """A sampled controller, packed for the kernel."""
    settings = force.settings(mechanism).ravel()
    memory = force.memory
    assert memory and memory.sampling
    sampling = memory.sampling
    calls = [kernel_address(step_blocks), force.kernel.address, memory.integrates]
    timing = [sampling.rate, sampling.latency, sampling.slots]
    noise = np.full(2 * mechanism.size, sampling.noise)
    return np.concatenate([calls, timing, [sampling.seed], noise, settings], dtype=float)


@inline
def _margin(t: float) -> float:
    return SAME_TIME + SAME_SHARE * abs(t)


@inline
def _slot(schedule: Numbers, n: int, sample: int) -> int:
    """Its first row, counted from the memory's first."""
    return 2 * n + QUEUE + sample % int(schedule[SLOTS]) * n


@inline
def _copy_rows(source: Array, first: int, target: Array, to: int, count: int, start: int, stop: int) -> None:
    for row in range(count):
        for member in range(start, stop):
            target[to + row, member] = source[first + row, member]


@inline
def _add_noise(schedule: Numbers, sample: int, members: Numbers, at: Stage, n: int, spare: Rows) -> None:
    key = mixed(mixed(np.uint64(0), int(schedule[SEED])), sample)
    for j in range(n):
        in_q, in_v = schedule[NOISE + j], schedule[NOISE + n + j]
        if in_q or in_v:
            one, other = normal_pair(mixed(key, j), members, spare)
            at.q[j] += in_q * one
            at.v[j] += in_v * other


@inline
def _read(
    schedule: Numbers, settings: Numbers, model: Model, at: Stage, power: Rows,
    full: Array, top: int, sample: int, member: int,
) -> None:  # fmt: skip
    """Ask the law about WIDTH members, and queue its answer. The memory's first row is `top`."""
    n = model.size
    load_rows(at.q, full, 2 * n, member)
    load_row(at.force, full, top + 2 * n + MEMBER, member)  # these rows are free until the law is called
    _add_noise(schedule, sample, as_numbers(at.force), at, n, power)
    fill_trig(at, n)
    power[0] = power[1] = splat(0.0)
    for j in range(n):
        at.force[j] = splat(0.0)
        load_row(skip(power, MEMORY + j), full, top + n + j, member)
    call_force(int(schedule[LAW]), settings, model, at, power)
    for j in range(n):
        store_row(full, top + _slot(schedule, n, sample) + j, member, skip(at.force, j))
        if schedule[INTEGRATES]:
            load_row(power, full, top + n + j, member)
            power[0] += power[MEMORY + j] / schedule[RATE]
            store_row(full, top + n + j, member, power)


@kernel(types.boolean(types.float64[::1], types.Tuple(SYSTEM_TYPES), *CALL_TYPES))
def step_sampled(
    numbers: Array, system: Any, source: Array, target: Array, origin: float, dt: float, done: int,
    steps: int, earliest: float, latest: float, start: int, stop: int,
) -> bool:  # fmt: skip
    schedule = address_of(numbers)
    header, constants = system[:2]
    top = len(source) - header[MEMORY_ROWS]
    n = top // 2 - 1
    terms, place = header[-2], header[-1]
    model = Model(n, address_of(constants), terms, place, terms, place)
    settings = skip(schedule, NOISE + 2 * n)
    stage_rows = scratch(STAGE_ROWS * n)
    power = scratch(MEMORY + n)
    finite = True

    for first in range(start, stop, BLOCK):
        last = min(first + BLOCK, stop)
        if source.ctypes.data != target.ctypes.data:
            _copy_rows(source, 0, target, 0, len(source), first, last)
        read, applied = int(target[top + 2 * n + READ, first]), int(target[top + 2 * n + APPLIED, first])
        step = done
        is_cut = False
        now = origin
        while step < done + steps:
            if not is_cut:
                now = origin + step * dt
            reading = read / schedule[RATE]
            arrival = applied / schedule[RATE] + schedule[LATENCY] if applied < read else np.inf
            if arrival <= now + _margin(now):
                _copy_rows(target, top + _slot(schedule, n, applied), target, top, n, first, last)
                applied += 1
                continue
            if reading <= now + _margin(now):
                at = stage_in(stage_rows, n, reading)
                for member in range(first, last, WIDTH):
                    _read(schedule, settings, model, at, power, target, top, read, member)
                read += 1
                continue

            event = min(reading, arrival)
            limit = event + _margin(event)
            whole = 0
            while step + whole < done + steps and origin + (step + whole + 1) * dt <= limit:
                whole += 1
            if whole and not is_cut:
                span = origin, dt, step, whole
                step += whole
            elif whole:
                step += 1
                span = now, origin + step * dt - now, 0, 1
                is_cut = False
            else:
                span = now, event - now, 0, 1
                now = event
                is_cut = True
            call = (target, target, *span, earliest, latest, first, last)
            finite &= _call_stepper(int(schedule[STEPPER]), system, call)
        for member in range(first, last):
            target[top + 2 * n + READ, member], target[top + 2 * n + APPLIED, member] = read, applied
    return finite
