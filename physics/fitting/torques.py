"""Recorded motor torques, between their samples."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from physics.arrays import Array
from physics.fitting.measurement import Measurement


class RecordedTorques(NamedTuple):
    impulse: Callable[[Array], Array]  # their integral over time

    def means(self, times: Array) -> Array:
        """From each time to the next, along the last axis of `times`. The joints are a further axis."""
        return np.diff(self.impulse(times), axis=-2) / np.diff(times)[..., None]


def torques_of(measurement: Measurement) -> Array | None:
    """None if no motor acts. A joint whose torque is never given has no motor."""
    torque = measurement.torque
    if torque is None or not np.nan_to_num(torque).any():
        return None
    return np.where(np.isnan(torque).all(axis=0), 0.0, torque)


def recorded_torques(measurement: Measurement, held: bool) -> RecordedTorques | None:
    """Each is `held` until the next sample, as a digital controller does, or else they change smoothly."""
    torque = torques_of(measurement)
    if torque is None:
        return None
    from scipy.interpolate import CubicSpline, PPoly

    given = np.isfinite(torque).all(axis=1)
    t, torque = measurement.t[given], torque[given]
    if len(t) < 2:
        return None
    curve = PPoly(torque[None, :-1], t) if held else CubicSpline(t, torque)
    return RecordedTorques(curve.antiderivative())
