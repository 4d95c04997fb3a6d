"""Where an angle wraps round, the dot of a system with no bodies leaps. No line may follow it across."""

from math import inf

import numpy as np
from numpy.typing import ArrayLike, NDArray

from physics.custom.axes import least_leap
from physics.custom.system import Custom
from physics.mechanisms.mechanism import Mechanism


def leaps(mechanism: Mechanism, moves: ArrayLike, scale: float = 1.0) -> NDArray[np.bool_]:
    """Which moves are leaps. x and y are along the first axis, in metres times `scale`."""
    least = least_leap(mechanism.path_axes) if isinstance(mechanism, Custom) else inf
    return np.asarray(np.linalg.norm(moves, axis=0) > least * scale)
