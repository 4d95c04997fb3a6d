"""Noticing angles that were probably meant in degrees."""

from math import pi

import numpy as np
from numpy.typing import ArrayLike, NDArray

from physics.errors import warn
from physics.geometry import Geometry
from swinglab_language import tr


def seems_degrees(angles: ArrayLike) -> NDArray[np.bool_]:
    """Whether each is a round number of more than a turn, which a computed angle hardly ever is."""
    sizes = np.abs(angles)
    with np.errstate(over="ignore"):
        return np.asarray((sizes > 2 * pi) & (np.round(sizes, 2) == sizes))


def warn_of_degrees(key: str, angles: ArrayLike) -> None:
    suspects = np.asarray(angles)[seems_degrees(angles)]
    if suspects.size:
        angle = suspects[0]
        code = f"numpy.radians({angle:g})"  # the commands know the warning by this, in every language
        warn(
            tr(
                "{key}: {angle:g} is read as radians; for degrees write {code}",
                key=key,
                angle=angle,
                code=code,
            )
        )


def warn_of_degrees_in_pose(key: str, q: ArrayLike, mechanism: Geometry) -> None:
    """`q` is one pose, or has one in each row. Its lengths may be any size."""
    is_angle = [each.is_angle for each in mechanism.coordinates]
    if np.shape(q)[-1:] == (mechanism.size,):  # any other shape is refused elsewhere
        warn_of_degrees(key, np.asarray(q)[..., is_angle])
