"""The [ensemble] table: how the copies start, relative to the lead."""

from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import ArrayLike, NDArray

from app.scene.limits import MOST_MEMBERS
from app.scene.readers import bounded, common_unit, one_of, several, some_of, whole
from app.scene.start import variables
from app.scene.table import Table
from physics.arrays import Array
from physics.mechanisms.mechanism import Mechanism

SHAPES = ("line", "cloud")
DEFAULT_STEP = 1e-8


@dataclass(frozen=True)
class Ensemble:
    """One of `offsets`, `spread` and `step` spaces the members, and the others are then empty."""

    count: int = 1  # the lead included
    step: float | None = DEFAULT_STEP
    spread: float | None = None  # from the first member to the last; a cloud's width
    vary: tuple[str, ...] = ()  # empty for every coordinate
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

    def displacements(self, mechanism: Mechanism, members: ArrayLike) -> Array:
        """What is added to the lead's q and v rows for these members: shape (2 n, members)."""
        members = np.asarray(members, np.int64)
        names = list(variables(mechanism))
        rows = [names.index(name) for name in self.vary] or list(range(mechanism.size))
        moved = np.zeros((len(names), len(members)))
        if self.offsets:
            moved[rows] = np.array([0.0, *self.offsets])[members]
        elif self.shape == "line":
            moved[rows] = members * self.gap
        else:
            for row in rows:
                moved[row] = (_uniform(self.seed, row, members) - 0.5) * (self.gap * (self.count - 1))
        moved[:, members == 0] = 0.0
        return moved


def read_ensemble(given: object, mechanism: Mechanism) -> Ensemble:
    table = Table("ensemble", given, [each.name for each in fields(Ensemble)])
    units = variables(mechanism)
    vary = table.read("vary", some_of(units), ())
    if "vary" in table and not vary:
        raise table.refusal("vary", f"name at least one of {', '.join(units)}")
    varied = vary or list(units)[: mechanism.size]
    distance = bounded(common_unit(units[name] for name in varied))

    spacings = [key for key in ("step", "spread", "offsets") if key in table]
    if len(spacings) > 1:
        raise table.refusal(spacings[1], f"{spacings[0]} is given too; keep one of them")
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
        raise table.refusal("count", f"the lead and the offsets make {ensemble.count}; leave count out")
    if ensemble.offsets and ensemble.shape != "line":
        raise table.refusal("shape", "offsets already place every copy; leave one of the two out")
    return ensemble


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
