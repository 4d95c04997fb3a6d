"""Icons, each about 14 units across and centred on (x, y)."""

from collections.abc import Callable

from app.view.canvas import Canvas
from app.view.rect import Rect
from app.view.theme import Colour


def _triangle(canvas: Canvas, x: float, y: float, colour: Colour, way: int, size: float = 6.5) -> None:
    back = x - way * 0.7 * size
    canvas.polygon([(back, y - way * size), (x + way * size, y), (back, y + way * size)], colour)


def _bar(canvas: Canvas, x: float, y: float, colour: Colour, width: float) -> None:
    canvas.box(Rect(x - width / 2, y - 6, width, 12), colour, 1)


def _pause(canvas: Canvas, x: float, y: float, colour: Colour) -> None:
    _bar(canvas, x - 3.5, y, colour, 4)
    _bar(canvas, x + 3.5, y, colour, 4)


def _to_bar(way: int) -> Callable[[Canvas, float, float, Colour], None]:
    def draw(canvas: Canvas, x: float, y: float, colour: Colour) -> None:
        _triangle(canvas, x - 2 * way, y, colour, way, 5.5)
        _bar(canvas, x + 5 * way, y, colour, 2)

    return draw


ICONS: dict[str, Callable[[Canvas, float, float, Colour], None]] = {
    ":play": lambda canvas, x, y, colour: _triangle(canvas, x, y, colour, 1),
    ":pause": _pause,
    ":restart": _to_bar(-1),
    ":frame": _to_bar(1),
    ":record": lambda canvas, x, y, colour: canvas.disc((x, y), 5.5, colour),
}
