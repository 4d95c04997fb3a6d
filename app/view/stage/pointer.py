"""The performer's pointer, shown when a take is replayed."""

import numpy as np

from app.view.canvas import Canvas
from app.view.stage.camera import Camera
from app.view.theme import theme_of
from app.world.world import World

HEAD = np.array([(0, 0), (15, 15), (0, 21)], float)
TAIL = np.array([(5.5, 14), (10.5, 25.5)])


def draw_pointer(canvas: Canvas, camera: Camera, world: World) -> None:
    if world.pointer is None:
        return
    canvas = canvas.in_units_of(camera.unit)
    theme = theme_of(world.view)
    at = camera.units(*world.pointer)
    if world.held:
        canvas.disc(at, 15, theme.accent, 0.25)
    # Edged in the background's colour, so that it shows against light too.
    rim = at + HEAD[[0, 1, 2, 0]]
    tail = at + TAIL
    canvas.polyline(rim[:, 0], rim[:, 1], 3, theme.background)
    canvas.line(tail[0], tail[1], 6.5, theme.background)
    canvas.polygon(at + HEAD, theme.text)
    canvas.line(tail[0], tail[1], 3.5, theme.text)
