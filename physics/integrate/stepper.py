"""The one stepper: any tableau, any mechanism, any forces.

A block of members is loaded once, taken through all its steps in the first-level cache, and stored.
"""

from collections.abc import Sequence
from functools import cached_property
from math import ceil

import numpy as np
from numba import types

from physics.arrays import Array
from physics.calling import STAGE_ROWS, Model, call_equation, call_force, stage_in
from physics.compiled.kernel import inline, kernel
from physics.compiled.lanes import WIDTH, Lanes, Numbers, Rows, all_below, splat
from physics.compiled.memory import address_of, as_numbers, load_block, scratch, skip, store_block
from physics.compiled.threads import share
from physics.compiled.trig import sincos, turned
from physics.forces.force import Force
from physics.integrate.methods import RK4, Method
from physics.integrate.spans import Span, parts_of, smooth_steps
from physics.mechanisms.mechanism import Mechanism
from physics.switches import JoinedSwitches, Switches

# Past this a float no longer tells where in its turn an angle is: the state has blown up.
HUGE = 1e15

# Member-stages worth handing to another thread: about a quarter of a millisecond.
WORK_PER_PIECE = 200_000
MOST_PIECES = 64

_real = types.float64
_index = types.intp
_numbers = _real[::1]
_indices = _index[::1]
_table = _real[:, ::1]

# The kernel's arguments: those that a Stepper packs once, then those of each call.
SYSTEM_TYPES = (_indices, _numbers, _index[:, ::1], _numbers, _table, _numbers, _indices, _indices)
CALL_TYPES = (_table, _table, _real, _real, _index, _index, _real, _real, _index, _index)


@inline
def _summed(
    once: Lanes, twice: Lanes, terms: Numbers, first: int, stop: int, uses: Array, slopes: Rows, stride: int
) -> tuple[Lanes, Lanes]:
    """Add to both sums of one row of a `SparseTableau`, over the slopes of one variable."""
    for k in range(first, stop):
        slope = slopes[uses[np.uint64(k)] * stride]
        once += terms[2 * k] * slope
        twice += terms[2 * k + 1] * slope
    return once, twice


