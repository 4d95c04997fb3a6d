"""What a fit finds."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from physics.arrays import Array
from physics.fitting.measurement import Measurement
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


class FitProgress(NamedTuple):
    share: float
    words: str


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
    rms_deg: float
    noise_deg: float
    slips: int  # samples that were set aside
    knocks: int  # windows that were set aside
    warnings: tuple[str, ...]  # reasons not to trust it
    notes: tuple[str, ...]
    free: tuple[str, ...] = field(repr=False)  # the parameters that were adjusted
    scatter: Array = field(repr=False)  # S S^T is the covariance of those, and then of `offset`

    @property
    def fits(self) -> bool:
        return not self.warnings

    def as_dict(self) -> dict[str, Any]:
        """As lists and floats, ready for JSON."""
        tables = {"combinations": self.combinations, "parameters": self.parameters, "offsets": self.offsets}
        return {
            "fits": self.fits,
            "rms_deg": self.rms_deg,
            "noise_deg": self.noise_deg,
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
