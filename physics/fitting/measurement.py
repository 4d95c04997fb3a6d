"""A measured motion, in a mechanism's own coordinates."""

from dataclasses import dataclass, replace
from typing import Self

from physics.arrays import Array


@dataclass(frozen=True, eq=False)
class Measurement:
    """In SI units and radians, with a row for each sample. Angles are unwrapped, and a gap holds NaN."""

    t: Array
    q: Array
    v: Array | None = None
    torque: Array | None = None  # of each joint's motor
    tilt: bool = False  # whether the direction of gravity is only estimated
    offsets: bool = False  # whether the zero of each angle is only estimated
    systematic: Array | None = None  # (times, n, causes): the change of q for one standard error of each

    @property
    def duration(self) -> float:
        return float(self.t[-1] - self.t[0]) if len(self.t) else 0.0

    def between(self, start: float, end: float) -> Self:
        """The samples from `start` to `end`, both included."""
        kept = slice(self.t.searchsorted(start), self.t.searchsorted(end, "right"))
        v = None if self.v is None else self.v[kept]
        torque = None if self.torque is None else self.torque[kept]
        systematic = None if self.systematic is None else self.systematic[kept]
        return replace(self, t=self.t[kept], q=self.q[kept], v=v, torque=torque, systematic=systematic)
