"""Candidate motions of one rig: their first guesses, their problem, and what they come to in SI units."""

from dataclasses import dataclass
from math import ceil, log
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from physics.arrays import Array
from physics.control.swing_up.ilqr import Problem
from physics.control.swing_up.rig import Rig
from physics.control.swing_up.shooting import residual_count, step_knot
from physics.integrate.packing import packed

PLANNED_SHARE = 0.8  # of a motor's torque beyond what holds the target; the rest is left for feedback
STOP_MARGIN = 0.1  # of a joint's travel, at each end
MOST_SHRINKING = 0.3  # of the shortest first guess
MOST_SUBSTEPS = 6
WAVES = 3  # in a first guess


class Trajectory(NamedTuple):
    """A row for each knot."""

    duration: float
    states: Array
    torques: Array  # of the motors


def at_target(motion: Trajectory, rig: Rig, knots: slice) -> Trajectory:
    """With these knots exactly at rest at the target, or at whole turns from it."""
    states, torques = motion.states.copy(), motion.torques.copy()
    states[knots] = np.r_[rig.target_near(states[-1, : rig.size]), np.zeros(rig.size)]
    torques[knots] = rig.holding
    return Trajectory(motion.duration, states, torques)


@dataclass(frozen=True)
class Motions:
    """Those from one start, with so many intervals between knots. Durations are in the rig's units."""

    rig: Rig
    start: Array
    intervals: int
    shortest: float
    longest: float  # if it is the shortest too, the duration is fixed

    def guesses(self, count: int, random: np.random.Generator) -> Array:
        """Torques that are sums of waves near the rig's own frequencies, from gentle to strong."""
        rig = self.rig
        motors = len(rig.driven)
        states = 2 * rig.size + motors + 1
        intervals = np.geomspace(self.shortest, self.longest, count) / self.intervals
        times = np.arange(self.intervals + 1)[:, None, None] * intervals
        shape = (WAVES, 1, motors, count)
        waves = np.cos(np.exp(random.uniform(-0.7, 1.0, shape)) * times + random.uniform(0, 2 * np.pi, shape))
        strongest = np.minimum(self._limits(), 0.7)[:, None]
        torques = waves.mean(axis=0) * strongest * np.exp(random.uniform(-3, 0.5, count))
        points = np.zeros((self.intervals + 2, states + motors + 1, count))
        points[0, : 2 * rig.size] = (self.start / rig.state_units)[:, None]
        points[:, states - 1] = np.log(intervals)
        points[0, states:-1] = torques[0]
        points[1:-1, states:-1] = np.diff(torques, axis=0) / intervals
        return points

    def substeps(self, points: Array, turn: float) -> int:
        """Between knots, so that nothing in these guesses turns by more than `turn` in one."""
        rig = self.rig
        speeds = np.abs(points[:, rig.size : 2 * rig.size]).max(axis=(0, 1))
        intervals = np.exp(points[1, 2 * rig.size + len(rig.driven)])
        needed = np.nan_to_num(intervals * np.fmax(speeds, rig.fastest / rig.rate) / turn).max()
        return max(ceil(min(needed, MOST_SUBSTEPS)), 1)

    def problem(self, end_weight: float, bound_weight: float, substeps: int, stretches: bool) -> Problem:
        rig = self.rig
        n = rig.size
        motors = len(rig.driven)
        _, constants, _, _, forces, force_settings = packed(rig.model, rig.model.own_forces)
        addresses = [equation.address for equation in rig.model.equations]
        header = [n, motors, len(forces), *addresses, self.intervals + 1, substeps, rig.rate]
        bounds = np.log([MOST_SHRINKING * self.shortest, self.longest]) - log(self.intervals)
        header += [stretches and self.shortest < self.longest, *bounds, end_weight, bound_weight]
        low, high = rig.travel / rig.lengths
        margin = STOP_MARGIN * np.nan_to_num(high - low, posinf=0)
        target = self._target / rig.lengths
        resting = rig.model.joints @ target
        allowed = np.fmin(low + margin, resting), np.fmax(high - margin, resting)
        coordinates = [rig.lengths, target, rig.turns, *allowed]
        records: list[ArrayLike] = [
            header,
            np.column_stack([*coordinates, rig.model.joints]),
            np.column_stack([rig.torques, rig.holding / rig.torques, self._limits(), rig.driven]),
            forces[:, :2] + [0, len(constants)],
            constants,
            force_settings,
        ]
        settings = np.concatenate([np.ravel(each) for each in records])
        sizes = 2 * n + motors + 1, motors + 1, residual_count(n, motors)
        return Problem(step_knot.address, settings, *sizes)

    def motion(self, points: Array) -> Trajectory:
        """From one guess's points."""
        rig = self.rig
        states, torques, (log_interval, *_) = np.split(
            points[1:].T, [2 * rig.size, 2 * rig.size + len(rig.driven)]
        )
        duration = self.intervals * float(np.exp(log_interval[0])) / rig.rate
        return Trajectory(duration, states.T * rig.state_units, torques.T * rig.torques)

    def misses(self, points: Array) -> Array:
        """How far each guess ends from rest at the target, in the rig's units."""
        rig = self.rig
        q, v = np.split(points[-1, : 2 * rig.size].T, 2, axis=1)
        with np.errstate(all="ignore"):
            errors = rig.errors(q * rig.lengths, self._target) / rig.lengths
        return np.asarray(np.abs(np.hstack([errors, v])).max(axis=1))

    def keep_to_limits(self, points: Array) -> NDArray[np.bool_]:
        """For each guess, whether its torques and its joints' travel are within their limits."""
        rig = self.rig
        n = rig.size
        torques = np.abs(points[:, 2 * n : 2 * n + len(rig.driven)]).max(axis=0).T
        with np.errstate(all="ignore"):
            joints = (rig.model.joints @ points[:, :n]).swapaxes(1, 2)
        # A start may be pressed into a stop.
        low = np.fmin(rig.travel[0] / rig.lengths, joints[0])
        high = np.fmax(rig.travel[1] / rig.lengths, joints[0])
        is_within = ((low <= joints) & (joints <= high)).all(axis=(0, 2))
        return np.asarray(is_within & (torques <= rig.limits / rig.torques).all(axis=1))

    @property
    def _target(self) -> Array:
        """A wheel need not undo the turns that it made before the start."""
        rig = self.rig
        return np.where(rig.turns, rig.target, rig.target_near(self.start[: rig.size]))

    def _limits(self) -> Array:
        rig = self.rig
        holding = np.abs(rig.holding)
        return np.asarray((holding + PLANNED_SHARE * (rig.limits - holding)) / rig.torques)
