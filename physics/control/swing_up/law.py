"""The law that tracks a planned swing-up and then balances. It brakes with no plan, and after a fall."""

from functools import cached_property
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from physics.arrays import Array, coordinates, ensemble_of, rates
from physics.checks import real_numbers
from physics.control.law import Law
from physics.control.paths import Spline
from physics.control.swing_up.following import FALLEN, apply_swing_up
from physics.control.swing_up.rig import Rig, rig_of
from physics.control.swing_up.tracking import balance_of
from physics.errors import InvalidValue
from physics.forces.force import Demand
from physics.mechanisms.mechanism import Mechanism
from physics.switches import ListedSwitches, Switch, Switches, usual_margin
from swinglab_language import tr

MOST_COORDINATES = 6
MOST_UNIT = 1e100  # so that its square is still a number

# In the rig's own units.
LONGEST = 100.0
FALLEN_ANGLE = 2.0
FALLEN_SPEED = 6.0
BRAKING_RATE = 2.0


class SwingUpLaw(Law):
    kernel = apply_swing_up
    mechanism: Mechanism

    @cached_property
    def rig(self) -> Rig:
        mechanism = self.mechanism
        if mechanism.size > MOST_COORDINATES:
            reason = tr("a swing-up is planned for at most {most} coordinates", most=MOST_COORDINATES)
            raise InvalidValue("law", self.given.law, reason)
        if mechanism.depends_on_time:
            reason = tr("a swing-up needs a system whose formulas do not depend on the time")
            raise InvalidValue("law", self.given.law, reason)
        if not isinstance(self.given.target, tuple):
            raise InvalidValue("target", self.given.target, tr("a swing-up needs a pose, and not a path"))
        target = real_numbers("target", self.given.target, [(mechanism.size,)])
        if mechanism.nominal.singular_joint(ensemble_of(target)) is not None:
            reason = tr("in this pose the mass matrix is singular, or too near it to plan for")
            raise InvalidValue("target", target.tolist(), reason)
        limits = self.given.limits(mechanism.size)
        rig = rig_of(mechanism, tuple(target.tolist()), tuple(limits.tolist()))
        units = np.r_[rig.state_units, rig.torques]
        if not ((units > 1 / MOST_UNIT) & (units < MOST_UNIT)).all() or not np.isfinite(rig.holding).all():
            reason = tr("the forces at this pose are too extreme to plan for")
            raise InvalidValue("target", target.tolist(), reason)
        if (self.given.duration or 0) > LONGEST / rig.rate:
            reason = tr("a swing-up of this mechanism can last at most {most:.3g} s", most=LONGEST / rig.rate)
            raise InvalidValue("duration", self.given.duration, reason)
        return rig

    def own_settings(self) -> Array:
        plan = self.given.plan
        # A torque that is held should be the one that is planned for the middle of its sample.
        lead = 0.5 / self.given.rate if self.given.rate else 0.0
        shared = [np.array([plan is not None, lead]), self.per_joint("torque"), self._brakes().ravel()]
        shared += [self.wraps(), self._distance_weights()]
        if plan is None:
            balance_of(self.given, self.rig)  # to refuse a hopeless target before any planning
            return np.concatenate(shared)
        return np.concatenate([*shared, self.spline().packed(), plan.feedback.ravel()])

    def spline(self) -> Spline:
        plan = self.given.plan
        if plan is None:
            return super().spline()
        if plan.poses.shape[1] != self.mechanism.size:
            raise InvalidValue("plan", plan, tr("it was made for a mechanism with another number of joints"))
        return plan.spline

    def demand(self, rows: Array, t: float) -> Demand:
        rig = self.rig
        plan = self.given.plan
        joints = self.mechanism.joints
        braking = self.mechanism.rate_bounds.response(joints.T @ self._brakes(), rows, t)
        if plan is None:
            return Demand(decay=braking, needs_trial_steps=True)
        gains = plan.feedback[:, rig.size :].reshape(-1, rig.size, 2 * rig.size)
        responses = np.linalg.solve(rig.model.mass_matrices(ensemble_of(plan.poses)), joints.T @ gains)
        kp, kd = (float(np.abs(np.linalg.eigvals(each)).max()) for each in np.split(responses, 2, axis=2))
        return Demand(frequency=sqrt(kp), decay=max(kd, braking), needs_trial_steps=True)

    def switches(self) -> Switches | None:
        if self.given.plan is None:
            return None
        begin, *corners = self.given.plan.times.tolist()
        return ListedSwitches([Switch(begin, usual_margin(begin)), *map(Switch, corners)])

    def wraps(self) -> Array:
        return self.rig.turns.astype(float)

    def is_up(self, rows: Array) -> NDArray[np.bool_]:
        return self.rig.is_up(rows)

    def has_fallen(self, rows: Array, t: float) -> NDArray[np.bool_]:
        """Whether each member is so far from the plan that the law only brakes it."""
        plan = self.given.plan
        if plan is None or t < plan.begin:
            return np.full(rows.shape[1], plan is None)
        q, v, _ = self.spline().at(np.array([t]))
        return np.asarray(self._errors(rows, q, v) ** 2 @ self._distance_weights() >= FALLEN)

    def _errors(self, rows: Array, q: Array, v: Array) -> Array:
        return np.hstack([self.rig.errors(coordinates(rows).T, q), rates(rows).T - v])

    def _distance_weights(self) -> Array:
        """Only what swings counts, since a cart or a wheel that is far from its place has not fallen."""
        rig = self.rig
        widths = np.array([FALLEN_ANGLE, FALLEN_SPEED * rig.rate])
        return np.outer(widths**-2, rig.swings).ravel()

    def _brakes(self) -> Array:
        """From v to each joint's torque."""
        rig = self.rig
        damping = np.zeros(rig.size)
        damping[rig.driven] = BRAKING_RATE * rig.rate / rig.mobility
        return np.asarray(damping[:, None] * self.mechanism.joints)
