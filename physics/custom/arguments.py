"""Checking and writing those arguments of a custom system that leave its equations alone."""

from collections.abc import Sequence
from math import pi
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from physics.arrays import Array
from physics.checks import real_numbers
from physics.custom.definition import MOST_COORDINATES, MOST_PARAMETERS, name_table
from physics.errors import InvalidValue
from physics.mechanisms.description import LARGEST, SMALLEST
from swinglab_language import tr


def usual_range(value: float, unit: str) -> tuple[float, float]:
    """Around the value, and clear of 0, where a mass or a length would vanish."""
    if unit == "rad":
        return min(-pi, value), max(pi, value)
    low, high = sorted(float(f"{np.clip(value * factor, -LARGEST, LARGEST):.2g}") for factor in (0.1, 5))
    return (low, high) if value else (0.0, 1.0)


def checked_units(given: object, coordinates: Sequence[str], parameters: Sequence[str]) -> dict[str, Any]:
    units = name_table("units", given, MOST_COORDINATES + MOST_PARAMETERS)
    for name, unit in units.items():
        if name not in (*coordinates, *parameters):
            raise InvalidValue(
                f"units.{name}", unit, tr("{name} is neither a coordinate nor a parameter", name=name)
            )
        if name in coordinates and unit not in ("rad", "m"):
            raise InvalidValue(f"units.{name}", unit, tr('a coordinate is in "rad" or "m"'))
        if not (isinstance(unit, str) and unit.isprintable() and len(unit) <= 20):
            raise InvalidValue(f"units.{name}", unit, tr('must be a unit, such as "N/m"'))
    return units


def checked_ranges(
    given: object, parameters: Sequence[str], axes: Sequence[str]
) -> dict[str, tuple[float, float]]:
    ranges = {}
    for name, span in name_table("ranges", given, MOST_PARAMETERS + 1 + len(axes), also=axes).items():
        if name not in (*parameters, *axes):
            if axes:
                reason = tr(
                    "{name} is not a parameter, nor one of the axes {axes}", name=name, axes=", ".join(axes)
                )
            else:
                reason = tr("{name} is not a parameter", name=name)
            raise InvalidValue(f"ranges.{name}", span, reason)
        low, high = real_numbers(f"ranges.{name}", span, [(2,)]).tolist()
        if low >= high or (name in axes and high - low < SMALLEST):
            raise InvalidValue(f"ranges.{name}", span, tr("must go from a lower value to a higher"))
        ranges[name] = low, high
    return ranges


def checked_home(given: ArrayLike, size: int) -> Array:
    home = real_numbers("home", given, [(size,), (2, size)])
    return home if home.ndim == 2 else np.array([home, np.zeros(size)])


def with_lists(value: Any) -> Any:
    """The same value, with every tuple in it made a list."""
    if isinstance(value, dict):
        return {key: with_lists(each) for key, each in value.items()}
    return [with_lists(each) for each in value] if isinstance(value, list | tuple) else value
