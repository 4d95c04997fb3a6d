"""The stage's layers, back to front, for the window and for films alike."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from app.view.canvas import Canvas
from app.view.stage.camera import Camera
from app.view.stage.compared import draw_compared_trails, draw_run_labels, place_compared
from app.view.stage.dissolve import dissolve_of
from app.view.stage.exposure import Exposure, LightBlur
from app.view.stage.ghost import draw_ghost
from app.view.stage.grid import grid_of
from app.view.stage.grid_exposure import GridExposure
from app.view.stage.guides import draw_guides
from app.view.stage.lighting import LIVE, Lighting
from app.view.stage.marks import draw_hand, draw_marks
from app.view.stage.measured import draw_measured, draw_measured_key, draw_measured_trail, place_measured
from app.view.stage.persistence import Persistence
from app.view.stage.pointer import draw_pointer
from app.view.stage.run_cells import run_camera
from app.view.stage.solids import draw_solids, place_solids
from app.view.stage.trails import draw_trails
from app.view.theme import theme_of
from app.world.world import World
from physics.arrays import Array

Drawing = Callable[[], None]


class Instant(NamedTuple):
    lit: bool = True  # whether a span of the light's blur begins or ends here. If so, every member is here.


def _draw_each(canvas: Canvas, drawings: Sequence[Drawing]) -> None:
    for draw in drawings:
        draw()


class Shutter(NamedTuple):
    """What a film does differently. The defaults give the window's sharp picture of the present."""

    instants: Iterable[Instant] = (Instant(),)  # iterating moves the world to each one
    blend: Callable[[Canvas, Sequence[Drawing]], None] = _draw_each  # given a drawing for each instant
    blur: LightBlur = LightBlur()


SHARP = Shutter()


def draw_stage(
    canvas: Canvas, camera: Camera, world: World,
    lit_part: int | None = None, shutter: Shutter = SHARP, pointer: bool = False, lighting: Lighting = LIVE,
    labels: bool = True, draft_plan: Array | None = None,
) -> None:  # fmt: skip
    """Replace the canvas's picture. `lit_part` is highlighted, and `pointer` shows the performer's.

    Without `labels` there are no words on any axes or runs, no ghost of a plan, and the hand has no arrow or
    numbers. Without the pointer as well, the hand is not drawn at all.
    """
    canvas = canvas.in_units_of(camera.unit)
    whole_stage = camera
    camera = run_camera(whole_stage, world)  # the scene's own run may have a cell of it
    dissolve = dissolve_of(camera, world)
    grid = grid_of(camera, world)
    if grid:
        exposure: Exposure = GridExposure(camera, shutter.blur, grid)
        lit_part = None
    else:
        exposure = Exposure(camera, shutter.blur, lighting, dissolve.light)
    lead_camera = grid.camera_of(camera, 0) if grid else camera
    solids: list[Drawing] = []
    for instant in shutter.instants:
        if instant.lit and dissolve.light:
            exposure.add(world)
        compared = partial(draw_solids, canvas, world, place_compared(whole_stage, world), None, 1.0)
        own = partial(draw_solids, canvas, world, place_solids(camera, world), lit_part, dissolve.solid)
        measured = partial(draw_measured, canvas, theme_of(world.view), place_measured(lead_camera, world))
        solids.append(partial(_draw_each, canvas, [compared, own, measured]))

    # The layers. Only the light and the solids are blurred; the others show the last instant.
    lingering = (lighting.persistence or Persistence()).layer(world, camera, canvas.size)
    if dissolve.light or lingering:
        lighting.drawer(exposure.light(world)._replace(layer=lingering), canvas.packed_pixels)
    else:
        canvas.clear(theme_of(world.view).background)
    draw_guides(canvas, whole_stage, world, labels)
    if labels and not grid:
        draw_ghost(canvas, camera, world, draft_plan)
    draw_compared_trails(canvas, whole_stage, world)
    draw_trails(canvas, camera, world, dissolve.solid)
    draw_measured_trail(canvas, lead_camera, world)
    shutter.blend(canvas, solids)
    if not grid:
        draw_marks(canvas, camera, world, labels)
        if pointer or labels:
            draw_hand(canvas, camera, world, labels)
    if labels:
        draw_run_labels(canvas, whole_stage, world)
        draw_measured_key(canvas, whole_stage, world)
    if pointer:
        draw_pointer(canvas, whole_stage, world)
