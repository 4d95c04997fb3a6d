"""The layout `grid`: which member each cell shows, and where its pivot is.

The camera frames the stage as if one mechanism filled it. A grid is measured in that mechanism's metres, so
zoom and centre mean the same for any number of cells.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from math import ceil, sqrt

import numpy as np

from app.run.outline import framed_reach
from app.run.simulation import Members
from app.view.stage.camera import FILL, MOST_MAGNIFIED, Camera
from app.world.world import World
from physics.arrays import Array, even_sample

MOST_CELLS = 4000  # more would be too small to see
BORDER = 0.015  # round the grid, as a share of the stage's shorter side
MOST_STOUT = 5.0  # how much thicker bobs and rods may be than in proportion to their cell
RAGGED = 0.85  # full rows are worth cells that are this much smaller


@dataclass(frozen=True, eq=False)
class Grid:
    pivots: Array  # shape (2, cells), in reading order
    shrink: float  # a cell's size, as a share of the stage's

    def camera_of(self, camera: Camera, cell: int | None = None) -> Camera:
        """For the mechanism in that cell, or else in a cell at the origin. Its parts shrink less than it."""
        x, y = map(float, camera.pixels(*((0, 0) if cell is None else self.pivots[:, cell])))
        share = min(camera.zoom * self.shrink, MOST_MAGNIFIED)
        size = min(sqrt(share), MOST_STOUT * share)
        return replace(camera, x=x, y=y, scale=camera.scale * self.shrink, size=size)

    def nearest(self, point: tuple[float, float]) -> int:
        return int(np.hypot(*(self.pivots.T - point).T).argmin())


def has_cells(world: World) -> bool:
    """For the members, or for compared runs."""
    several = _member_count(world) > 1 or bool(world.compared.runs)
    return world.view.layout == "grid" and world.view.draw != "map" and several


def in_grid(world: World) -> bool:
    """Whether the members have them. While runs are compared, they share their own run's cell."""
    return has_cells(world) and not world.compared.runs


def cell_members(world: World) -> Members:
    """The member in each cell: all of them, or an even sample."""
    return _even_members(_member_count(world))


def grid_of(camera: Camera, world: World) -> Grid | None:
    """None if the members share one pivot."""
    if not in_grid(world):
        return None
    return grid_filling(camera, framed_reach(world.mechanism), len(cell_members(world)))


def grid_filling(camera: Camera, reach: float, count: int) -> Grid:
    """So many cells, for a camera that frames that reach."""
    side = 2 * reach / FILL
    pixels = max(camera.area.width, 1.0), max(camera.area.height, 1.0)
    width, height = (side * (each / min(pixels) - 2 * BORDER) for each in pixels)
    return _filling(width, height, side, count)


def _member_count(world: World) -> int:
    """With those that the hand has gathered, which keep their cells."""
    return world.simulation.scene.ensemble.count + world.simulation.twins


@lru_cache(maxsize=2)
def _even_members(count: int) -> Members:
    return even_sample(count, MOST_CELLS)


@lru_cache(maxsize=2)
def _filling(width: float, height: float, stage_side: float, count: int) -> Grid:
    def cell_side(columns: int) -> float:
        return min(width / columns, height / ceil(count / columns))

    columns = max(range(1, count + 1), key=lambda each: cell_side(each) * (RAGGED if count % each else 1))
    rows = ceil(count / columns)
    row, column = np.divmod(np.arange(count), columns)
    in_row = np.minimum(columns, count - row * columns)  # a short last row is centred
    pivots = [(column - (in_row - 1) / 2) * width / columns, ((rows - 1) / 2 - row) * height / rows]
    return Grid(np.array(pivots), cell_side(columns) / stage_side)
