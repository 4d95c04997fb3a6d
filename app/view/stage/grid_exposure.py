"""A grid's members as light. They do not overlap, so each is bright enough to be seen by itself."""

from math import pi

from app.view.stage.camera import Camera
from app.view.stage.colouring import Shades
from app.view.stage.exposure import Exposure, LightBlur
from app.view.stage.grid import Grid
from app.view.stage.lighting import Lighting
from app.view.stage.members import MemberRows, cell_rows
from app.view.stage.placing import MarkSet, add_instant
from app.world.world import World
from physics.arrays import Array

# In design units, for a mechanism that fills the stage.
TIP_RADIUS = 21.0
ROD_THICKNESS = 6.5

TIP_WEIGHT = 7.0  # at its centre
ROD_WEIGHT = 2.0


class GridExposure(Exposure):
    def __init__(self, camera: Camera, blur: LightBlur, grid: Grid) -> None:
        super().__init__(grid.camera_of(camera), blur, Lighting())
        self._grid = grid

    def _choose_members(self, world: World) -> MemberRows:
        rows, members, cells = cell_rows(world)
        self._pivots = self._grid.pivots.take(cells, axis=1, mode="clip") / self._grid.shrink
        return MemberRows(rows, members)

    def _place(self, world: World, rows: Array, shades: Shades) -> None:
        sets = [*self._tip_sets, *self._rod_sets]
        add_instant(
            sets, rows, shades, world.mechanism, world.time, self._camera, self._instants, self._pivots
        )

    def _plan_tips(self, world: World, count: int) -> None:
        super()._plan_tips(world, count)
        radius = TIP_RADIUS * self._camera.size * self._camera.unit
        amount = world.view.exposure * TIP_WEIGHT * pi * radius**2 / 3 / max(self._blur.spans, 1)
        self._tip_sets = _with_amount(self._tip_sets, amount)
        self._dots = self._dots._replace(radius=radius)

    def _plan_rods(self, world: World, count: int) -> None:
        super()._plan_rods(world, count)
        thickness = ROD_THICKNESS * self._camera.size * self._camera.unit
        samples = self._blur.spans if self._blur.swept else self._blur.rod_samples
        self._rod_sets = _with_amount(self._rod_sets, world.view.exposure * ROD_WEIGHT * thickness / samples)
        self._lines = self._lines._replace(thickness=thickness)


def _with_amount(sets: list[MarkSet], amount: float) -> list[MarkSet]:
    return [each._replace(amounts=(amount, amount)) for each in sets]
