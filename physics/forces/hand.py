"""The hand: a damped spring from a point on the mechanism to a target, entering as Q = J^T F.

Its strength follows the effective mass at that point, so one frequency suits every mechanism, and a
throw is just the velocity at letting go.
"""

from dataclasses import dataclass, replace
from math import hypot, sqrt
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from physics.arrays import Array, coordinates
from physics.calling import WORK, Model, Stage, call_equation, force
from physics.compiled import lanes
from physics.compiled.kernel import inline
from physics.compiled.lanes import Lanes, Numbers, Rows, splat
from physics.compiled.memory import scratch
from physics.forces.force import Demand, Force, MechanismLike

FREQUENCY = 40.0  # rad/s: it follows the pointer about 50 ms behind
SAG = 1 / 300  # of the reach, under gravity; small mechanisms get a stiffer spring to keep to this
FULL_STRETCH = 0.2  # of the reach: the force levels off at this stretch, so a far pointer is safe

# Of the reach. Nearer the pivot the effective mass has no bound, and the spring stops following it.
LEAST_LEVER = 0.03

# Where each setting stands.
POINTS, START, END, FRACTION, TARGET_X, TARGET_Y, STIFFNESS, DAMPING, STRETCH = range(9)

NUDGE = 1e-6


@inline
def _held_point(s: Numbers, model: Model, at: Stage, points: Rows) -> tuple[Lanes, Lanes]:
    call_equation(model.place, model.constants, at, points)
    start, end = 2 * int(s[START]), 2 * int(s[END])
    far = s[FRACTION]
    near = 1.0 - far
    return near * points[start] + far * points[end], near * points[start + 1] + far * points[end + 1]


@inline
def _set_coordinate(at: Stage, j: int, q: Lanes, sine: Lanes, cosine: Lanes) -> None:
    at.q[j] = q
    at.sin[j], at.cos[j] = sine, cosine


@inline
def _slope(behind: Lanes, here: Lanes, ahead: Lanes, leap: float) -> Lanes:
    """A central difference, unless the point leaps on one side, as a dot does where its angle wraps round."""
    before, after = here - behind, ahead - here
    one_sided = lanes.where_below(abs(before), abs(after), before, after) * (1.0 / NUDGE)
    return lanes.where_below(leap, abs(after - before), one_sided, (ahead - behind) * (0.5 / NUDGE))


@force
def apply_hand(s: Numbers, model: Model, at: Stage, power: Rows) -> None:
    points = scratch(2 * int(s[POINTS]))
    dx, dy = scratch(model.size), scratch(model.size)
    x, y = _held_point(s, model, at, points)
    vx = vy = splat(0.0)
    for j in range(model.size):
        # The Jacobian, by central differences. Work comes from the same Q, so the energy balances.
        q = at.q[j]
        sine, cosine = at.sin[j], at.cos[j]
        _set_coordinate(at, j, q + NUDGE, sine + NUDGE * cosine, cosine - NUDGE * sine)
        ahead_x, ahead_y = _held_point(s, model, at, points)
        _set_coordinate(at, j, q - NUDGE, sine - NUDGE * cosine, cosine + NUDGE * sine)
        behind_x, behind_y = _held_point(s, model, at, points)
        _set_coordinate(at, j, q, sine, cosine)
        dx[j] = _slope(behind_x, x, ahead_x, s[STRETCH])
        dy[j] = _slope(behind_y, y, ahead_y, s[STRETCH])
        vx, vy = vx + dx[j] * at.v[j], vy + dy[j] * at.v[j]
    gap_x, gap_y = s[TARGET_X] - x, s[TARGET_Y] - y
    stiffness = s[STIFFNESS] / lanes.sqrt(1.0 + (gap_x * gap_x + gap_y * gap_y) / s[STRETCH] ** 2)
    fx, fy = stiffness * gap_x - s[DAMPING] * vx, stiffness * gap_y - s[DAMPING] * vy
    for j in range(model.size):
        at.force[j] += dx[j] * fx + dy[j] * fy
    power[WORK] += fx * vx + fy * vy


@dataclass(frozen=True)
class Hand(Force):
    part: int
    fraction: float  # of the way along the part
    target: tuple[float, float]
    mass: float  # the usual effective mass at that point
    lightest: float  # and the least, in any pose
    frequency: float

    kernel = apply_hand

    @classmethod
    def grabbing(
        cls, mechanism: MechanismLike, part: int, fraction: float, target: tuple[float, float]
    ) -> Self:
        rate_bounds = mechanism.rate_bounds
        jacobians = mechanism.jacobian_of(part, fraction, rate_bounds.poses)
        mobility = jacobians @ rate_bounds.inverse_masses @ jacobians.transpose(0, 2, 1)
        levers = LEAST_LEVER * mechanism.reach / mechanism.scales
        least = (levers**2 * np.diagonal(rate_bounds.inverse_masses, axis1=1, axis2=2)).min(axis=1)
        inverse_masses = np.maximum(np.linalg.eigvalsh(mobility)[:, -1], least)
        usual_mass = 1 / float(np.median(inverse_masses))
        least_mass = 1 / float(inverse_masses.max())
        frequency = max(FREQUENCY, sqrt(abs(mechanism.g) / (SAG * mechanism.reach)))
        return cls(part, fraction, target, usual_mass, least_mass, frequency)

    def moved(self, target: tuple[float, float]) -> Self:
        return replace(self, target=target)

    def settings(self, mechanism: MechanismLike) -> Array:
        held = mechanism.parts[self.part]
        where = [mechanism.point_count, held.start, held.end, self.fraction, *self.target]
        stiffness = self.mass * self.frequency**2
        damping = 2 * self.mass * self.frequency
        return np.array([*where, stiffness, damping, FULL_STRETCH * mechanism.reach])

    def force(self, mechanism: MechanismLike, q: ArrayLike, v: ArrayLike, t: float = 0.0) -> Array:
        """Its pull at one state, as (x, y) in newtons."""
        s = self.settings(mechanism)
        pose = np.array([q], float)
        gap = self.target - mechanism.point_on(self.part, self.fraction, pose, t)[0]
        velocity = mechanism.jacobian_of(self.part, self.fraction, pose, t)[0] @ np.array(v)
        return np.asarray(s[STIFFNESS] * gap / hypot(1, *gap / s[STRETCH]) - s[DAMPING] * velocity)

    def demand(self, mechanism: MechanismLike, rows: Array, t: float, horizon: float) -> Demand:
        ((x, y),) = mechanism.point_on(self.part, self.fraction, coordinates(rows).T[:1], t)
        gap = min(hypot(self.target[0] - x, self.target[1] - y), 2 * mechanism.reach)
        stored = self.mass * self.frequency**2 * gap * min(gap / 2, FULL_STRETCH * mechanism.reach)
        excess = self.mass / self.lightest
        gain = stored / 7  # critical damping lets under a seventh of the spring's energy become motion
        return Demand(gain, frequency=self.frequency * sqrt(excess), decay=2 * self.frequency * excess)
