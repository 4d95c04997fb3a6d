"""Checking the arrays that callers give."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from physics.arrays import Array
from physics.capacity import FLOAT_BYTES, check_fits
from physics.errors import InvalidValue
from swinglab_language import alternatives, tr


def real_numbers(key: str, given: ArrayLike, shapes: Sequence[tuple[int | None, ...]]) -> Array:
    """Finite floats in one of the shapes, where None stands for any length above 0."""
    if isinstance(given, np.ndarray):  # a broadcast view can be far larger than the memory behind it
        amount = tr("{count:,} numbers", count=given.size)
        check_fits(FLOAT_BYTES * given.size, key, amount, tr("give fewer of them"))
    try:
        if np.asarray(given).dtype.kind in "bcSU":
            raise TypeError
        array = np.array(given, np.float64)
    except (TypeError, ValueError, OverflowError):
        raise InvalidValue(key, given, tr("must be an array of real numbers")) from None
    if not any(_fits(array.shape, shape) for shape in shapes):
        wanted = alternatives(str(shape).replace("None", "n") for shape in shapes)  # not translated
        reason = tr("has shape {shape}, not {wanted}", shape=array.shape, wanted=wanted)
        raise InvalidValue(key, given if array.size < 10 else "...", reason)
    if not np.isfinite(array).all():
        raise InvalidValue(key, float(array[~np.isfinite(array)][0]), tr("must be finite"))
    return array


def _fits(shape: tuple[int, ...], wanted: tuple[int | None, ...]) -> bool:
    return len(shape) == len(wanted) and all(
        a == b or (b is None and a > 0) for a, b in zip(shape, wanted, strict=True)
    )


def store_numbers(record: object, shapes: Sequence[tuple[int | None, ...]], *keys: str) -> None:
    """Check fields of a frozen dataclass, and keep each as a float or a tuple, so that it can be hashed."""
    for key in keys:
        array = real_numbers(key, getattr(record, key), shapes)
        object.__setattr__(record, key, tuple(array.tolist()) if array.ndim else float(array))
