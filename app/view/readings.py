"""What the instruments have found so far, and where the user has aimed them. None of it is replayed."""

from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from app.view.maps import PackedPixels
from physics.arrays import Array
from physics.chaos.lyapunov import Spectrum
from physics.chaos.patch import Pair, Patch
from physics.chaos.poincare import Section, Shell
from physics.chaos.trust import Trust

T = TypeVar("T")


@dataclass(frozen=True)
class Reading(Generic[T]):
    value: T | None = None
    refusal: str | None = None  # why there is no value, or will be no better one


class Horizon(NamedTuple):
    start: float
    trust: Trust


class Parting(NamedTuple):
    t: Array
    farthest: Array  # the separation of the farthest scout
    each: Array  # of the first few copies, a column each; NaN before one was made
    unseen: bool  # whether the only copy is one that the instrument made for itself


class Orbits(NamedTuple):
    least_energy: float
    shell: Shell | None = None
    section: Section | None = None


class MapPicture(NamedTuple):
    patch: Patch
    colour: str  # as view.map_colour
    packed_pixels: PackedPixels
    values: Array
    scale: Array
    blank: bool  # whether no start has a value, so that the scale means nothing
    share: float  # of the pixels that hold their own value


class AnglePicture(NamedTuple):
    patch: Patch
    packed_pixels: PackedPixels
    t: float


@dataclass
class Readings:
    trust: Reading[Horizon] = field(default_factory=Reading)
    divergence: Reading[Parting] = field(default_factory=Reading)
    lyapunov: Reading[Spectrum] = field(default_factory=Reading)
    section: Reading[Orbits] = field(default_factory=Reading)
    own_orbit: Reading[Section] = field(default_factory=Reading)  # the lead's, timed as the run is
    map: Reading[MapPicture] = field(default_factory=Reading)
    angles: Reading[AnglePicture] = field(default_factory=Reading)


@dataclass
class InstrumentSettings:
    patch: Patch = field(default_factory=lambda: Patch((1, 1)))  # of the map; its panel sets the size
    energy: float = 0.0  # of the section
    lead_energy: float = float("nan")  # as of the latest edit
    cursor: Pair = (0.5, 0.5)  # the keyboard's, in shares of a chart's width and height
