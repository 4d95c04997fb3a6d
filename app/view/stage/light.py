"""The stage's back layer: the background, with a large ensemble's light on it."""

from math import ceil

import numpy as np
from numpy.typing import NDArray

from app.view.canvas import Canvas
from app.view.stage.camera import Camera
from app.view.stage.exposure import Exposure
from app.view.stage.members import MOST_WINDOW_TIPS, member_palette, rods_drawn
from app.view.theme import theme_named
from app.world.world import World
from physics.arrays import even_sample

Selection = slice | NDArray[np.intp]  # of members


def expose(exposure: Exposure, camera: Camera, world: World, share: float, rods: Selection | None) -> None:
    """Add this instant's share of a picture's light. With no selection of rods, an even sample is drawn."""
    rows = world.timeline.ensemble.rows
    if rows is None:
        rows = world.timeline.sample_rows
    if rods is None:
        rows = rows[:, :: ceil(rows.shape[1] / MOST_WINDOW_TIPS)]
    view = world.view
    palette = member_palette(world)
    brightness = share * view.exposure
    if view.draw != "tips":
        if rods is None:
            rods = even_sample(rows.shape[1], rods_drawn(world))
        exposure.add_rods(world.mechanism, rows[:, rods], world.time, camera, palette, brightness)
    if view.draw != "rods":
        exposure.add_tips(world.mechanism, rows, world.time, camera, palette, brightness, view.bloom)


def draw_light(canvas: Canvas, camera: Camera, world: World, exposure: Exposure | None) -> None:
    """Replace the picture with the background, and with the light of the exposure if there is one."""
    theme = theme_named(world.view.theme)
    if exposure:
        exposure.develop(canvas, camera, theme)
    else:
        canvas.clear(theme.background)
