"""The animated map, in the stage's place."""

from app.view.maps import reframed
from app.view.numbers import fixed
from app.view.panels.chaos.notes import note
from app.view.rect import Rect
from app.view.stage.angle_map import patch_seen
from app.view.stage.camera import Camera
from app.view.theme import MARGIN
from app.view.widgets.ui import Ui
from physics.chaos.patch import Patch

BEHIND = 0.5  # simulated seconds that are worth a word


def draw_animated_map(ui: Ui, stage: Rect) -> tuple[Camera, Patch]:
    """A square, or the whole window while the panels are hidden. Returns what is in view."""
    canvas, world, reading = ui.canvas, ui.world, ui.overlay.readings.angles
    if not ui.overlay.panels_hidden:
        side = max(1.0, min(stage.width, stage.height - MARGIN - 4))
        stage = Rect(stage.centre[0] - side / 2, stage.centre[1] - side / 2 + 4, side, side)
    camera = Camera.framing(world.mechanism, world.view, stage.scaled(canvas.unit))
    patch, picture = patch_seen(camera, stage.scaled(canvas.unit)), reading.value
    canvas.clear(ui.theme.background)
    if reading.refusal or not picture:
        note(ui, stage, reading.refusal or "Preparing…")
        return camera, patch
    canvas.paste(reframed(picture.packed_pixels, picture.patch, patch), stage)
    if abs(world.time - picture.t) > BEHIND:
        words = f"Catching up: {fixed(picture.t, 1)} of {fixed(world.time, 1)} s"
        plate = Rect(stage.centre[0] - 110, stage.y + 10, 220, 22)
        canvas.box(plate, ui.theme.raised, 11)
        canvas.text(words, *plate.centre, ui.theme.text, align="centre", fit=plate.width)
    return camera, patch
