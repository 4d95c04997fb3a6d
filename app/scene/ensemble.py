"""The [ensemble] table: how the copies differ from the lead, in their start or in parameters."""

from dataclasses import dataclass, fields
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from app.scene.custom import warn_of_members_jumps
from app.scene.errors import SceneError, Warn, ignore
from app.scene.limits import MOST_MEMBERS
from app.scene.readers import bounded, common_unit, entries, one_of, several, some_of, whole
from app.scene.start import variables
from app.scene.table import Table
from app.scene.text.names import matching
from physics.arrays import Array, Indices, even_sample, state_of, with_variants
from physics.errors import InvalidValue
from physics.integrate.solver import sample_of
from physics.mechanisms.joint_limits import move_within_limits
from physics.mechanisms.mechanism import Mechanism
from physics.mechanisms.variation import check_variants, with_variation
from swinglab_language import tr

SHAPES = ("line", "cloud")
DEFAULT_STEP = 1e-8
MOST_CHECKED = 16_384  # members whose parameters are checked, beside the extreme ones


@dataclass(frozen=True)
class Ensemble:
    """One of `offsets`, `spread` and `step` spaces the members, and the others are then empty."""

    count: int = 1  # the lead included
    step: float | None = DEFAULT_STEP
    spread: float | None = None  # from the first member to the last; a cloud's width
    vary: tuple[str, ...] = ()  # variables and parameters; empty for every coordinate
    shape: str = "line"
    seed: int = 0
    offsets: tuple[float, ...] = ()  # of each copy

    def __post_init__(self) -> None:
        if self.offsets:
            object.__setattr__(self, "count", len(self.offsets) + 1)
            object.__setattr__(self, "spread", None)
        if self.offsets or self.spread is not None:
            object.__setattr__(self, "step", None)
        elif self.step is None:
            object.__setattr__(self, "step", DEFAULT_STEP)

    @property
    def gap(self) -> float:
        """The distance between neighbours; for listed offsets, between the closest two."""
        if self.offsets:
            return float(min(np.diff(np.unique([0.0, *self.offsets])), default=0.0))
        if self.step is not None:
            return self.step
        return (self.spread or 0.0) / max(1, self.count - 1)

    @property
    def as_saved(self) -> "Ensemble":
        """What a scene file holds of it."""
        return self

    def displacements(self, mechanism: Mechanism, members: ArrayLike) -> Array:
        """What is added to the lead's q and v rows for these members: shape (2 n, members)."""
        members = np.asarray(members, np.int64)
        names = list(variables(mechanism))
        moved = np.zeros((len(names), len(members)))
        for row, name in enumerate(names):
            if name in (self.vary or names[: mechanism.size]):
                moved[row] = self.distances(row, members)
        return moved

    def distances(self, row: int, members: NDArray[np.int64]) -> Array:
        """From the lead, in one of the `varied_units`. In a cloud each has random numbers of its own."""
        if self.offsets:
            distances = np.array([0.0, *self.offsets])[members]
        elif self.shape == "line":
            distances = members * self.gap
        else:
            distances = (_uniform(self.seed, row, members) - 0.5) * (self.gap * (self.count - 1))
        distances[members == 0] = 0.0
        return distances

    def parameters(self, mechanism: Mechanism) -> list[str]:
        """Those that are named in `vary`."""
        return [name for name in self.vary if name in mechanism.values and name not in variables(mechanism)]

    def applied_to(self, mechanism: Mechanism) -> Mechanism:
        """With the variation that these members have, or with none."""
        names = self.parameters(mechanism) if self.count > 1 else []
        rows = list(varied_units(mechanism)) if names else []
        varied = tuple(VariedParameter(name, mechanism.values[name], rows.index(name)) for name in names)
        return with_variation(mechanism, EnsembleVariation(self, varied) if varied else None)

    def spawned(self, mechanism: Mechanism, lead: Array, members: Indices) -> Array:
        """The rows of these members, around a lead that has no variant."""
        rows = with_variants(lead, members) if mechanism.variation else np.repeat(lead, len(members), axis=1)
        state_of(rows)[:] += self.displacements(mechanism, members)
        move_within_limits(mechanism, rows)
        return rows

    def sample(self, mechanism: Mechanism) -> Indices:
        """The members that set the automatic step."""
        sample = sample_of(self.count)
        return np.union1d(sample, mechanism.variation.extremes) if mechanism.variation else sample


