"""An ensemble on its own grid in simulated time.

How often it is asked, and for which times, never changes a trajectory: whole steps are taken on the
grid, and a state between two steps is computed on a copy.
"""

from copy import copy
from fractions import Fraction
from math import floor
from typing import Self

import numpy as np
from numpy.typing import NDArray

from physics.arrays import Array, even_sample, variants
from physics.compiled.lanes import BLOCK
from physics.errors import Runaway
from physics.forces.hand import Hand
from physics.forces.held import HeldTorques
from physics.integrate.energy_watch import EnergyWatch, Report
from physics.integrate.spans import Span
from physics.integrate.step_size import REVIEW, REVIEW_OVERHEAD, UNSTABLE, Review
from physics.integrate.stepper import Stepper
from physics.mechanisms.mechanism import Mechanism
from physics.mechanisms.variation import stiffest
from physics.switches import rounding, usual_margin
from swinglab_language import sentences, tr

# Member-stages in one call of the kernel: short enough for Ctrl-C to feel prompt.
WORK_PER_CALL = 30_000_000

# Larger ensembles get longer calls, with as many steps as this one, or they would wait on memory.
CACHED_MEMBERS = 200_000


def sample_of(count: int) -> NDArray[np.intp]:
    """The members that the automatic step looks at: the lead and an even sample, one block in all."""
    return even_sample(count, BLOCK)


def sample_for(mechanism: Mechanism, rows: Array, t: float) -> NDArray[np.intp]:
    """Its columns. Where members differ in a parameter, the extreme and the stiffest ones join it."""
    sample = sample_of(rows.shape[1])
    numbers = variants(rows)
    if mechanism.variation is None or numbers is None or len(sample) == len(numbers):
        return sample
    extremes = [(numbers == number).argmax() for number in mechanism.variation.extremes]
    return np.union1d(sample, [*extremes, *stiffest(mechanism, rows, t)])


