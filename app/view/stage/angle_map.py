"""The animated map: each pixel is the mechanism released from rest there, coloured by its present angles."""

from collections.abc import Iterator

import numpy as np

from app.run.build import SceneDynamics, dynamics_of
from app.scene.scene import Scene
from app.view.maps import angle_colours, packed
from app.view.rect import Rect
from app.view.stage.camera import Camera
from physics.arrays import coordinates
from physics.chaos.divergence_rates import DivergenceRates
from physics.chaos.dynamics import WORK_PER_YIELD, Dynamics
from physics.chaos.maps import PILOT_SECONDS
from physics.chaos.patch import Patch, grid_rows
from physics.integrate.solver import Solver

BAND_PIXELS = 20_000  # stepped and coloured together


class AngleMap:
    """`packed_pixels` is the picture at the time `t`. Raises NotApplicable for a mechanism that has no map."""

    def __init__(self, scene: Scene, patch: Patch) -> None:
        self._dynamics = map_dynamics(scene)
        self.laws, self.patch, self.t, self._bands = SceneDynamics.of(scene), patch, 0.0, dict[int, Solver]()
        self.packed_pixels = np.zeros(patch.size[::-1], np.uint32)

    def go(self, t: float) -> Iterator[None]:
        """In bursts. The way to an earlier time is from the release again."""
        if t < self.t:
            self._bands.clear()
        self.t, q1, q2 = t, self.patch.q1, self.patch.q2[::-1]
        rows = max(1, BAND_PIXELS // len(q1))
        for top in range(0, len(q2), rows):
            if top not in self._bands:
                self._bands[top] = self._dynamics.solver(grid_rows(q1, q2[top : top + rows]))
            while not self._bands[top].step_towards(t, 2 * WORK_PER_YIELD):
                yield
            colours = angle_colours(*coordinates(self._bands[top].rows_at(t)))
            self.packed_pixels[top : top + rows] = packed(colours).reshape(-1, len(q1))
            yield


def map_dynamics(scene: Scene) -> Dynamics:
    """With a survey's checks and its step, so that a pixel moves as it does in the other maps."""
    return DivergenceRates(dynamics_of(scene), PILOT_SECONDS).dynamics


def patch_seen(camera: Camera, area: Rect) -> Patch:
    """The starts that fill an area of whole pixels."""
    size = max(1, round(area.width)), max(1, round(area.height))
    return Patch(size, camera.metres(*area.centre), (size[0] / camera.scale, size[1] / camera.scale))
