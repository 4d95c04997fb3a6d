"""Impedance control: the motors act as a spring and a damper between the tip and a point.

    Q = J^T (kp (point - tip) - kd J v) + model g

The tip, its Jacobian J and g are the model's. kp and kd may differ between x and y.
"""

from functools import lru_cache
from math import sqrt

import numpy as np

from physics.arrays import Array
from physics.calling import Model, Stage, call_equation, force
from physics.checks import real_numbers
from physics.compiled.kernel import inline
from physics.compiled.lanes import Lanes, Numbers, Rows, splat
from physics.compiled.memory import scratch, skip
from physics.compiled.trig import sincos
from physics.control.law import Law, drive_within_limits, law_settings, nominal_model, row_times
from physics.control.paths import (
    Circle,
    Quintic,
    Spline,
    Waypoints,
    circle_in_plane,
    moves_between,
    spline_at,
)
from physics.errors import InvalidValue
from physics.forces.force import Demand, MechanismLike
from physics.kinematics import check_tip
from swinglab_language import tr

# Where each setting stands. The nudges are followed by a matrix and the point's spline.
MODEL_MASS, POINTS, TIP, KP_X, KP_Y, KD_X, KD_Y, NUDGES = range(8)

NUDGE = 2.0**-10  # of a coordinate's scale. A difference of fourth order then has an error of about 1e-13.


@inline
def _tip_slope(known: Model, at: Stage, j: int, nudge: float, tip: int, points: Rows) -> tuple[Lanes, Lanes]:
    """Column j of the Jacobian."""
    q = at.q[j]
    sine, cosine = at.sin[j], at.cos[j]
    dx = dy = splat(0.0)
    for nudges, weight in ((1.0, 8.0), (-1.0, -8.0), (2.0, -1.0), (-2.0, 1.0)):
        at.q[j] = q + nudges * nudge
        at.sin[j], at.cos[j] = sincos(at.q[j])
        call_equation(known.place, known.constants, at, points)
        dx += weight * points[2 * tip]
        dy += weight * points[2 * tip + 1]
    at.q[j] = q
    at.sin[j], at.cos[j] = sine, cosine
    return dx / (12 * nudge), dy / (12 * nudge)


@force
def apply_impedance(settings: Numbers, model: Model, at: Stage, power: Rows) -> None:
    n = model.size
    known = nominal_model(settings, model)
    s = law_settings(settings, n)
    to_joints = skip(s, NUDGES + n)
    spline = skip(to_joints, n * n)
    tip = int(s[TIP])

    points = scratch(2 * int(s[POINTS]))
    dx = scratch(n)
    dy = scratch(n)
    torque = scratch(n)
    terms = scratch(2 + (2 + n) * n)
    generalised = skip(terms, 2 + n)  # g, at first

    vx = vy = splat(0.0)
    for j in range(n):
        dx[j], dy[j] = _tip_slope(known, at, j, s[NUDGES + j], tip, points)
        vx += dx[j] * at.v[j]
        vy += dy[j] * at.v[j]
    call_equation(known.place, known.constants, at, points)
    fx = s[KP_X] * (spline_at(spline, 2, 0, at.t)[0] - points[2 * tip]) - s[KD_X] * vx
    fy = s[KP_Y] * (spline_at(spline, 2, 1, at.t)[0] - points[2 * tip + 1]) - s[KD_Y] * vy
    call_equation(known.terms, known.constants, at, terms)
    for j in range(n):
        generalised[j] = dx[j] * fx + dy[j] * fy + s[MODEL_MASS] * generalised[j]
    for k in range(n):
        torque[k] = row_times(to_joints, k, generalised, n)
    drive_within_limits(settings, torque, n, at, power)


class ImpedanceLaw(Law):
    kernel = apply_impedance

    def own_settings(self) -> Array:
        mechanism = self.mechanism
        check_tip(mechanism, "law", "impedance")
        header = [self.given.model_mass, mechanism.point_count, mechanism.parts[-1].end]
        gains = [*self._gain("kp"), *self._gain("kd")]
        to_joints = np.linalg.inv(mechanism.joints).T.ravel()
        return np.concatenate([header, gains, NUDGE * mechanism.scales, to_joints, self.point().packed()])

    def demand(self, rows: Array, t: float) -> Demand:
        kp, kd = (float((_mobilities(self.mechanism) @ self._gain(key)).max()) for key in ("kp", "kd"))
        return Demand(frequency=sqrt(kp), decay=kd, needs_trial_steps=True)

    def spline(self) -> Spline:
        raise InvalidValue(
            "law", "impedance", tr("pulls the tip to a point, so the joints have no reference")
        )

    def point(self) -> Spline:
        """Its x and y. A pose stands for the place of its tip, and every move is a straight line."""
        given = self.given
        match given.target:
            case Circle() as circle:
                return circle_in_plane(circle)
            case Waypoints(points, duration, begin, start=start):
                corners = np.array(points)
                first = corners[0] if start is None else self._tip("start", start, begin)
                return moves_between(np.vstack([first, corners]), duration, begin)
            case Quintic(start, end, duration, begin):
                last = self._tip("end", end, begin) if given.point is None else given.point
                return moves_between(np.array([self._tip("start", start, begin), last]), duration, begin)
            case pose:
                point = self._tip("target", pose, 0.0) if given.point is None else given.point
                return moves_between(np.array([point, point]), 1.0, 0.0)

    def _tip(self, key: str, pose: object, t: float) -> Array:
        q = real_numbers(key, np.asarray(pose), [(self.mechanism.size,)])
        return np.asarray(self.mechanism.point_on(-1, 1.0, q[None], t)[0])

    def _gain(self, key: str) -> Array:
        value = getattr(self.given, key)
        if np.shape(value) not in ((), (2,)):
            raise InvalidValue(key, list(value), tr("must be one number, or one for x and one for y"))
        return np.full(2, value)


@lru_cache(maxsize=16)
def _mobilities(mechanism: MechanismLike) -> Array:
    """The tip's acceleration along x and y for a newton along each, in many poses: shape (poses, 2)."""
    bounds = mechanism.rate_bounds
    jacobians = mechanism.jacobian_of(-1, 1.0, bounds.poses)
    return np.asarray(np.einsum("pai,pij,paj->pa", jacobians, bounds.inverse_masses, jacobians))
