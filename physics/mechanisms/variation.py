"""Members that differ in a parameter.

Each set of values is a variant. A member carries its variant's number in a row beside its state, so any
choice of columns keeps its parameters, and a mechanism with a `Variation` turns the numbers into values.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from physics.arrays import Array, Indices, coordinates, rates, with_variants
from physics.checks import real_numbers
from physics.errors import InvalidValue
from physics.mechanisms.description import Variation
from physics.mechanisms.mechanism import Mechanism
from physics.mechanisms.rate_bounds import NUDGE
from swinglab_language import tr

M = TypeVar("M", bound=Mechanism)

VARIANTS_PER_CHECK = 4096
MOST_SUSPECTS = 8  # of those, that are made in full


class ListedVariation:
    """A value of each parameter for every variant."""

    def __init__(self, listed: Mapping[str, Array]) -> None:
        self._listed = listed
        self.count = len(next(iter(listed.values())))
        ends = {int(find(values)) for values in listed.values() for find in (np.argmin, np.argmax)}
        self.extremes = sorted(ends)

    def values(self, variants: Indices) -> dict[str, Array]:
        return {name: values[variants] for name, values in self._listed.items()}


def varied(mechanism: M, rows: Array, vary: Mapping[str, ArrayLike]) -> tuple[M, Array]:
    """The mechanism and the rows for members with these values. A single column is repeated for each."""
    variation = ListedVariation(checked_lists(mechanism, vary))
    if rows.shape[1] not in (1, variation.count):
        reason = tr("must have a value for each of the {count:,} starts", count=rows.shape[1])
        raise InvalidValue("vary", tr("{count:,} values", count=variation.count), reason)
    mechanism = with_variation(_checked_variant(with_variation(mechanism, variation), 0), variation)
    check_variants(mechanism, np.arange(variation.count))
    return mechanism, with_variants(rows, np.arange(variation.count))


def checked_lists(mechanism: Mechanism, vary: object) -> dict[str, Array]:
    if not isinstance(vary, Mapping) or not vary:
        raise InvalidValue(
            "vary",
            vary,
            tr("must give parameters a value for each member, as in {example}", example='{"g": [1, 2]}'),
        )
    vary = {str(name): values for name, values in vary.items()}  # a name may be a SymPy symbol
    for name in vary:
        if name not in mechanism.values:
            raise InvalidValue(
                "vary", name, tr("the parameters are {names}", names=", ".join(mechanism.values))
            )
    listed = {name: real_numbers(f"vary[{name!r}]", values, [(None,)]) for name, values in vary.items()}
    lengths = {name: len(values) for name, values in listed.items()}
    if len(set(lengths.values())) > 1:
        raise InvalidValue("vary", lengths, tr("every parameter needs the same number of values"))
    return listed


def with_variation(mechanism: M, variation: Variation | None) -> M:
    """A copy, whose own values must be those of variant 0. Nothing is checked."""
    if mechanism.variation == variation:
        return mechanism
    kind = type(mechanism)
    other = object.__new__(kind)
    for name, value in vars(mechanism).items():
        if not isinstance(getattr(kind, name, None), cached_property):
            vars(other)[name] = value
    vars(other)["variation"] = variation
    return other


def check_variants(mechanism: Mechanism, numbers: Indices) -> None:
    """Raises InvalidValue, which names the member, if an extreme variant or one of these is invalid."""
    if mechanism.variation is None:
        return
    for number in mechanism.variation.extremes:
        _checked_variant(mechanism, number)
    for first in range(0, len(numbers), VARIANTS_PER_CHECK):
        for number in mechanism.suspect_variants(numbers[first : first + VARIANTS_PER_CHECK])[:MOST_SUSPECTS]:
            _checked_variant(mechanism, int(number))
    _ = mechanism.switches  # there can be too many


def _checked_variant(mechanism: M, number: int) -> M:
    assert mechanism.variation
    try:
        return mechanism.variant(number)
    except InvalidValue as fault:
        differing = mechanism.variation.values(np.array([number]))
        values = ", ".join(f"{name} = {values[0]:.6g}" for name, values in differing.items())
        cause = fault.reason if fault.key in differing else str(fault)
        reason = tr("member {number:,} has {values}, but {cause}", number=number, values=values, cause=cause)
        raise InvalidValue("vary", list(differing), reason) from None


def stiffest(mechanism: Mechanism, rows: Array, t: float) -> list[int]:
    """The columns whose accelerations change most with their own coordinate: as they stand, and hanging."""
    hanging = rows.copy()
    coordinates(hanging)[:] = mechanism.hanging[:, None]
    rates(hanging)[:] = 0.0
    return [_stiffest(mechanism, each, t) for each in (rows, hanging)]


def _stiffest(mechanism: Mechanism, rows: Array, t: float) -> int:
    accelerations = mechanism.accelerations(rows, t)
    stiffness = np.zeros(rows.shape[1])
    for j, scale in enumerate(mechanism.scales):
        nudged = rows.copy()
        nudged[j] += NUDGE * scale
        with np.errstate(all="ignore"):
            change = mechanism.accelerations(nudged, t)[j] - accelerations[j]
        stiffness = np.fmax(stiffness, np.abs(change) / scale)
    return int(stiffness.argmax())
