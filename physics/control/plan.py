"""A planned swing-up, as plain data from which the law runs with no more planning."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from physics.arrays import Array
from physics.checks import real_numbers, store_numbers
from physics.control.paths import HERMITE, Spline
from physics.errors import InvalidValue
from swinglab_language import tr

MOST_KNOTS = 2000


@dataclass(frozen=True, repr=False)
class Plan:
    """Each table has a row for each knot. The knots are evenly spaced, and the last rests at the target."""

    begin: float
    duration: float
    motion: ArrayLike  # q, v and dv/dt
    torques: ArrayLike  # at each joint
    gains: ArrayLike  # from the errors in q and v to each joint's torque, a joint at a time

    def __post_init__(self) -> None:
        try:
            store_numbers(self, [()], "begin", "duration")
            knots, size = real_numbers("torques", self.torques, [(None, None)]).shape
            for key, columns in (("motion", 3 * size), ("torques", size), ("gains", 2 * size * size)):
                table = real_numbers(key, getattr(self, key), [(knots, columns)])
                object.__setattr__(self, key, tuple(map(tuple, table.tolist())))
        except InvalidValue as error:
            raise InvalidValue("plan", error.key, error.reason) from None
        if not 2 <= knots <= MOST_KNOTS or self.duration < 1e-9:
            reason = tr("must last at least 1e-9 s, and have 2 to {most} knots", most=MOST_KNOTS)
            raise InvalidValue("plan", self, reason)

    def __repr__(self) -> str:  # not translated
        return f"<a plan of {self.duration:g} s from t = {self.begin:g} s>"

    @property
    def end(self) -> float:
        return self.begin + self.duration

    @cached_property
    def feedback(self) -> Array:
        """The torques and the gains, side by side."""
        return np.hstack([self.torques, self.gains])

    @property
    def poses(self) -> Array:
        return self._knots[..., 0]

    @property
    def times(self) -> Array:
        return np.linspace(self.begin, self.end, len(self._knots))

    @cached_property
    def spline(self) -> Spline:
        width = self.duration / (len(self._knots) - 1)
        knots = self._knots * [1, width, width * width]
        return Spline(self.begin, width, np.concatenate([knots[:-1], knots[1:]], axis=-1) @ HERMITE.T)

    @cached_property
    def _knots(self) -> Array:
        """Shape (knots, coordinates, 3)."""
        motion = np.array(self.motion)
        return motion.reshape(len(motion), 3, -1).transpose(0, 2, 1)
