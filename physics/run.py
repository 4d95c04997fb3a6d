"""`Run`: what `simulate` returns."""

from dataclasses import InitVar, dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from physics.arrays import Array, ensemble_of, with_variants
from physics.capacity import FLOAT_BYTES, check_fits
from physics.errors import InvalidValue
from physics.mechanisms.mechanism import Mechanism

ENERGIES = ("kinetic", "potential", "energy", "work", "heat")


@dataclass(frozen=True, repr=False)
class Run:
    """Arrays over (times, ...) for one start, or (times, members, ...) for many. SI units and radians.

    `energy - work + heat` is constant, to within the solver's error.
    """

    t: Array
    q: Array
    v: Array
    kinetic: Array
    potential: Array
    work: Array
    heat: Array
    _mechanism: InitVar[Mechanism | None] = None  # not a field, so that `asdict` gives only arrays

    def __post_init__(self, _mechanism: Mechanism | None) -> None:
        vars(self)["_mechanism"] = _mechanism

    @property
    def energy(self) -> Array:
        return self.kinetic + self.potential

    @cached_property
    def points(self) -> Array:
        """x and y of each link's end: shape (times, links, 2), or (times, members, links, 2)."""
        mechanism: Mechanism | None = vars(self)["_mechanism"]
        if mechanism is None:
            raise InvalidValue("points", "...", "only a Run that `simulate` made knows its mechanism")
        ends = [part.end for part in mechanism.parts if mechanism.has_bodies]
        shape = *self.kinetic.shape, len(ends), 2
        self._check_fits("points", 2 * len(ends))
        points = np.empty((len(self.t), self._members, len(ends), 2))
        for k, t in enumerate(self.t.tolist()):
            rows = ensemble_of(self.q[k])
            if mechanism.variation:
                rows = with_variants(rows, np.arange(self._members))
            points[k] = mechanism.points(rows, t)[ends].transpose(2, 0, 1)
        return points.reshape(shape)

    def table(self) -> dict[str, NDArray[Any]]:
        """Columns by name, with a row for each member at each time, as `pandas.DataFrame` takes them."""
        size = self.q.shape[-1]
        links = self.points.shape[-2]
        self._check_fits("table", 2 + 2 * size + len(ENERGIES) + 2 * links)
        columns = {
            "t": np.repeat(self.t, self._members),
            "member": np.tile(np.arange(self._members), len(self.t)),
            **{f"q{k + 1}": self.q[..., k] for k in range(size)},
            **{f"v{k + 1}": self.v[..., k] for k in range(size)},
            **{name: getattr(self, name) for name in ENERGIES},
        }
        for k in range(links):
            columns[f"x{k + 1}"] = self.points[..., k, 0]
            columns[f"y{k + 1}"] = self.points[..., k, 1]
        if variation := vars(self)["_mechanism"].variation:
            for name, values in variation.values(np.arange(self._members)).items():
                columns[f"parameters.{name}"] = np.tile(values, len(self.t))
        return {name: column.flatten() for name, column in columns.items()}

    def __repr__(self) -> str:
        members = f"{self._members:,} members at " if self._members > 1 else ""
        times = f"{len(self.t):,} times, from {self.t[0]:g} to" if len(self.t) > 1 else "1 time, at"
        balance = self.energy - self.work + self.heat
        mechanism = vars(self)["_mechanism"]
        points = "points has the links' ends, and " if mechanism and mechanism.has_bodies else ""
        return (
            f"Run of {members}{times} {self.t[-1]:g} s\n"
            f"  q, v: shape {self.q.shape}\n"
            f"  kinetic, potential, energy, work, heat: shape {self.kinetic.shape}\n"
            f"  energy - work + heat changes by up to {np.ptp(balance, axis=0).max():.2g} J\n"
            f"  {points}table() has every column"
        )

    @property
    def _members(self) -> int:
        return self.kinetic.size // len(self.t)

    def _check_fits(self, key: str, columns: int) -> None:
        rows = self.kinetic.size
        check_fits(FLOAT_BYTES * columns * rows, key, f"{rows:,} rows", "simulate fewer times or members")
