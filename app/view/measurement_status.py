"""What the window is doing with a measurement. It is not part of the world, so it is not replayed."""

from typing import NamedTuple

TAB_GROUP = "measurement"


class MeasurementStatus(NamedTuple):
    name: str = ""  # of the file, while one is open
    reading: bool = False
    refusal: str = ""  # why it could not be read
    progress: float | None = None  # from 0 to 1, while it is being fitted
    activity: str = ""  # what the fit is doing
    failure: str = ""  # why it could not be fitted
    outdated: bool = False  # whether the known values have changed since the fit
