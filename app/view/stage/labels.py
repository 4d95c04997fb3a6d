"""PackedPixels on the stage."""

from app.view.canvas import Canvas
from app.view.rect import Rect
from app.view.stage.camera import Camera
from app.view.theme import Colour, Theme

SIZE, LEAST_PIXELS = 15.0, 11.0


def draw_label(
    canvas: Canvas, camera: Camera, theme: Theme, lines: str, x: float, y: float, colour: Colour
) -> None:
    """Centred on a plate that keeps it legible over anything, and held clear of the panels."""
    size, texts = max(SIZE, LEAST_PIXELS / canvas.unit), lines.splitlines()
    room = camera.area.scaled(1 / canvas.unit).inset(4)
    if not room.inset(-200).holds(x, y):
        return
    width, height = max(canvas.text_width(text, size) for text in texts) + size / 2, 1.3 * size * len(texts)
    left = max(room.x, min(x - width / 2, room.right - width))
    top = max(room.y, min(y - height / 2, room.bottom - height))
    canvas.box(Rect(left, top, width, height), theme.background, 4, 0.7)
    for k, text in enumerate(texts):
        canvas.text(text, left + width / 2, top + 1.3 * size * (k + 0.5), colour, size, "centre")