class VariedParameter(NamedTuple):
    name: str
    value: float  # the lead's
    row: int  # its place among the `varied_units`


@dataclass(frozen=True)
class EnsembleVariation:
    """Member k has variant k. It holds no array, since a run keeps a scene for every edit."""

    ensemble: Ensemble
    varied: tuple[VariedParameter, ...]

    @property
    def count(self) -> int:
        return self.ensemble.count

    @property
    def extremes(self) -> list[int]:
        return sorted({member for each in self.varied for member in _ends(self.ensemble, each.row)})

    def values(self, variants: Indices) -> dict[str, Array]:
        return {name: value + self.ensemble.distances(row, variants) for name, value, row in self.varied}


@lru_cache(maxsize=64)
def _ends(ensemble: Ensemble, row: int) -> tuple[int, int]:
    """The members with the least and the greatest distance, in either order."""
    if ensemble.shape == "line" and not ensemble.offsets:
        return 0, ensemble.count - 1
    distances = ensemble.distances(row, np.arange(ensemble.count))
    return int(distances.argmin()), int(distances.argmax())


def varied_units(mechanism: Mechanism) -> dict[str, str]:
    """The unit of everything that `vary` can name: the variables, then the parameters."""
    units = variables(mechanism)
    return units | {each.name: each.unit for each in mechanism.parameters if not matching(each.name, units)}


def read_ensemble(given: object, mechanism: Mechanism, warn: Warn) -> Ensemble:
    table = Table("ensemble", given, [each.name for each in fields(Ensemble)])
    units = varied_units(mechanism)
    vary = table.read("vary", some_of(units), ())
    if vary:
        _warn_of_hidden_parameters(entries(table.given["vary"]), mechanism, warn)
    if "vary" in table and not vary:
        raise table.refusal("vary", tr("name at least one of {names}", names=", ".join(units)))
    varied = vary or list(units)[: mechanism.size]
    distance = bounded(common_unit(units[name] for name in varied))

    spacings = [key for key in ("step", "spread", "offsets") if key in table]
    if len(spacings) > 1:
        raise table.refusal(spacings[1], tr("{key} is given too; keep one of them", key=spacings[0]))
    count = table.read("count", whole(1, MOST_MEMBERS), 1)
    ensemble = Ensemble(
        count=count,
        step=table.read("step", distance, None),
        spread=table.read("spread", distance, None),
        vary=vary,
        shape=table.read("shape", one_of(SHAPES), "line"),
        seed=table.read("seed", whole(0, 2**53 - 1), 0),
        offsets=table.read("offsets", several(distance), ()),
    )
    if "count" in table and count != ensemble.count:
        raise table.refusal(
            "count",
            tr("the lead and the offsets make {count} members; leave count out", count=ensemble.count),
        )
    if ensemble.offsets and ensemble.shape != "line":
        raise table.refusal("shape", tr("offsets already place every copy; leave one of the two out"))
    if ensemble.parameters(mechanism):
        try:
            check_variants(ensemble.applied_to(mechanism), even_sample(ensemble.count, MOST_CHECKED))
        except InvalidValue as error:
            raise table.refusal("vary", error.reason) from None
        if warn is not ignore:
            warn_of_members_jumps(ensemble.applied_to(mechanism), warn)
    return ensemble


def _warn_of_hidden_parameters(names: list[object], mechanism: Mechanism, warn: Warn) -> None:
    for name in map(str, names):
        if name in mechanism.values and (variable := matching(name, variables(mechanism))):
            reason = tr(
                "means the start's {variable}; to vary the parameter {name}, give it another name",
                variable=variable,
                name=name,
            )
            warn(SceneError("ensemble.vary", reason, name))


def _uniform(seed: int, row: int, members: NDArray[np.int64]) -> Array:
    """Numbers in [0, 1) that depend on these three alone, whatever NumPy's own generators do."""
    stream = _splitmix64(_splitmix64(np.zeros(1, np.uint64), np.array([seed])), np.array([row]))
    return (_splitmix64(stream, members) >> np.uint64(11)) * 2.0**-53


def _splitmix64(state: NDArray[np.uint64], indices: NDArray[np.int64]) -> NDArray[np.uint64]:
    """The outputs, at these indices, of Steele, Lea and Flood's generator started from `state`."""
    bits = state + (indices.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits ^= bits >> np.uint64(shift)
        bits *= np.uint64(factor)
    return bits ^ (bits >> np.uint64(31))