class Solver:
    """Owns `full`, which it steps in place: the `rows`, and below them those of any force's memory.

    It is given rows, and then starts the memory afresh, unless they are `already_full`.

    With `dt` None the step is automatic. It depends only on the `sample_columns` and on `count`, so a solver
    given just the sample's columns and the full count follows the same path as one given every member.
    If any member's energy balance breaks, or it jumps a narrow feature, `report` is told once.
    """

    def __init__(
        self,
        stepper: Stepper,
        rows: Array,
        dt: float | None = None,
        start: float = 0.0,
        sample_columns: NDArray[np.intp] | None = None,
        count: int | None = None,
        report: Report | None = None,
        already_full: bool = False,
    ) -> None:
        self.stepper = stepper
        self.full = np.ascontiguousarray(rows if already_full else stepper.with_memory(rows, start), float)
        if sample_columns is None:
            sample_columns = sample_for(stepper.mechanism, self.rows, start)
        self.sample_columns = sample_columns
        self.count = count or rows.shape[1]
        self._origin = start  # of the grid
        self._done = 0  # steps since the origin
        self._automatic = dt is None
        self._dt = dt or 0.0
        self._review_at: int | None = 0 if self._automatic else None
        self._review: Review | None = None  # in progress
        self.watch = self._new_watch(report)

    @property
    def rows(self) -> Array:
        return self.stepper.rows_of(self.full)

    @property
    def time(self) -> float:
        """Of `rows`: the latest grid point reached."""
        return self._origin + self._done * self._dt

    @property
    def dt(self) -> float:
        """The step now in use. Choosing it can take long."""
        while self._review_at == self._done:
            self._continue_review(WORK_PER_CALL)
        return self._dt

    @property
    def latest_dt(self) -> float | None:
        """The step last chosen, if any. It takes no work."""
        return self._dt or None

    def step_towards(self, t: float, work: int = WORK_PER_CALL) -> bool:
        """Spend about `work` member-stages going towards t, the choice of the step included.

        True once at the last grid point up to t, with the next step chosen.
        """
        if self._review_at == self._done:
            work = self._continue_review(work)
            if self._review:
                return False
        dt = self._dt
        due = floor((t - self._origin + rounding(t)) / dt) - self._done
        if due <= 0:
            return True
        work_per_step = self.stepper.work_per_step(min(self.full.shape[1], CACHED_MEMBERS))
        work_per_step *= self.stepper.parts_per_step(dt)
        steps = min(due, max(1, work // work_per_step))
        if self._review_at is not None:
            steps = min(steps, self._review_at - self._done)
        span = self.stepper.up_to_switch(Span(self._origin, dt, self._done, steps))
        self.watch.before_steps(self.stepper, self.full, span, span.steps * work_per_step)
        if not self.stepper.step(self.full, dt, span.steps, self._origin, self._done):
            raise self._runaway(span.end)
        self._done += span.steps
        return span.steps == due and self._done != self._review_at

    def advance(self, t: float) -> None:
        """Go to the last grid point up to t. If that is t itself, the next step is not yet chosen."""
        while t - self.time > rounding(t) and not self.step_towards(t):
            pass

    def rows_at(self, t: float) -> Array:
        """The ensemble at t, which must not lie in the past. Copy it to keep it past the next call."""
        return self.stepper.rows_of(self.full_at(t))

    def full_at(self, t: float) -> Array:
        """As `rows_at`, with the memory."""
        self.advance(t)
        remainder = t - self.time
        if remainder <= rounding(t):
            return self._carried_to(t)
        between = np.empty_like(self.full)
        if not self.stepper.step(self.full, remainder, origin=self.time, out=between):
            raise self._runaway(t)
        return between

    def torques_at(self, t: float) -> Array:
        """What the joints' motors apply at t, or hold from t on: shape (joints, members)."""
        stepper = self.stepper
        full = self.full_at(t)
        generalised = np.zeros((stepper.mechanism.size, full.shape[1]))
        for force in stepper.applied:
            if not isinstance(force, Hand):
                generalised += stepper.exerted(force, full, t)
        return np.asarray(np.linalg.inv(stepper.mechanism.joints.T) @ generalised)

    def hold(self, t: float, torques: Array) -> None:
        """Go to t, and give the `HeldTorques` new values. The grid starts again from there."""
        stepper = self.stepper
        (force,) = (each for each in stepper.applied if isinstance(each, HeldTorques))
        self.full = self.full_at(t)
        self.watch.check_features(stepper, self.full, t, self._dt)
        self.full[-stepper.mechanism.size :] = force.generalised(stepper.mechanism, torques)
        self.watch.forget_steps(stepper, self.full, t, self._dt)
        self._origin = t
        self._done = 0
        self._review_at = 0 if self._automatic else None
        self._review = None

    def check_energy(self, t: float | None = None) -> None:
        """The `watch` looks only now and then, so call this at the end of a run: at t, or where it stands."""
        if t is not None:
            self.advance(t)
        self.watch.check(self.stepper, self.full, self.time, self._dt)
        if t is not None:
            self.watch.check(self.stepper, self.full_at(t), t, self._dt)

    def copy(self) -> Self:
        copied = copy(self)
        copied.full = self.full.copy()
        copied.watch = self.watch.copy()
        return copied

    def with_rows(self, full: Array, sample_columns: NDArray[np.intp]) -> Self:
        """At the same place on the same grid, for another choice of members. It owns the full rows."""
        other = copy(self)
        other.full = full
        other.sample_columns = sample_columns
        other.watch = other._new_watch()
        return other

    def _new_watch(self, report: Report | None = None) -> EnergyWatch:
        all_sampled = len(self.sample_columns) == self.rows.shape[1]
        return EnergyWatch(self._automatic, self.count, report, all_sampled)

    def _carried_to(self, t: float) -> Array:
        """The rows at a time within rounding of their own. A switch can still lie between the two."""
        switches = self.stepper.switches
        if switches and switches.first(t - usual_margin(t), t + usual_margin(t)):
            return self.stepper.carried(self.full, self.time, t)
        return self.full

    def _continue_review(self, work: int) -> int:
        """Returns the work that is left."""
        if self._review is None:
            self._review = Review.begin(
                self.stepper, self.full[:, self.sample_columns], self.time, self.count
            )
            work -= REVIEW_OVERHEAD
        self._review, work = self._review.continued(work)
        if self._review.finished:
            self._adopt(self._review.step())
            self._review = None
        return work

    def _adopt(self, step: Fraction) -> None:
        if float(step) != self._dt:
            self._origin = self.time
            self._done = 0
            self._dt = float(step)
        keeps_energy = not self.stepper.forces and self.stepper.method.order >= 4
        steady = keeps_energy and self.stepper.mechanism.rate_bounds.follows_energy
        self._review_at = None if steady else self._done + int(REVIEW / step)

    def _runaway(self, t: float) -> Runaway:
        stopped = tr(
            "the state stopped being finite by t = {t:.6g} s, at a step of {dt:.3g} s", t=t, dt=self._dt
        )
        if self._automatic:
            advice = [tr("Use a method of higher order")]
        else:
            advice = [tr('Use a shorter step, or dt = "auto"')]
        if self.stepper.mechanism.may_be_singular:
            advice.append(tr("Or give every link some inertia, so that no pose has a singular mass matrix"))
        if self.stepper.holds:
            advice.append(tr(UNSTABLE))
        return Runaway(sentences(stopped, *advice))
