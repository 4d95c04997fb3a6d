"""From the fitted motion to valid parameters, and to those which follow from the ones that are known."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from physics.arrays import Array
from physics.errors import InvalidValue
from physics.fitting.descent import Function, costs_of, descended, slopes_of
from physics.fitting.first_guess import rescaled
from physics.fitting.result import Estimate
from physics.fitting.samples import Flags
from physics.fitting.signature import Signature, row_space
from physics.mechanisms.linkage import Linkage

RULER = 0.01  # the share by which a measured value may be wrong, without contradicting the data
CONTRADICTION = 16.0  # the rise in chi squared: four standard errors
OTHER_STARTS = 3  # in search of a second solution


class Match(NamedTuple):
    """Valid values and offsets, and their chi squared from the fitted ones."""

    shared: Array
    cost: float


@dataclass(frozen=True)
class Deduction:
    shared: Array
    held: tuple[str, ...]  # the known ones, and g unless it follows
    parameters: dict[str, Estimate] = field(default_factory=dict)
    to_measure: tuple[str, ...] = ()
    is_adjusted: bool = False  # whether the known values had to give way a little


class Matcher:
    """Finds values with the signature of the fitted ones, `best`, to within their uncertainty."""

    def __init__(self, signature: Signature, best: Array, scatter: Array, starts: Sequence[Array]) -> None:
        self._signature = signature
        self._family = signature.family
        self._count = len(self._family.names)
        self._best = best
        self._starts = list(starts)
        self._target = self._outcome(best[None])[0]
        lengths = np.linalg.norm(scatter / (self._sizes(best, ()) + 1e-100)[:, None], axis=0)
        changes = slopes_of(self._outcome, best, (scatter / lengths).T)
        self._whitening = np.linalg.pinv(changes) / lengths[:, None]
        self.vagueness = float(
            np.linalg.norm((changes * lengths)[: self._target.size - len(best) + self._count])
        )

    def deviations(self, table: Array) -> Array:
        """From the fit, in standard errors along each column of the scatter."""
        return np.asarray((self._outcome(table) - self._target) @ self._whitening.T)

    def valid(self) -> Generator[None, None, Match]:
        """With the scene's gravity, and as like the guess in shape as the data allows."""
        held = self._with_gravity((), self._best)
        first = yield from self._matched(self._starts, held)
        mechanism = self._family.mechanism
        if not isinstance(mechanism, Linkage):
            second = yield from self._matched([self._weighed(first.shared, self._family.names)], held)
            return second if second.cost < first.cost + 1 else first
        values, guess = first.shared[: self._count], self._family.guess
        mass, length = (self._family.names.index(name) for name in (f"m{mechanism.size}", "lg1"))
        if mechanism.size > 1 and guess[self._family.names.index("l1")]:
            length = self._family.names.index("l1")
        has_scale = self._signature.states.torque is not None
        size = values[length] / guess[length] if values[length] and guess[length] else 1.0
        weight = values[mass] / guess[mass] if has_scale else min(size, 1.0)
        like_guess = rescaled(self._family, guess, weight, size)
        self._starts = [np.concatenate([like_guess, first.shared[self._count :]]), first.shared]
        second = yield from self._matched(self._starts[:1], held)
        return second if second.cost < first.cost + 1 else first

    def deduced(
        self, known: tuple[str, ...], valid: Match, random: np.random.Generator
    ) -> Generator[None, None, Deduction | None]:
        """None if the known values contradict the data."""
        held = self._with_gravity(known, valid.shared)
        if not known:
            return self._deduction(valid.shared, [], held, self.deviations, held)
        scattered = valid.shared * np.exp(0.7 * random.normal(size=(OTHER_STARTS, len(valid.shared))))
        starts = [self._weighed(each, known) for each in (*self._starts, valid.shared)]
        match = yield from self._matched(starts, held, valid.cost + 0.1)
        if match.cost < valid.cost + CONTRADICTION:
            others = []
            for start in scattered:
                other = yield from self._matched([self._weighed(start, known)], held)
                others += [other.shared] if other.cost < match.cost + 1 else []
            return self._deduction(match.shared, others, held, self.deviations, held)
        guess = self._family.guess
        loose = [k for k, name in enumerate(self._family.names) if name in known and guess[k]]
        exact = tuple(name for name in held if self._family.names.index(name) not in loose)

        def with_known(table: Array) -> Array:
            return np.hstack([self.deviations(table), (table[:, loose] / guess[loose] - 1) / RULER])

        shared, cost = yield from self._descended(self._differences, match.shared, exact)
        shared, cost = yield from self._descended(with_known, shared, exact)
        if cost > valid.cost + CONTRADICTION or not self._is_valid(shared):
            return None
        return self._deduction(shared, [], exact, with_known, held)

    def scatter_at(self, shared: Array, held: Sequence[str]) -> Array:
        """The fit's scatter about these values. It spares those that are held, or near 0."""
        sizes = self._sizes(shared, ())
        weights = np.clip(np.abs(shared), 1e-3 * sizes, sizes)
        weights[self._count :] = sizes[self._count :]
        is_held = np.zeros(len(shared), bool)
        is_held[: self._count] = np.isin(self._family.names, held)
        weights[is_held] *= 1e-3
        # A small friction must change by much of itself. To spare it would swing all the masses instead.
        errors = np.linalg.norm(self._response(self.deviations, shared, sizes, weights), axis=1)
        weights = np.minimum(weights + 100 * errors * ~is_held, sizes)
        return self._response(self.deviations, shared, sizes, weights)

    def _outcome(self, table: Array) -> Array:
        return np.hstack(
            [np.nan_to_num(self._signature(table[:, : self._count]), nan=1e6), table[:, self._count :]]
        )

    def _differences(self, table: Array) -> Array:
        return np.asarray(self._outcome(table) - self._target)

    def _sizes(self, shared: Array, held: Sequence[str]) -> Array:
        sizes = self._signature.sizes(shared[: self._count]) * ~np.isin(self._family.names, held)
        return np.concatenate([sizes, self._signature.offsets.sum(axis=0)])

    def _with_gravity(self, known: tuple[str, ...], shared: Array) -> tuple[str, ...]:
        """g is taken from the scene, unless it follows from the known values."""
        if "g" in known or "g" not in self._family.names:
            return known
        slopes = self._usual_slopes(shared, known) * ~np.isin(self._family.names, known)
        return (*known, "g") if self._signature.can_hold("g", slopes) else known

    def _weighed(self, shared: Array, known: Sequence[str]) -> Array:
        """With all masses scaled to suit the known ones."""
        family = self._family
        values = shared[: self._count]
        masses = [k for k, each in enumerate(family.parameters) if each.name in known and each.unit == "kg"]
        ratios = [family.guess[k] / values[k] for k in masses if values[k] * family.guess[k] > 0]
        weighed = rescaled(family, values, float(np.median(ratios)) if ratios else 1.0, 1.0)
        return np.concatenate([weighed, self._best[self._count :]])

    def _descended(
        self, function: Function, start: Array, held: Sequence[str], enough: float = 1e-3
    ) -> Generator[None, None, tuple[Array, float]]:
        offsets = np.ones(len(start) - self._count, bool)
        is_positive = np.concatenate([self._family.is_positive, ~offsets])
        is_signed = np.concatenate([self._family.is_signed, offsets])
        return descended(
            function, start, lambda x: self._sizes(x, held), is_positive, is_signed, 1e-3, enough
        )

    def _matched(
        self, starts: Sequence[Array], held: Sequence[str], enough: float = 0.1
    ) -> Generator[None, None, Match]:
        """From the first start that leads to a match, or else the nearest."""
        best = Match(self._starts[0], np.inf)
        is_held = np.isin(self._family.names, held)
        for start in starts:
            values = np.where(is_held, self._family.guess, start[: self._count])
            shared = np.concatenate([values, self._best[self._count :]])
            # Standard errors make a narrow valley, which is hard to follow from afar.
            shared, _ = yield from self._descended(self._differences, shared, held, 1e-16)
            shared, cost = yield from self._descended(self.deviations, shared, held)
            if cost < best.cost and self._is_valid(shared):
                best = Match(shared, cost)
            if best.cost < enough:
                break
        return best

    def _is_valid(self, shared: Array) -> bool:
        try:
            self._family.mechanism_with(shared[: self._count])
        except InvalidValue:
            return False
        return bool(np.isfinite(costs_of(self.deviations, shared[None])[0]))

    def _response(self, function: Function, shared: Array, sizes: Array, weights: Array) -> Array:
        """The least change of the values, in `weights`, for a unit change of each result."""
        slopes = self._signature.slopes(shared[: self._count])[0] * (sizes[: self._count] > 0)
        rank = len(row_space(slopes)) + int(sizes[self._count :].sum())
        slopes = slopes_of(function, shared, np.diag(sizes)) * weights / (sizes + 1e-100)
        left, singular, right = np.linalg.svd(slopes, full_matrices=False)
        kept = (np.arange(len(singular)) < rank + len(slopes) - len(self._whitening)) & (
            singular > 1e-12 * singular[0]
        )
        return np.asarray(weights[:, None] * (right[kept].T / singular[kept]) @ left[:, kept].T)

    def _deduction(
        self,
        shared: Array,
        others: list[Array],
        exact: tuple[str, ...],
        function: Function,
        held: tuple[str, ...],
    ) -> Deduction:
        names = self._family.names
        sizes = self._sizes(shared, exact)
        response = self._response(function, shared, sizes, sizes)
        errors = np.linalg.norm(response, axis=1)
        # A value at its bound of 0 is reported where the data puts it, so that its error is honest.
        values = shared - response @ function(shared[None])[0]
        slopes = self._usual_slopes(shared, held)
        parameters = {}
        for k in np.flatnonzero(self._follows(slopes, held) & ~np.isin(names, held)):
            is_vague = self._family.is_positive[k] and errors[k] > 0.3 * abs(values[k])
            is_unique = all(abs(other[k] - shared[k]) <= 3 * errors[k] + 1e-4 * sizes[k] for other in others)
            if is_unique and not is_vague:
                parameters[names[k]] = Estimate(float(values[k]), float(errors[k]))
        return Deduction(shared, held, parameters, self._to_measure(slopes, held), exact != held)

    def _usual_slopes(self, shared: Array, held: Sequence[str]) -> Array:
        """Clear of 0. A friction that happens to be 0 would seem to be determined, whatever the masses."""
        values = shared[: self._count]
        least = 0.05 * self._signature.sizes(values)
        is_small = (np.abs(values) < least) & ~np.isin(self._family.names, held)
        return self._signature.slopes(np.where(is_small, least, values))[0]

    def _follows(self, slopes: Array, held: Sequence[str]) -> Flags:
        is_held = np.isin(self._family.names, held)
        return np.asarray(is_held | ((row_space(slopes * ~is_held) ** 2).sum(axis=0) > 1 - 1e-8))

    def _to_measure(self, slopes: Array, held: tuple[str, ...]) -> tuple[str, ...]:
        """Masses first, then lengths, since those are the easiest to measure."""
        parameters = self._family.parameters
        easiest = sorted(
            parameters, key=lambda each: (each.unit != "kg", each.unit != "m", each.name[:2] == "lg")
        )
        measured: tuple[str, ...] = ()
        for each in easiest:
            if not self._follows(slopes, held + measured)[parameters.index(each)]:
                measured += (each.name,)
        return measured
