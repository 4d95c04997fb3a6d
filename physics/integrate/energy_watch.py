"""Watching every member's energy balance during a run, and saying when it went wrong. It changes no path."""

from collections.abc import Callable
from copy import copy
from math import ceil, floor
from typing import NamedTuple, Self

import numpy as np

from physics.arrays import Array
from physics.forces.dry_friction import DryFriction
from physics.integrate.balance import balances, energies_in_play
from physics.integrate.feature_watch import FeatureWatch, JumpedFeature
from physics.integrate.spans import Span
from physics.integrate.step_size import EXACT_MEMBERS
from physics.integrate.stepper import Stepper
from physics.switches import rounding
from swinglab_language import N_, sentences, tr

# The error that counts as a fault, as a share of the energy in play. Large ensembles have a looser step.
TOLERANCE = 1e-3
LOOSE_TOLERANCE = 2e-2

# A check waits for this many steps and this many member-stages, so that it costs little beside them.
STEPS_PER_CHECK = 128
WORK_PER_CHECK = 600_000
CALL_OVERHEAD = 4000  # the Python around one call, in member-stages

# Up to this size the rows are kept at each check, and the steps since are taken again to time a fault.
MOST_KEPT = 10_000
REPLAY_PIECES = 64


class EnergyFault(NamedTuple):
    t: float
    error: float  # joules
    advice: str  # marked for `tr`

    def __str__(self) -> str:
        if self.error > 0:
            text = N_("the energy went wrong by t = {t:.4g} s, when the solver had gained {error:.3g} J")
        else:
            text = N_("the energy went wrong by t = {t:.4g} s, when the solver had lost {error:.3g} J")
        return sentences(tr(text, t=self.t, error=abs(self.error)), tr(self.advice))


class CannotStick(NamedTuple):
    t: float
    longest: float  # the step that dry friction needs

    def __str__(self) -> str:
        return tr(
            "the step is too long for dry friction, so a joint trembles or creeps instead of "
            'sticking. Use a step of {longest:.2g} s or less, or dt = "auto"',
            longest=self.longest,
        )


StepFault = EnergyFault | JumpedFeature | CannotStick
Report = Callable[[StepFault], None]


class _Stretch(NamedTuple):
    """The steps since the last check."""

    stepper: Stepper
    rows: Array  # before them
    spans: tuple[Span, ...]  # the first with each length of step; it goes on until the next starts


