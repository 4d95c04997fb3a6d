"""Finding where a function of time jumps, from its values alone."""

from collections.abc import Callable, Iterator

import numpy as np

from physics.arrays import Array
from physics.switches import Switch, usual_margin

# A change counts as a possible jump if it differs by this share from the mean of the changes beside it.
UNEVEN = 0.25

# A change below this share of the values is rounding.
NEGLIGIBLE = 1e-9


def jumps_between(times: Array, function: Callable[[float], Array]) -> Iterator[Switch]:
    """A pulse that holds none of these rising times is missed."""
    values = np.array([function(t).tolist() for t in times.tolist()], float)
    changes = np.diff(values, axis=0)
    beside = np.pad(changes, [(1, 1), (0, 0)])
    surprises = np.abs(changes - (beside[:-2] + beside[2:]) / 2)
    sizes = np.abs(changes)
    suspect = (surprises > UNEVEN * sizes) & (sizes > NEGLIGIBLE * np.abs(values).max(axis=0))
    for k in np.flatnonzero(suspect.any(axis=1)):
        joint = int(np.argmax(surprises[k] * suspect[k]))
        start, end = times[k : k + 2].tolist()
        if function(start)[joint] != values[k, joint]:
            return  # it is random, or keeps state
        if switch := _jump(function, joint, start, end):
            yield switch


def _jump(function: Callable[[float], Array], joint: int, start: float, end: float) -> Switch | None:
    """Follow the half with the larger change. A smooth change soon shrinks, and a jump does not."""
    first, last = function(start)[joint], function(end)[joint]
    least = abs(last - first) / 3
    while end - start > usual_margin(end) / 256 and start < (middle := (start + end) / 2) < end:
        value = function(middle)[joint]
        if abs(value - first) > abs(last - value):
            end, last = middle, value
        else:
            start, first = middle, value
        if abs(last - first) <= least:
            return None
    return Switch(end, usual_margin(end))
