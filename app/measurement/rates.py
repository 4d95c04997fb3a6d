"""Columns of rates and of torques."""

import numpy as np

from app.measurement.angles import unit_error
from app.measurement.conventions import RADIANS, Convention
from app.measurement.headings import ColumnHeading
from app.measurement.remarks import Remarks
from physics.arrays import Array
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import tr

AGREEMENT = 0.25  # how far the rates may be from the slopes of the coordinates, as a share


def own_rates(
    t: Array,
    q: Array,
    values: Array,
    headings: list[ColumnHeading],
    mechanism: Mechanism,
    convention: Convention,
    remarks: Remarks,
) -> Array | None:
    """The rates that go with the coordinates `q`. None if they do not agree with them."""
    is_angle = np.array([each.is_angle for each in mechanism.coordinates])
    stated = [
        each.size_in("rad/s" if angle else "m/s") for each, angle in zip(headings, is_angle, strict=True)
    ]
    own = Convention.of(mechanism)
    # With no unit in its heading, a rate may be in another unit than its angle.
    for size in (RADIANS[convention.unit], *RADIANS.values()):
        sizes = [each or (size if angle else 1.0) for each, angle in zip(stated, is_angle, strict=True)]
        v: Array = values * np.array(sizes)
        if convention.relative != own.relative:
            turning = v[:, is_angle]
            v[:, is_angle] = np.diff(turning, prepend=0.0) if own.relative else np.cumsum(turning, axis=1)
        if _agree(t, q, v):
            return v
    remarks.warnings.append(
        tr("The rates do not agree with the changes of the coordinates, so they are not used.")
    )
    return None


def torque_size(heading: ColumnHeading, is_angle: bool) -> float:
    wanted = "N*m" if is_angle else "N"
    size = heading.size_in(wanted)
    if size is None and heading.unit:
        raise unit_error(heading, wanted.replace("*", "·"))
    return size or 1.0


def _agree(t: Array, q: Array, v: Array) -> bool:
    """Whether the changes that the rates give are in proportion 1 to the real ones."""
    changes = np.diff(q, axis=0)
    expected = np.diff(t)[:, None] * (v[1:] + v[:-1]) / 2
    expected[np.isnan(changes) | (np.diff(t) > 3 * np.median(np.diff(t)))[:, None]] = np.nan
    squares = np.nansum(expected**2, axis=0)
    return bool((np.abs(np.nansum(changes * expected, axis=0) - squares) <= AGREEMENT * squares).all())
