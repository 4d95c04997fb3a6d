"""Checking what a caller gives to a fit."""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from physics.arrays import Array
from physics.checks import real_numbers
from physics.errors import InvalidValue
from physics.fitting.measurement import Measurement
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import tr

WRAP = 5.0  # a larger change of an angle from one sample to the next is a whole turn, less the motion


def checked_measurement(
    mechanism: Mechanism, t: ArrayLike, q: ArrayLike, v: ArrayLike | None, torque: ArrayLike | None,
    tilt: bool, offsets: bool,
) -> Measurement:  # fmt: skip
    times = real_numbers("t", t, [(None,)])
    if (np.diff(times) <= 0).any():
        k = int(np.argmax(np.diff(times) <= 0))
        raise InvalidValue("t", times[k : k + 2].tolist(), tr("each time must be later than the one before"))
    shape = len(times), mechanism.size
    positions = _with_gaps("q", q, shape)
    for column, coordinate in zip(positions.T, mechanism.coordinates, strict=True):
        given = np.isfinite(column)
        if coordinate.is_angle:
            column[given] = np.unwrap(column[given], WRAP)
    rates = None if v is None else _with_gaps("v", v, shape)
    torques = None if torque is None else _with_gaps("torque", torque, shape)
    return Measurement(times, positions, rates, torques, tilt, offsets)


def checked_known(mechanism: Mechanism, known: Iterable[str]) -> tuple[str, ...]:
    if isinstance(known, Mapping) or not isinstance(known, Iterable):
        reason = tr('must list names, such as ["m2", "l1"]. Their values are those of the mechanism')
        raise InvalidValue("known", known, reason)
    names = (known,) if isinstance(known, str) else tuple(dict.fromkeys(map(str, known)))
    for name in names:
        if name not in mechanism.values:
            reason = tr("the parameters are {names}", names=", ".join(mechanism.values))
            raise InvalidValue("known", name, reason)
    return names


def checked_span(span: tuple[float, float] | None) -> tuple[float, float] | None:
    if span is None:
        return None
    try:
        start, end = map(float, span)
    except (TypeError, ValueError):
        start = end = np.nan
    if not start < end:
        raise InvalidValue("leave_out", span, tr("must be two times, the earlier one first"))
    return start, end


def _with_gaps(key: str, given: ArrayLike, shape: tuple[int, int]) -> Array:
    """NaN marks a gap."""
    try:
        gaps = np.isnan(np.asarray(given, np.float64))
    except (TypeError, ValueError):
        raise InvalidValue(key, given, tr("must be an array of real numbers")) from None
    shapes = [shape, shape[:1]] if shape[1] == 1 else [shape]
    numbers = real_numbers(key, np.where(gaps, 0.0, np.asarray(given, np.float64)), shapes)
    return np.where(gaps, np.nan, numbers).reshape(shape)
