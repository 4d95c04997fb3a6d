"""Text on the stage."""

from app.view.canvas import Canvas
from app.view.rect import Rect
from app.view.stage.camera import Camera
from app.view.theme import Colour, Theme

SIZE = 14.5  # in design units
LEAST_PIXELS = 11.0


def draw_label(
    canvas: Canvas, camera: Camera, theme: Theme, text: str, x: float, y: float, colour: Colour
) -> None:
    """Centred on a box that keeps it legible over anything, and held clear of the panels."""
    room = camera.area.scaled(1 / canvas.unit).inset(4)
    if not room.inset(-200).contains(x, y):
        return
    lines = text.splitlines()
    size = max(SIZE * camera.text_size, LEAST_PIXELS / canvas.unit)
    line_height = 1.3 * size
    width = max(canvas.text_width(line, size) for line in lines) + size / 2
    height = line_height * len(lines)
    left = max(room.x, min(x - width / 2, room.right - width))
    top = max(room.y, min(y - height / 2, room.bottom - height))
    canvas.box(Rect(left, top, width, height), theme.background, 4, 0.7)
    for k, line in enumerate(lines):
        canvas.text(line, left + width / 2, top + line_height * (k + 0.5), colour, size, "centre")
