"""The one stepper: a system packed for the kernel in `blocks`, cut at switches and shared between threads."""

from collections.abc import Sequence
from functools import cached_property
from math import ceil, inf

import numpy as np

from physics.arrays import VARIANT_ROW, Array, has_variants
from physics.compiled.lanes import BLOCK
from physics.compiled.threads import share
from physics.forces.force import Force
from physics.integrate.blocks import step_blocks
from physics.integrate.methods import RK4, Method
from physics.integrate.packing import Packed, packed, packed_for
from physics.integrate.spans import Span, parts_of, smooth_steps
from physics.mechanisms.mechanism import Mechanism
from physics.switches import JoinedSwitches, Switches

# Member-stages worth handing to another thread: about a quarter of a millisecond.
WORK_PER_PIECE = 200_000
MOST_PIECES = 64


class Stepper:
    """A mechanism, the forces on it and a method, packed for the kernel."""

    def __init__(self, mechanism: Mechanism, method: Method, applied: Sequence[Force] = ()) -> None:
        self.mechanism = mechanism
        self.method = method
        self.applied = tuple(applied)
        # Its own come last, since the work of a moving support depends on every other force.
        self.forces = (*applied, *mechanism.own_forces)
        self._system = (*packed(mechanism, self.forces), *method.sparse)
        # For each number of members, the variants that it last stepped and their system.
        self._varied: dict[int, tuple[Array, Packed]] = {}
        for kernel in mechanism.varied_kernels:
            kernel.prepare()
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

    @property
    def longest_step(self) -> float:
        """That the automatic step may choose."""
        return inf

    def forces_on(self, rows: Array) -> tuple[Force, ...]:
        """As `forces`, with the mechanism's own made for these members' parameters."""
        if not has_variants(rows):
            return self.forces
        return *self.applied, *self.mechanism.forces_with(self.mechanism.values_of(rows))

    def work_per_step(self, members: int) -> int:
        """In member-stages. Only whole blocks are counted, so that it is the same on every processor."""
        return self.cost * BLOCK * ceil(members / BLOCK)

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
        arguments = (*self._system_for(rows), rows, out, *span)
        members = rows.shape[1]
        if members <= BLOCK:
            return bool(step_blocks.compiled(*arguments, 0, members))
        finite: list[bool] = []
        pieces = self._pieces(members, span.steps)
        share(lambda *piece: finite.append(step_blocks(*arguments, *piece)), members, pieces, BLOCK)
        return all(finite)

    def _system_for(self, rows: Array) -> Packed:
        if not has_variants(rows):
            return self._system
        numbers = rows[VARIANT_ROW]
        known = self._varied.get(len(numbers))
        if known is None or not np.array_equal(known[0], numbers):
            system = (*packed_for(rows, self.mechanism, self.applied), *self.method.sparse)
            known = self._varied[len(numbers)] = numbers.copy(), system
        return known[1]

    def _pieces(self, members: int, steps: int) -> int:
        """Into how many pieces the threads should cut this work."""
        return min(members * steps * self.cost // WORK_PER_PIECE, MOST_PIECES)