@kernel(types.boolean(*SYSTEM_TYPES, *CALL_TYPES))
def step_blocks(
    equations: Array, constants: Array, forces: Array, settings: Array,
    weights: Array, nodes: Array, uses: Array, firsts: Array,
    source: Array, target: Array, origin: float, dt: float, done: int, steps: int,
    earliest: float, latest: float, start: int, stop: int,
) -> bool:  # fmt: skip
    variables = len(source)
    stages = len(nodes) - 1
    n = variables // 2 - 1
    stride = n + 2  # a stage's slopes: the accelerations, then the rates of work and heat
    state = scratch(variables)
    trig = scratch(2 * n)
    block = scratch(STAGE_ROWS * n)
    slopes = scratch(stages * stride)
    model = Model(n, address_of(constants), equations[1], equations[2])
    accelerate = equations[0]
    forced = len(forces) > 0
    finite = True
    zero = splat(0.0)
    for row in range(STAGE_ROWS * n):
        block[row] = zero
    terms = as_numbers(scratch(weights.size // WIDTH + 1))
    for k in range(len(weights)):
        terms[2 * k], terms[2 * k + 1] = dt * weights[k, 0], dt * dt * weights[k, 1]

    for member in range(start, stop, WIDTH):
        load_block(state, source, variables, member)
        for step in range(done, done + steps):
            for s in range(stages):
                at = stage_in(block, n, min(max(origin + (step + nodes[s]) * dt, earliest), latest))
                first, last = firsts[s], firsts[s + 1]
                drift = nodes[s] * dt
                for j in range(n):
                    q, v = state[j], state[n + j]
                    if s == 0:
                        trig[2 * j], trig[2 * j + 1] = sine, cosine = sincos(q)
                    else:
                        v, turn = _summed(v, drift * v, terms, first, last, uses, skip(slopes, j), stride)
                        q += turn
                        sine, cosine = turned(trig[2 * j], trig[2 * j + 1], turn, q)
                    at.q[j], at.v[j] = q, v
                    at.sin[j], at.cos[j] = sine, cosine
                slope = skip(slopes, s * stride)
                if forced:
                    for j in range(n):
                        at.force[j] = zero
                    slope[n] = slope[n + 1] = zero
                    for f in range(len(forces)):
                        own = skip(address_of(settings), forces[f, 1])
                        call_force(forces[f, 0], own, model, at, skip(slope, n))
                call_equation(accelerate, model.constants, at, slope)

            for j in range(stride if forced else n):
                v = state[n + j]
                gain, turn = _summed(
                    zero, dt * v, terms, firsts[stages], len(uses), uses, skip(slopes, j), stride
                )
                state[n + j] = v + gain
                if j < n:
                    state[j] += turn

        for row in range(variables):
            finite &= all_below(abs(state[row]), HUGE if row < 2 * n else np.inf)
        store_block(target, state, member)
    return finite


class Stepper:
    """A mechanism, the forces on it and a method, packed for the kernel."""

    def __init__(self, mechanism: Mechanism, method: Method, applied: Sequence[Force] = ()) -> None:
        self.mechanism = mechanism
        self.method = method
        self.applied = tuple(applied)
        # Its own come last, since the work of a moving support depends on every other force.
        self.forces = (*applied, *mechanism.own_forces)
        settings = [force.settings(mechanism).ravel() for force in self.forces]
        offsets = np.cumsum([0, *map(len, settings)])
        calls = [(force.kernel.address, offset) for force, offset in zip(self.forces, offsets, strict=False)]
        self._system = (
            np.array([equation.address for equation in mechanism.equations], np.intp),
            mechanism.constants,
            np.array(calls, np.intp).reshape(-1, 2),
            np.concatenate([np.empty(0), *settings]),
            *method.sparse,
        )
        sources = [mechanism.switches, *(force.switches(mechanism) for force in self.forces)]
        self.switches = JoinedSwitches(list(filter(None, sources))) if any(sources) else None
        # Of one step of one member, in stages of a two-link mechanism.
        stages = len(method.weights)
        extra = mechanism.extra_cost + len(self.forces) * (mechanism.size + 2) / 2
        self.cost = stages * mechanism.size**2 // 4 + 1 + int(stages * extra)

    @cached_property
    def with_rk4(self) -> "Stepper":
        """The same system, for trial steps."""
        return self if self.method is RK4 else type(self)(self.mechanism, RK4, self.applied)

    def work_per_step(self, members: int) -> int:
        """In member-stages. A block costs the same however few members it holds."""
        return self.cost * WIDTH * ceil(members / WIDTH)

    def up_to_switch(self, span: Span) -> Span:
        """A step that is cut costs far more than the others, so a piece of work ends with the first."""
        if self.switches is None:
            return span
        return span._replace(steps=min(span.steps, smooth_steps(span, self.switches) + 1))

    def step(
        self,
        rows: Array,
        dt: float,
        steps: int = 1,
        origin: float = 0.0,
        done: int = 0,
        out: Array | None = None,
    ) -> bool:
        """From the time origin + done * dt, in place or into `out`. False if not all stays finite.

        A step forwards that holds a switch is taken in parts, which meet there.
        """
        out = rows if out is None else out
        span = Span(origin, dt, done, steps)
        if self.switches is None or dt <= 0 or not steps:
            return self._take(span, rows, out)
        finite = True
        while span.steps:
            taken = smooth_steps(span, self.switches)
            if taken:
                finite &= self._take(span._replace(steps=taken), rows, out)
            else:
                taken = 1
                finite &= self._take_in_parts(span._replace(steps=1), self.switches, rows, out)
            rows = out
            span = span._replace(done=span.done + taken, steps=span.steps - taken)
        return finite

    def _take_in_parts(self, step: Span, switches: Switches, rows: Array, out: Array) -> bool:
        finite = True
        t = step.start
        for part in parts_of(step, switches):
            finite &= self._take(part, self.mechanism.carried(rows, t, part.limited(part.start)), out)
            rows = out
            t = part.limited(part.end)
        out[:] = self.mechanism.carried(out, t, step.end)
        return finite

    def _take(self, span: Span, rows: Array, out: Array) -> bool:
        arguments = (*self._system, rows, out, *span)
        members = rows.shape[1]
        if members <= WIDTH:
            return bool(step_blocks.compiled(*arguments, 0, members))
        finite: list[bool] = []
        pieces = self._pieces(members, span.steps)
        share(lambda *piece: finite.append(step_blocks(*arguments, *piece)), members, pieces, WIDTH)
        return all(finite)

    def _pieces(self, members: int, steps: int) -> int:
        """Into how many pieces the threads should cut this work."""
        return min(members * steps * self.cost // WORK_PER_PIECE, MOST_PIECES)
