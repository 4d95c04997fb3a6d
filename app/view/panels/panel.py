"""What a panel is."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from app.instruments.instrument import Instrument
from app.view.rect import Rect
from app.view.widgets.redrawing import draw_if_changed
from app.view.widgets.ui import Ui

Instruments = Iterable[Instrument[Any]]

NARROWEST = 262.0  # design units
FILL = 100.0  # the stretch of a panel that takes all the height that it can get


@dataclass(frozen=True, eq=False)
class Panel:
    draw: Callable[[Ui, Rect], None]
    least_height: float | Callable[[Ui, float], float]  # in design units, or that as a function of its width
    stretch: float = 1.0  # how many times taller it may grow
    least_width: float = NARROWEST
    # For a panel that is costly to draw: its last picture serves for as long as this stays equal.
    redraw_key: Callable[[Ui], object] | None = None
    # The instruments that it needs just now. Their results come to `draw` in `ui.readings`.
    instruments: Callable[[Ui, Rect], Instruments] = lambda ui, rect: ()

    @property
    def fills(self) -> bool:
        return self.stretch == FILL

    def height(self, ui: Ui, width: float) -> float:
        return self.least_height(ui, width) if callable(self.least_height) else self.least_height

    def draw_cached(self, ui: Ui, rect: Rect) -> None:
        if self.redraw_key:
            draw_if_changed(ui, self, rect, self.redraw_key(ui), lambda: self.draw(ui, rect))
        else:
            self.draw(ui, rect)
