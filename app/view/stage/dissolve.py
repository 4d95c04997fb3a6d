"""Many copies look like one solid mechanism until they part. It then dissolves into their light."""

from typing import NamedTuple

from app.run.gap import widest_gap
from app.view.stage.camera import Camera
from app.view.stage.grid import in_grid
from app.view.stage.members import drawn_as_light
from app.world.world import World

# The gaps between which each happens, in design units. A bob's radius is about 17.
LIGHT_COMES = 3.0, 14.0
SOLID_GOES = 6.0, 27.0


class Dissolve(NamedTuple):
    """How much shows of each, from 0 to 1."""

    solid: float
    light: float


def dissolve_of(camera: Camera, world: World) -> Dissolve:
    if not drawn_as_light(world):
        return Dissolve(solid=1.0, light=0.0)
    if in_grid(world):
        return Dissolve(solid=0.0, light=1.0)
    units_per_metre = camera.scale / camera.unit / camera.size
    gap = units_per_metre * widest_gap(world.timeline, SOLID_GOES[1] / units_per_metre)
    return Dissolve(solid=1 - _eased(gap, *SOLID_GOES), light=_eased(gap, *LIGHT_COMES))


def _eased(value: float, low: float, high: float) -> float:
    share = min(max((value - low) / (high - low), 0.0), 1.0)
    return share * share * (3 - 2 * share)
