"""Known instants at which a force or a mechanism changes abruptly. The stepper ends a step at each."""

from bisect import bisect_right
from collections.abc import Sequence
from math import ulp
from typing import NamedTuple, Protocol

# Times with no common period, so that a periodic drive cannot hide at all of them.
PROBE_TIMES = (0.0, 0.0137, 0.731, 9.29, 113.3)


class Switch(NamedTuple):
    t: float
    # Seconds. This close to t, rounding could put a formula on the wrong side, so no stage is taken there.
    # It is 0 where both sides agree at t, as at a corner.
    margin: float = 0.0


class Switches(Protocol):
    def first(self, start: float, end: float) -> Switch | None:
        """The earliest with start < t <= end. Its t must not depend on what was asked for."""


class ListedSwitches:
    """From a list in the order of time."""

    def __init__(self, switches: Sequence[Switch]) -> None:
        self._switches = switches

    def first(self, start: float, end: float) -> Switch | None:
        k = bisect_right(self._switches, start, key=lambda switch: switch.t)
        return next((switch for switch in self._switches[k : k + 1] if switch.t <= end), None)


class JoinedSwitches:
    """Those of several sources together."""

    def __init__(self, sources: Sequence[Switches]) -> None:
        self._sources = sources

    def first(self, start: float, end: float) -> Switch | None:
        found = filter(None, [source.first(start, end) for source in self._sources])
        return min(found, default=None)


def rounding(t: float) -> float:
    """Times this close to t differ from it by rounding alone."""
    return 16 * ulp(t)


def usual_margin(t: float) -> float:
    """Enough for a jump at t. Switches that are closer together than this count as one."""
    return 1e-12 + 16 * rounding(t)