class EnergyWatch:
    """Finds the first `fault`, and gives it to `report`. A `copy` goes its own way.

    It also watches for jumped features, unless the step is automatic and has `all_sampled` members.
    It takes full rows.
    """

    def __init__(
        self, automatic: bool, count: int, report: Report | None = None, all_sampled: bool = True
    ) -> None:
        self.fault: StepFault | None = None
        self._features = None if automatic and all_sampled else FeatureWatch(automatic)
        self._automatic = automatic
        self._tolerance = TOLERANCE if count <= EXACT_MEMBERS else LOOSE_TOLERANCE
        self._report = report
        self._initial: Array | None = None  # each member's balance
        self._usual = 0.0  # the most that the members' mean energy in play has been
        self._stretch: _Stretch | None = None
        self._work_to_check = 0

    def copy(self) -> Self:
        copied = copy(self)
        copied._features = copy(self._features)
        return copied

    def forget_balances(self) -> None:
        """For when the members have been moved, with no work booked."""
        self._initial = None
        self._work_to_check = 0
        self._features = self._features and FeatureWatch(self._automatic)

    def forget_steps(self, stepper: Stepper, rows: Array, t: float, dt: float) -> None:
        """For when a held torque has changed, so that the steps so far cannot be taken again."""
        self._stretch = None
        self.check_features(stepper, rows, t, dt)

    def before_steps(self, stepper: Stepper, rows: Array, span: Span, work: int) -> None:
        """Call this with the rows that are about to be taken through the span, which costs that work."""
        stretch = self._stretch
        if self._work_to_check <= 0 or (stretch and stretch.stepper is not stepper):
            self.check(stepper, rows, span.start, span.dt)
        elif stretch and stretch.spans[-1].dt != span.dt:
            self._stretch = stretch._replace(spans=(*stretch.spans, span))
        if self._features and self._features.is_due(stepper, span.start, span.dt):
            self.check_features(stepper, rows, span.start, span.dt)
        if self._stretch is None and rows.shape[1] <= MOST_KEPT:
            self._stretch = _Stretch(stepper, rows.copy(), (span,))
        self._work_to_check -= work + CALL_OVERHEAD

    def check(self, stepper: Stepper, rows: Array, t: float, dt: float) -> None:
        """Of rows that go on in steps of dt."""
        self._check_sticking(stepper, t, dt)
        self._check_balances(stepper, rows, t)
        self.check_features(stepper, rows, t, dt)

    def check_features(self, stepper: Stepper, rows: Array, t: float, dt: float) -> None:
        """Call this before an edit, after which the steps since the last look cannot be taken again."""
        if self._features and not self.fault:
            with np.errstate(all="ignore"):
                self.fault = self._features.look(stepper, rows, t, dt)
            if self.fault and self._report:
                self._report(self.fault)

    def _check_sticking(self, stepper: Stepper, t: float, dt: float) -> None:
        """The balance can hold while a joint creeps, since friction books whatever heat it makes."""
        for force in stepper.forces:
            if isinstance(force, DryFriction) and dt > force.longest_step and not self.fault:
                self.fault = CannotStick(t, force.longest_step / 2)
                if self._report:
                    self._report(self.fault)

    def _check_balances(self, stepper: Stepper, rows: Array, t: float) -> None:
        """The first check notes the balances to keep to."""
        stretch = self._stretch
        self._stretch = None
        self._work_to_check = WORK_PER_CHECK + STEPS_PER_CHECK * stepper.work_per_step(rows.shape[1])
        if self.fault:
            return
        with np.errstate(all="ignore"):
            if self._initial is None:
                self._initial = balances(stepper.mechanism, stepper.rows_of(rows), t)
                return
            worst = self._worst(stepper, rows, t, self._initial)
            if worst is None:
                return
            member, error = worst
            fault = EnergyFault(t, error, self._advice(stepper))
            self.fault = self._timed(fault, stretch, member, self._initial[[member]]) if stretch else fault
        if self._report:
            self._report(self.fault)

    def _worst(self, stepper: Stepper, full: Array, t: float, initial: Array) -> tuple[int, float] | None:
        """The member with the largest error, and that error, unless all are within the tolerance."""
        mechanism = stepper.mechanism
        rows = stepper.rows_of(full)
        errors = balances(mechanism, rows, t) - initial
        sizes = np.abs(errors)
        if sizes.max() <= self._tolerance * self._usual:
            return None
        in_play = energies_in_play(mechanism, rows, t)
        shares = sizes / np.maximum(in_play, self._usual)
        member = int(shares.argmax())
        if shares[member] > self._tolerance:
            return member, float(errors[member])
        self._usual = max(self._usual, float(in_play.mean()))
        return None

    def _timed(self, fault: EnergyFault, stretch: _Stretch, member: int, initial: Array) -> EnergyFault:
        """The fault as it first shows, when the member alone takes the stretch again."""
        stepper = copy(stretch.stepper)  # which may keep a record of its latest steps
        rows = stretch.rows[:, [member]].copy()
        longest = (fault.t - stretch.spans[0].start) / REPLAY_PIECES
        ends = [*(span.start for span in stretch.spans[1:]), fault.t]
        for span, end in zip(stretch.spans, ends, strict=True):
            last = floor((end + rounding(end) - span.origin) / span.dt)
            most = max(1, ceil(longest / span.dt))
            for done in range(span.done, last, most):
                steps = min(most, last - done)
                stepper.step(rows, span.dt, steps, span.origin, done)
                t = span.origin + (done + steps) * span.dt
                if worst := self._worst(stepper, rows, t, initial):
                    return fault._replace(t=t, error=worst[1])
        return fault

    def _advice(self, stepper: Stepper) -> str:
        if stepper.method.order < 4:
            return N_("Use a method of higher order, such as rk4")
        if not self._automatic:
            return N_('Use a shorter step, or dt = "auto"')
        if stepper.mechanism.narrow_features:
            return N_("Round off any jump or very thin feature in the formulas, or set a shorter step")
        return N_("Set a shorter step, or use the method rk8")
