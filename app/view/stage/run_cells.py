"""Where each run of a comparison stands. Run 0 is the scene's own."""

from app.view.stage.camera import Camera
from app.view.stage.grid import Grid, grid_filling, has_cells
from app.world.world import World


def run_grid(camera: Camera, world: World) -> Grid | None:
    """A cell for each run. None if they share one pivot, or there is only one."""
    compared = world.compared
    if not (compared.runs and has_cells(world)):
        return None
    return grid_filling(camera, compared.widest.greatest_reach, 1 + len(compared.runs))


def run_camera(camera: Camera, world: World, run: int = 0) -> Camera:
    grid = run_grid(camera, world)
    return grid.camera_of(camera, run) if grid else camera
