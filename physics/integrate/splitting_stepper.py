"""The stepper for a Python function at the automatic step. It splits any step in which the torque is rough.

A jump, a corner or a narrow pulse shows as torques that stray from a straight line through one step's
stages. Each step of each member is judged by itself, so the times that are asked for change no path.
"""

from functools import cached_property
from math import inf

import numpy as np
from numpy.typing import NDArray

from physics.arrays import Array
from physics.forces.function import CALL_SPACING, SHORTEST_STEP, FunctionForce
from physics.forces.stateful import StateWatch
from physics.integrate.function_stepper import FunctionStepper
from physics.integrate.methods import RK4, Method
from physics.integrate.spans import Span
from physics.mechanisms.mechanism import Mechanism
from physics.switches import usual_margin

# A step is rough if what strays from the line could change the speed by this share of what the whole torque
# does. That change is kept within limits, in `Mechanism.scales` per second.
SHARE = 1e-3
LEAST_CHANGE = 1e-10
MOST_CHANGE = 1e-6

MOST_STEPS = 256  # that are taken before they are judged


class SplittingStepper(FunctionStepper):
    """A function that keeps state has no true path to find, so it gets no shorter steps."""

    def __init__(self, mechanism: Mechanism, method: Method, force: FunctionForce, watch: StateWatch) -> None:
        super().__init__(mechanism, method, [force])
        self._force = force
        self._watch = watch
        self._nodes = method.sparse.nodes[:-1]
        line = np.vander(self._nodes, 2)
        self._straying = np.eye(len(line)) - line @ np.linalg.pinv(line)

    @cached_property
    def with_rk4(self) -> FunctionStepper:
        """Trial steps are meant to be coarse."""
        return FunctionStepper(self.mechanism, RK4, self.applied)

    @property
    def longest_step(self) -> float:
        widest_gap = float(np.diff(np.sort(self._nodes), append=1).max())
        return inf if self._watch.keeps_state else CALL_SPACING / widest_gap

    def _take(self, span: Span, rows: Array, out: Array) -> bool:
        if self._watch.keeps_state:
            return super()._take(span, rows, out)
        for member in range(rows.shape[1]):
            column = self._member_through(span, rows[:, [member]])
            out[:, [member]] = column
            if not np.isfinite(column).all():
                return False
        return True

    def _member_through(self, span: Span, column: Array) -> Array:
        most = MOST_STEPS
        while span.steps:
            piece = span._replace(steps=min(span.steps, most))
            after, smooth = self._tried(piece, column)
            if smooth == piece.steps:
                column = after
                taken = smooth
                most = min(2 * most, MOST_STEPS)
            else:
                if smooth:
                    column, _ = self._tried(piece._replace(steps=smooth), column)
                column = self._in_halves(piece._replace(done=piece.done + smooth, steps=1), column)
                taken = smooth + 1
                most = 1  # the next is likely to be rough too
            span = span._replace(done=span.done + taken, steps=span.steps - taken)
        return column

    def _in_halves(self, step: Span, column: Array) -> Array:
        first = step._replace(origin=step.start, dt=step.dt / 2, done=0)
        second = first._replace(done=1)
        middle, first_is_smooth = self._tried(first, column)
        end, second_is_smooth = self._tried(second, middle)
        # Halving never ends for a torque that is rough everywhere.
        all_rough = not (first_is_smooth or second_is_smooth) and first.dt < SHORTEST_STEP
        if all_rough or first.dt < usual_margin(step.start):
            return end
        if not first_is_smooth:
            middle = self._in_halves(first, column)
            end, second_is_smooth = self._tried(second, middle)
        return end if second_is_smooth else self._in_halves(second, middle)

    def _tried(self, span: Span, column: Array) -> tuple[Array, int]:
        """The member after these steps, which is NaN if it ran away, and how many came before a rough one."""
        after = np.empty_like(column)
        with self._force.logging() as log:
            finite = super()._take(span, column, after)
        if not finite or len(log) != span.steps * len(self._nodes):
            return after * np.nan, span.steps
        torques = np.array(log).reshape(span.steps, len(self._nodes), -1)
        changes = torques * (span.dt * self.mechanism.rate_bounds.mobility * self.mechanism.scales)
        allowed = np.clip(SHARE * np.abs(changes).max(axis=1), LEAST_CHANGE, MOST_CHANGE)
        rough = (np.abs(self._straying @ changes).max(axis=1) > allowed).any(axis=1)
        if rough.any():
            rough &= ~self._chatters(changes)
        return after, int(rough.argmax()) if rough.any() else span.steps

    def _chatters(self, torques: Array) -> NDArray[np.bool_]:
        """Whether they turn back twice within each step, as dry friction does at rest."""
        in_order = torques[:, self._nodes.argsort(kind="stable")]
        travel = np.abs(np.diff(in_order, axis=1)).sum(axis=1)
        return np.asarray(travel.max(axis=1) > 2.5 * np.ptp(torques, axis=1).max(axis=1))
