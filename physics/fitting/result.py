"""What a fit finds."""

from dataclasses import dataclass, field
from math import degrees, isnan, nan, sqrt
from typing import Any, NamedTuple

from physics.arrays import Array
from physics.fitting.measurement import Measurement
from physics.fitting.samples import MotionScales
from physics.mechanisms.mechanism import Mechanism


class Estimate(NamedTuple):
    value: float
    error: float  # one standard error


class State(NamedTuple):
    """An estimated state, in the model's coordinates."""

    t: float
    q: Array
    v: Array
    covariance: Array  # of q and v, if the parameters were exact
    slopes: Array  # of q and v, along each column of the fit's `scatter`


class Window(NamedTuple):
    """A part of the record that the model follows from one start."""

    start: State
    end: float


class Stepping(NamedTuple):
    """What the fit settled on, so that further states are estimated in the same way."""

    step: float
    held: bool  # whether each recorded torque is held until the next sample
    motion: MotionScales
    sigma: Array  # each coordinate's usual residual, enlarged for their correlation


class FitProgress(NamedTuple):
    share: float
    words: str  # in English, for `tr`


@dataclass(frozen=True, eq=False)
class Fit:
    """In SI units and radians. Only `combinations` and `parameters` hold results.

    `mechanism` reproduces the motion, but its `undetermined` values are one choice among many that do.
    """

    mechanism: Mechanism
    measurement: Measurement = field(repr=False)
    combinations: dict[str, Estimate]
    units: dict[str, str] = field(repr=False)  # of the combinations and the parameters
    parameters: dict[str, Estimate]  # those that follow from the data and the known ones
    known: tuple[str, ...]
    undetermined: tuple[str, ...]
    to_measure: tuple[str, ...]  # once these are known too, all the others follow
    offsets: dict[str, Estimate]  # the tilt, or the zero of each angle
    offset: Array = field(repr=False)  # the measured q less the model's
    windows: tuple[Window, ...] = field(repr=False)
    window: float  # their usual length
    span: tuple[float, float]  # the first and the last time that was used
    residuals: Array = field(repr=False)  # measured less fitted, and NaN where a sample was not used
    rms: Array = field(repr=False)  # of each coordinate's residuals
    noise: Array = field(repr=False)
    slips: int  # samples that were set aside
    knocks: int  # windows that were set aside
    warnings: tuple[str, ...]  # reasons not to trust it. Like the notes, they are in English, for `tr`
    notes: tuple[str, ...]
    free: tuple[str, ...] = field(repr=False)  # the parameters that were adjusted
    scatter: Array = field(repr=False)  # S S^T is the covariance of those, and then of `offset`
    variation: Array = field(repr=False)  # between parts of the record, in columns of `scatter`
    stepping: Stepping = field(repr=False)

    @property
    def fits(self) -> bool:
        return not self.warnings

    @property
    def rms_deg(self) -> float:
        """Over all the angles, or NaN if there are none."""
        return self._in_degrees(self.rms)

    @property
    def noise_deg(self) -> float:
        return self._in_degrees(self.noise)

    def _in_degrees(self, sizes: Array) -> float:
        angles = sizes[[each.is_angle for each in self.mechanism.coordinates]]
        return degrees(sqrt((angles**2).mean())) if len(angles) else nan

    def as_dict(self) -> dict[str, Any]:
        """As lists and floats, ready for JSON."""
        tables = {"combinations": self.combinations, "parameters": self.parameters, "offsets": self.offsets}
        return {
            "fits": self.fits,
            "rms_deg": None if isnan(self.rms_deg) else self.rms_deg,
            "noise_deg": None if isnan(self.noise_deg) else self.noise_deg,
            "rms": self.rms.tolist(),
            **{key: {name: each._asdict() for name, each in table.items()} for key, table in tables.items()},
            "known": list(self.known),
            "undetermined": list(self.undetermined),
            "to_measure": list(self.to_measure),
            "window": self.window,
            "span": list(self.span),
            "slips": self.slips,
            "knocks": self.knocks,
            "warnings": list(self.warnings),
            "notes": list(self.notes),
        }
