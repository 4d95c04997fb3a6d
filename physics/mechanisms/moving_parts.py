"""What follows from where a mechanism's points are: any point of a part, and the Jacobians."""

from abc import ABC, abstractmethod

import numpy as np

from physics.arrays import Array, ensemble_of
from physics.mechanisms.description import Part

# A central difference of fourth order, whose error at this step is about 1e-13.
NUDGE = 2.0**-10
STENCIL = np.array([1.0, -1.0, 2.0, -2.0])


class MovingParts(ABC):
    """The geometry of a `Mechanism`, which explains the abstract names."""

    @property
    @abstractmethod
    def parts(self) -> tuple[Part, ...]: ...

    @property
    @abstractmethod
    def size(self) -> int: ...

    @property
    @abstractmethod
    def scales(self) -> Array: ...

    @abstractmethod
    def points(self, rows: Array, t: float = 0.0, only: int | None = None) -> Array: ...

    def point_on(self, part: int, fraction: float, q: Array, t: float = 0.0) -> Array:
        """The point a fraction of the way along a part, for q of shape (poses, coordinates): (poses, 2)."""
        return _along(self.parts[part], fraction, self.points(ensemble_of(q), t)).T

    def held_point(self, part: int, fraction: float, rows: Array, t: float) -> tuple[float, float]:
        """As `point_on`, for the first of these members. A dot's place may depend on its rate."""
        x, y = _along(self.parts[part], fraction, self.points(rows[:, :1], t))[:, 0].tolist()
        return x, y

    def point_jacobians(self, q: Array, t: float = 0.0) -> Array:
        """The derivative of `points` at each q: shape (points, poses, 2, coordinates)."""
        nudges = NUDGE * self.scales
        around = q[:, None] + STENCIL[:, None, None, None] * np.diag(nudges)
        moved = self.points(ensemble_of(around.reshape(-1, self.size)), t).reshape(-1, 2, 4, *q.shape)
        ahead, behind, far_ahead, far_behind = moved.transpose(2, 0, 3, 1, 4)
        differences: Array = 8 * (ahead - behind) - (far_ahead - far_behind)
        return differences / (12 * nudges)

    def jacobian_of(self, part: int, fraction: float, q: Array, t: float = 0.0) -> Array:
        """The derivative of `point_on`: shape (poses, 2, coordinates)."""
        return _along(self.parts[part], fraction, self.point_jacobians(q, t))

    def link_jacobians(self, q: Array, t: float = 0.0) -> Array:
        """The rates of each part's centre of mass and heading: shape (poses, parts, 3, coordinates)."""
        points = self.points(ensemble_of(q), t)[..., None]
        jacobians = self.point_jacobians(q, t)
        links = np.zeros((len(q), len(self.parts), 3, self.size))
        for k, part in enumerate(self.parts):
            links[:, k, :2] = _along(part, part.centre, jacobians)
            line = part.rail or part
            x, y = points[line.end] - points[line.start]
            dx, dy = (jacobians[line.end] - jacobians[line.start]).swapaxes(0, 1)
            squared = x * x + y * y
            np.divide(x * dy - y * dx, squared, out=links[:, k, 2], where=squared > 0)
        return links

    def tip_poses(self, targets: Array, near: Array) -> Array | None:
        """The closed form, if there is one, of the poses that bring the tip nearest to each target.

        Shape (2, targets, coordinates), elbow up first. `near` settles what the target leaves open.
        """
        return None


def _along(part: Part, fraction: float, at_points: Array) -> Array:
    """Interpolate a quantity that is known at each point to a fraction of the way along a part."""
    return np.asarray((1 - fraction) * at_points[part.start] + fraction * at_points[part.end])
