"""What a motion can reveal of the parameters: the accelerations that they give at a set of states.

Two sets of values with the same signature move alike, so no measurement tells them apart.
"""

import numpy as np

from physics.arrays import Array
from physics.fitting.descent import slopes_of
from physics.fitting.family import Family, TimedStates
from physics.fitting.measurement import Measurement
from physics.fitting.samples import MotionScales, Samples, robust_size
from physics.fitting.torques import torques_of

TIMES = 12
STATES_PER_TIME = 4  # and per coordinate
INDEPENDENT = 1e-7  # the least singular value that is not rounding, as a share of the greatest


class Signature:
    def __init__(
        self, family: Family, measurement: Measurement, samples: Samples, motion: MotionScales,
        random: np.random.Generator,
    ) -> None:  # fmt: skip
        self.family = family
        self.states = _states(family, measurement, samples, motion, random)
        self._norm = motion.size / motion.time_scale**2 * np.sqrt(self.states.q.size)
        spans = np.array([each.usual[1] - each.usual[0] for each in family.parameters])
        self._spans = np.where(family.is_positive, 0.0, spans)
        self.offsets = self._offsets(measurement)

    def __call__(self, table: Array) -> Array:
        """A row for each set of values. For those that fit the motion, its length is about 1."""
        return np.asarray(
            (self.family.accelerations(table, self.states) / self._norm).reshape(len(table), -1)
        )

    def sizes(self, values: Array) -> Array:
        """A change of each value that matters much to the motion, or else one that is large in itself."""
        small = np.abs(values) + 1e-4 * self._spans
        effects = np.linalg.norm(slopes_of(self, values, np.diag(small)), axis=0) / small
        length = robust_size(np.nan_to_num(self(values[None])).T)[0] * np.sqrt(self.states.q.size)
        largest = np.where(self.family.is_signed & (values != 0), 2 * small, np.abs(values) + self._spans)
        return np.asarray(np.minimum(max(length, 1e-6) / (effects + 1e-100), largest))

    def slopes(self, values: Array) -> tuple[Array, Array]:
        """A column for a change of each value by its size, and those sizes."""
        sizes = self.sizes(values)
        return slopes_of(self, values, np.diag(sizes)), sizes

    def directions(self, shared: Array) -> Array:
        """Independent changes of the values and offsets that change the motion, as rows."""
        count = len(self.family.names)
        slopes, sizes = self.slopes(shared[:count])
        if "g" in self.family.names and self.can_hold("g", slopes):
            slopes[:, self.family.names.index("g")] = 0.0
        changes = row_space(slopes) * sizes
        directions = np.zeros((len(changes) + len(self.offsets), len(shared)))
        directions[: len(changes), :count] = changes
        directions[len(changes) :, count:] = self.offsets
        return directions

    def can_hold(self, name: str, slopes: Array) -> bool:
        """Whether the other parameters can make up for any change of this one."""
        others = np.delete(slopes, self.family.names.index(name), axis=1)
        return len(row_space(others)) == len(row_space(slopes))

    def _offsets(self, measurement: Measurement) -> Array:
        """The ways in which the zeros of the angles may be wrong, as rows, if the motion can show it."""
        coordinates = self.family.mechanism.coordinates
        ways = np.empty((0, len(coordinates)))
        if measurement.offsets:
            ways = np.eye(len(coordinates))[[each.is_angle for each in coordinates]]
        elif measurement.tilt:
            ways = np.array([[each.is_angle and not each.relative for each in coordinates]], float)
        if not len(ways):
            return ways

        def shifted(offsets: Array) -> Array:
            table = np.tile(self.family.guess, (len(offsets), 1))
            states = self.states._replace(q=self.states.q + offsets[:, None])
            return self.family.accelerations(table, states).reshape(len(offsets), -1)

        unshifted = np.zeros(len(coordinates))
        slopes = slopes_of(shifted, unshifted, ways) / (
            np.nansum(shifted(unshifted[None]) ** 2) ** 0.5 + 1e-100
        )
        kept: list[int] = []
        for k in reversed(range(len(ways))):
            if np.linalg.matrix_rank(slopes[:, [k, *kept]], 1e-8) > len(kept):
                kept.insert(0, k)
        return ways[kept]


def row_space(slopes: Array) -> Array:
    """Orthonormal rows that span the changes which have an effect."""
    _, singular, rows = np.linalg.svd(slopes, full_matrices=False)
    return rows[singular > INDEPENDENT * max(singular.max(initial=0), 1e-2)]


def _states(
    family: Family,
    measurement: Measurement,
    samples: Samples,
    motion: MotionScales,
    random: np.random.Generator,
) -> TimedStates:
    """Near the measured ones, but clear of the stops and of rest, where friction sticks."""
    mechanism = family.mechanism
    n = mechanism.size
    count = TIMES * STATES_PER_TIME * n
    to_coordinates = np.linalg.inv(mechanism.joints).T
    is_angle = [each.is_angle for each in mechanism.coordinates]
    q = random.choice(samples.q, count)
    q += np.where(is_angle, 0.5, 0.2 * motion.size) * random.uniform(-1, 1, q.shape)
    low, high = mechanism.limits
    margin = np.nan_to_num(0.1 * (high - low), posinf=0)
    q = (q @ mechanism.joints.T).clip(low + margin, high - margin) @ to_coordinates
    speeds = (
        random.uniform(0.4, 1.2, q.shape) * random.choice([-1, 1], q.shape) * motion.size / motion.time_scale
    )
    torque = torques_of(measurement)
    if torque is not None:
        torque = np.abs(torque[samples.index]).max(axis=0) * random.uniform(-1, 1, q.shape)
    t = np.repeat(random.choice(samples.t, TIMES), count // TIMES)
    states = TimedStates(t, q, speeds @ to_coordinates, torque)
    # A formula need not be defined everywhere.
    defined = np.isfinite(family.accelerations(family.guess[None], states)[0]).all(axis=1)
    if not defined.any():
        return states
    return TimedStates(t[defined], q[defined], states.v[defined], None if torque is None else torque[defined])
