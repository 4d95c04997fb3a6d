"""From starts to shades, in the same way for a whole film, so that a value has one colour in every frame."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from app.instruments.map import QUANTITIES
from app.instruments.ranks import RANKS, quantiles_of, ranks_of
from app.run.build import dynamics_of
from app.scene.scene import Scene
from physics.arrays import Array
from physics.chaos.flips import FlipTimes
from physics.chaos.instruments import checked_quantity
from physics.chaos.maps import MapQuantity, check_map_energy
from physics.chaos.patch import Patch, grid_rows
from physics.errors import Runaway

NO_VALUE = -0.15  # the shade of a start that does not flip: far enough from the rest to make an edge

# A picture needs fewer digits than a table. So a longer step is used if it gives each view the same shades.
STEP_FACTORS = (8, 6, 4, 3, 2)
SAME_SHADE = 0.02
LEAST_SAME_SHARE = 0.98


class MapShading:
    """Shades go from 0 to 1, by rank among the starts of the `views`, which are all of one small size.

    Raises NotApplicable or InvalidValue if the scene has no such map.
    """

    def __init__(self, scene: Scene, views: Sequence[Patch], warn: Callable[[str], None]) -> None:
        dynamics = replace(dynamics_of(scene), report=lambda fault: warn(str(fault)))
        seconds = scene.view.map_seconds
        kind = QUANTITIES[scene.view.map_colour]
        self.quantity = checked_quantity(kind, dynamics, seconds, views[0], scene.t)
        check_map_energy(dynamics, self.quantity.dt, views[0], seconds, scene.t)
        rows = np.hstack([grid_rows(each.q1, each.q2) for each in views])
        values = self.quantity.values(rows).reshape(len(views), -1)
        # Each view counts the same, however few of its starts flip.
        own_quantiles = [quantiles_of(each) for each in values if np.isfinite(each).any()]
        self._quantiles = quantiles_of(np.array(own_quantiles))
        for factor in STEP_FACTORS if dynamics.dt is None else ():
            quicker = kind(replace(dynamics, dt=factor * self.quantity.dt), seconds, start=scene.t)
            if self._agrees(quicker, rows, values):
                self.quantity = quicker
                break

    def __call__(self, rows: Array) -> Array:
        return self._shades(self.quantity.values(rows))

    def _shades(self, values: Array) -> Array:
        ranks = ranks_of(values, self._quantiles, least_is_highest=isinstance(self.quantity, FlipTimes))
        return np.where(ranks > 0, ranks / (RANKS - 1), NO_VALUE)

    def _agrees(self, quantity: MapQuantity, rows: Array, values: Array) -> bool:
        try:
            others = quantity.values(rows).reshape(values.shape)
        except Runaway:
            return False
        same = np.abs(self._shades(others) - self._shades(values)) <= SAME_SHADE
        return bool(same.mean(axis=1).min() >= LEAST_SAME_SHARE)
