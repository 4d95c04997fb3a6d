"""A column of panels, which scrolls if they do not fit."""

from app.view.panels.panel import Instruments, Panel
from app.view.rect import Rect
from app.view.widgets.card import CARD_GAP
from app.view.widgets.scroller import scrolling
from app.view.widgets.ui import Ui


class Column:
    def __init__(self, ui: Ui, rect: Rect, panels: list[Panel]) -> None:
        self.rect = rect
        self.panels = panels
        self._heights = _heights(ui, rect, panels)

    def instruments(self, ui: Ui) -> Instruments:
        for panel, height in zip(self.panels, self._heights, strict=True):
            yield from panel.instruments(ui, self.rect._replace(height=height))

    def draw(self, ui: Ui, name: str) -> None:
        heights = self._heights
        with scrolling(ui, name, self.rect, _total(heights)) as room:
            for panel, height in zip(self.panels, heights, strict=True):
                cell, room = room.cut_top(height, CARD_GAP)
                if cell.intersection(self.rect).height > 0:
                    panel.draw_cached(ui, cell)


def _heights(ui: Ui, rect: Rect, panels: list[Panel]) -> list[float]:
    """The panels that may stretch share any spare height."""
    least = [panel.height(ui, rect.width) for panel in panels]
    # One that fills the column gives way instead of making the column scroll, since it scrolls by itself.
    shortfall = max(0.0, _total(least) - rect.height)
    least = [
        max(1.0, height - shortfall) if panel.fills else height
        for height, panel in zip(least, panels, strict=True)
    ]
    extra = [height * (panel.stretch - 1) for height, panel in zip(least, panels, strict=True)]
    spare = max(0.0, rect.height - _total(least))
    growth = min(1.0, spare / (sum(extra) or 1))
    return [height + growth * more for height, more in zip(least, extra, strict=True)]


def _total(heights: list[float]) -> float:
    return sum(heights) + CARD_GAP * (len(heights) - 1)
