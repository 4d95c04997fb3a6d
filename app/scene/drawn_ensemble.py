"""An ensemble whose members were drawn from a fit's uncertainty."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import NDArray

from app.scene.ensemble import Ensemble, varied_units
from physics.arrays import Array
from physics.mechanisms.mechanism import Mechanism


@dataclass(frozen=True)
class DrawnEnsemble(Ensemble):
    """Each member has its own start and parameters. No scene file holds it."""

    rows: tuple[int, ...] = ()  # the place of each name in `vary` among the `varied_units`
    table: bytes = field(default=b"", repr=False)  # of the distances. An array could not be hashed

    @classmethod
    def of(cls, mechanism: Mechanism, vary: Sequence[str], distances: Array) -> Self:
        """`distances` from the lead has a row for each name, and a column for each member."""
        rows = tuple(map(list(varied_units(mechanism)).index, vary))
        table = distances.astype(float).tobytes()
        return cls(distances.shape[1], vary=tuple(vary), shape="cloud", rows=rows, table=table)

    @property
    def as_saved(self) -> Ensemble:
        return Ensemble()

    def distances(self, row: int, members: NDArray[np.int64]) -> Array:
        table = np.frombuffer(self.table).reshape(len(self.rows), -1)
        return np.take(table[self.rows.index(row)], members)
