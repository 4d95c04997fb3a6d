"""Where each run of a comparison stands. Run 0 is the scene's own.

In a grid the cells stay in place, and each is a small copy of the stage. So a scene's zoom and centre still
frame its mechanism.
"""

import numpy as np

from app.run.outline import framed_reach
from app.view.rect import Rect
from app.view.stage.camera import FILL, Camera
from app.view.stage.grid import Grid, grid_filling, has_cells
from app.world.world import World

HEADING = 0.08  # the share of a cell's height that is kept for its label


def run_cells(camera: Camera, world: World) -> list[Rect]:
    """In pixels. There are none if the runs share one pivot, or there is only one."""
    compared = world.compared
    if not (compared.runs and has_cells(world)):
        return []
    reach = framed_reach(compared.widest)
    grid = grid_filling(camera, reach, 1 + len(compared.runs))
    scale = camera.scale / camera.zoom
    side = grid.shrink * scale * 2 * reach / FILL
    left, top = np.subtract(camera.area.centre, side / 2).tolist()
    return [Rect(left + scale * x, top - scale * y, side, side) for x, y in grid.pivots.T.tolist()]


def run_grid(camera: Camera, world: World) -> Grid | None:
    areas = [cell.trimmed(top=HEADING * cell.height) for cell in run_cells(camera, world)]
    if not areas:
        return None
    shrink = areas[0].height / max(1.0, min(camera.area.width, camera.area.height))
    centre = np.array(camera.metres(*camera.area.centre))
    pivots = np.array([camera.metres(*area.centre) for area in areas]) - shrink * centre
    return Grid(pivots.T, shrink)


def run_camera(camera: Camera, world: World, run: int = 0) -> Camera:
    grid = run_grid(camera, world)
    return grid.camera_of(camera, run) if grid else camera


def camera_under(camera: Camera, world: World, x: float, y: float) -> Camera:
    """That of the run whose cell is nearest to this pixel."""
    distances = [np.hypot(*np.subtract(cell.centre, (x, y))) for cell in run_cells(camera, world)]
    return run_camera(camera, world, int(np.argmin(distances))) if distances else camera
