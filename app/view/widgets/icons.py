"""Icons, each about 14 units across and centred on (x, y)."""

from collections.abc import Callable

from app.view.canvas import Canvas
from app.view.rect import Rect
from app.view.theme import Colour

Icon = Callable[[Canvas, float, float, Colour], None]


def play(canvas: Canvas, x: float, y: float, colour: Colour) -> None:
    _triangle(canvas, x, y, colour, direction=1, size=6.5)


def pause(canvas: Canvas, x: float, y: float, colour: Colour) -> None:
    _bar(canvas, x - 3.5, y, colour, width=4)
    _bar(canvas, x + 3.5, y, colour, width=4)


def restart(canvas: Canvas, x: float, y: float, colour: Colour) -> None:
    _triangle(canvas, x + 2, y, colour, direction=-1, size=5.5)
    _bar(canvas, x - 5, y, colour, width=2)


def next_frame(canvas: Canvas, x: float, y: float, colour: Colour) -> None:
    _triangle(canvas, x - 2, y, colour, direction=1, size=5.5)
    _bar(canvas, x + 5, y, colour, width=2)


def _triangle(canvas: Canvas, x: float, y: float, colour: Colour, direction: int, size: float) -> None:
    reach = direction * size
    back = x - 0.7 * reach
    canvas.polygon([(back, y - reach), (x + reach, y), (back, y + reach)], colour)


def _bar(canvas: Canvas, x: float, y: float, colour: Colour, width: float) -> None:
    canvas.box(Rect(x - width / 2, y - 6, width, 12), colour, 1)
