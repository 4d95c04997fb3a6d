"""The one stepper: a system packed for the kernel in `blocks`, cut at switches and shared between threads."""

from collections.abc import Callable, Sequence
from functools import cached_property
from math import ceil, inf

import numpy as np

from physics.arrays import VARIANT_ROW, Array, Indices, has_variants
from physics.compiled.lanes import BLOCK
from physics.compiled.threads import share
from physics.errors import NotApplicable
from physics.forces.force import Force
from physics.forces.memory import Remembered
from physics.integrate.blocks import step_blocks
from physics.integrate.methods import RK4, Method
from physics.integrate.packing import Packed, packed, packed_for
from physics.integrate.sampled_blocks import schedule_of, step_sampled
from physics.integrate.spans import Span, parts_of, smooth_steps
from physics.mechanisms.mechanism import Mechanism
from physics.switches import JoinedSwitches, Switches
from swinglab_language import N_, tr

# Member-stages worth handing to another thread: about a quarter of a millisecond.
WORK_PER_PIECE = 200_000
MOST_PIECES = 64

FORGETS = N_(
    "this instrument cannot follow a controller that remembers the past. Use a "
    "law with no integral, and leave out the control's rate"
)


class Stepper:
    """A mechanism, the forces on it and a method, packed for the kernel.

    It steps full rows: those of `physics.arrays`, and below them those of any force's memory.
    """

    def __init__(self, mechanism: Mechanism, method: Method, applied: Sequence[Force] = ()) -> None:
        self.mechanism = mechanism
        self.method = method
        self.applied = tuple(applied)
        # Its own come last, since the work of a moving support depends on every other force.
        self.forces = (*applied, *mechanism.own_forces)
        self.memory = next((force.memory for force in applied if force.memory), None)
        self.sampling = self.memory.sampling if self.memory else None
        self.holds = bool(self.memory and self.memory.holds)  # whether a torque is held between samples
        self._memory_rows = self.memory.row_count(mechanism.size) if self.memory else 0
        self._exertions: dict[int, Callable[..., Array]] = {}
        self._system = (*packed(mechanism, self.forces), *method.sparse)
        self._schedule = self._sampled_schedule() if self.sampling else None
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

    def with_memory(
        self, rows: Array, t: float, members: Indices | None = None, before: Remembered | None = None
    ) -> Array:
        """Full rows for these members at t, which keep what they can of a memory from `before`."""
        if not self.memory:
            return rows
        numbers = np.arange(rows.shape[1]) if members is None else members
        return np.vstack([rows, self.memory.begun(self.mechanism.size, t, numbers, before)])

    def rows_of(self, full: Array) -> Array:
        """A view, without the memory."""
        if not self.memory:
            return full
        if len(full) - self._memory_rows < 2 * self.mechanism.size + 2:
            raise NotApplicable(tr(FORGETS))
        return full[: -self._memory_rows]

    def remembered(self, full: Array) -> Remembered | None:
        """A view of the memory."""
        if not self.memory:
            return None
        return Remembered(self.memory, self.mechanism.size, full[-self._memory_rows :])

    def exerted(self, force: Force, full: Array, t: float) -> Array:
        """The Q of one of the applied forces, from t on: shape (coordinates, members)."""
        memory = force.memory
        if memory and memory.sampling:
            full = full.copy()
            self.step(full, 0.0, origin=t)  # which takes any events that are due
        given = full[-self._memory_rows :][: self.mechanism.size] if memory else None
        if memory and memory.holds:
            return np.array(given)
        if id(force) not in self._exertions:
            self._exertions[id(force)] = self.mechanism.exertion(force)
        return self._exertions[id(force)](self.rows_of(full), t, given)

    def forces_on(self, rows: Array) -> tuple[Force, ...]:
        """As `forces`, with the mechanism's own made for these members' parameters."""
        if not has_variants(rows):
            return self.forces
        return *self.applied, *self.mechanism.forces_with(self.mechanism.values_of(rows))

    def work_per_step(self, members: int) -> int:
        """In member-stages. Only whole blocks are counted, so that it is the same on every processor."""
        return self.cost * BLOCK * ceil(members / BLOCK)

    def parts_per_step(self, dt: float) -> int:
        """About how many a sampled controller cuts a step of this length into."""
        return 1 + ceil(2 * self.sampling.rate * dt) if self.sampling else 1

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

    def carried(self, full: Array, start: float, end: float) -> Array:
        """`Mechanism.carried`, for full rows."""
        rows = self.rows_of(full)
        after = self.mechanism.carried(rows, start, end)
        return full if after is rows else np.vstack([after, full[len(rows) :]])

    def _take_in_parts(self, step: Span, switches: Switches, rows: Array, out: Array) -> bool:
        finite = True
        t = step.start
        for part in parts_of(step, switches):
            finite &= self._take(part, self.carried(rows, t, part.limited(part.start)), out)
            rows = out
            t = part.limited(part.end)
        out[:] = self.carried(out, t, step.end)
        return finite

    def _take(self, span: Span, rows: Array, out: Array) -> bool:
        system = self._system_for(self.rows_of(rows))
        if self._schedule is None:
            kernel, arguments = step_blocks, (*system, rows, out, *span)
        else:
            kernel, arguments = step_sampled, (self._schedule, system, rows, out, *span)
        members = rows.shape[1]
        if members <= BLOCK:
            return bool(kernel.compiled(*arguments, 0, members))
        finite: list[bool] = []
        pieces = self._pieces(members, span.steps * self.parts_per_step(span.dt))
        share(lambda *piece: finite.append(kernel(*arguments, *piece)), members, pieces, BLOCK)
        return all(finite)

    def _sampled_schedule(self) -> Array:
        step_sampled.prepare()
        return schedule_of(next(force for force in self.applied if force.memory), self.mechanism)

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
