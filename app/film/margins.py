"""What stands beside a film's stage, and never over it: the caption, the readout and any panels."""

from app.film.captions import TextBlock, TextLine, height_of, readout_lines, wrap_caption
from app.scene.film import Film
from app.view.panels.catalogue import PANELS
from app.view.panels.panel import Panel
from app.view.rect import Rect
from app.view.widgets.ui import Ui

# In design units, of which the picture's shorter side has 720.
EDGE = 36.0
GAP = 10.0
FADE = 16.0
TEXT_WIDTH = 228.0
PANEL_WIDTH = 240.0

WIDE = 1.25  # the ratio of width to height from which the text goes beside the stage
TALL = 1.5  # the ratio of height to width from which the text is set larger
MOST_PANELS_SHARE = 0.3  # of the height, when they are under the stage
FADE_STEPS = 16


class Margins:
    """Laid out on construction. `speed` is simulated seconds per second of the film.

    `uncovered` is what the margins leave of the picture, and `stage` the square in it for the mechanism.
    """

    def __init__(self, ui: Ui, film: Film, speed: float) -> None:
        picture = ui.canvas.rect
        self.ui = ui
        self.film = film
        self.speed = speed
        self.warnings: list[str] = []  # about the caption
        self.uncovered = picture
        self._blocks: list[TextBlock] = []
        self._panels = [panel for name, panel in PANELS.items() if name in self.film.panels]
        self._panel_area = picture
        self._panels_per_row = 1
        if picture.width >= WIDE * picture.height:
            self._lay_out_beside()
        else:
            self._lay_out_above_and_below(tall=picture.height >= TALL * picture.width)
        self.stage = _square_within(self.uncovered, picture.centre)

    def draw(self, fade: bool = True) -> None:
        if fade:
            self._fade_edges()
        for block in self._blocks:
            block.draw(self.ui.canvas)
        if self._panels:
            self._draw_panels()

    def _lay_out_beside(self) -> None:
        if self.film.caption or self.film.readout:
            strip, self.uncovered = self.uncovered.cut_left(EDGE + TEXT_WIDTH + FADE)
            column = Rect(EDGE, EDGE, TEXT_WIDTH, strip.height - 2 * EDGE)
            caption = self._caption(TEXT_WIDTH, scale=1, most_lines=4)
            readout = self._readout(scale=1)
            foot, _ = column.cut_bottom(height_of(readout))
            self._blocks = [TextBlock(caption, column, "left"), TextBlock(readout, foot, "left")]
        if self._panels:
            strip, self.uncovered = self.uncovered.cut_right(FADE + PANEL_WIDTH + EDGE)
            self._panel_area = Rect(strip.x + FADE, EDGE, PANEL_WIDTH, strip.height - 2 * EDGE)

    def _lay_out_above_and_below(self, tall: bool) -> None:
        room = self.uncovered.inset(EDGE, 2.5 * EDGE if tall else 0.6 * EDGE)
        if tall:
            caption = self._caption(room.width, scale=1.4, most_lines=2)
            readout = self._readout(scale=1.3)
            above = height_of(caption)
            below = height_of(readout)
            foot, _ = room.cut_bottom(below)
            self._blocks = [TextBlock(caption, room, "centre"), TextBlock(readout, foot, "centre")]
        else:
            readout = self._readout(scale=0.85)
            corner, rest = room.cut_right(200 if readout else 0, GAP)
            caption = self._caption(rest.width, scale=0.9, most_lines=1)
            above = max(height_of(caption), height_of(readout))
            below = 0.0
            self._blocks = [TextBlock(caption, rest, "left"), TextBlock(readout, corner, "right")]
        if self._panels:
            self._panels_per_row = min(len(self._panels), 2 if tall else 3)
            width = min(room.width, 1.3 * PANEL_WIDTH * self._panels_per_row)
            height = min(sum(self._row_heights(width)), MOST_PANELS_SHARE * self.uncovered.height)
            below += height + GAP
            self._panel_area = Rect(room.centre[0] - width / 2, room.bottom - below, width, height)
        if above:
            _, self.uncovered = self.uncovered.cut_top(room.y + above + FADE)
        if below:
            _, self.uncovered = self.uncovered.cut_bottom(room.y + below + FADE)

    def _caption(self, width: float, scale: float, most_lines: int) -> list[TextLine]:
        if not self.film.caption:
            return []
        caption = wrap_caption(self.ui.canvas, self.ui.theme, self.ui.world.scene, width, scale, most_lines)
        self.warnings += caption.warnings
        return caption.lines

    def _readout(self, scale: float) -> list[TextLine]:
        if not self.film.readout:
            return []
        return readout_lines(self.ui.theme, self.ui.world, self.speed, scale)

    def _fade_edges(self) -> None:
        """Fade out whatever a zoom has pushed under the text and the panels."""
        canvas = self.ui.canvas
        colour = self.ui.theme.background
        picture = canvas.rect
        depths = {
            Rect.cut_left: self.uncovered.x,
            Rect.cut_right: picture.right - self.uncovered.right,
            Rect.cut_top: self.uncovered.y,
            Rect.cut_bottom: picture.bottom - self.uncovered.bottom,
        }
        for cut, depth in depths.items():
            if depth > FADE:
                strip, rest = cut(picture, depth - FADE)
                canvas.box(strip, colour)
                for k in range(FADE_STEPS):
                    strip, rest = cut(rest, FADE / FADE_STEPS)
                    canvas.box(strip, colour, opacity=1 - ((k + 0.5) / FADE_STEPS) ** 2)

    def _rows(self) -> list[list[Panel]]:
        per_row = self._panels_per_row
        return [self._panels[first : first + per_row] for first in range(0, len(self._panels), per_row)]

    def _row_heights(self, width: float) -> list[float]:
        cell = width / self._panels_per_row
        return [
            max(each.height(self.ui, cell) * min(each.stretch, 1.3) for each in row) + GAP
            for row in self._rows()
        ]

    def _draw_panels(self) -> None:
        """A film cannot scroll, so they are drawn smaller until they fit."""
        area = self._panel_area
        heights = self._row_heights(area.width)
        shrink = min(1.0, area.height / sum(heights), area.width / self._panels_per_row / PANEL_WIDTH)
        ui = Ui(self.ui.canvas.in_units_of(self.ui.canvas.unit * shrink), self.ui.world, self.ui.state)
        room = area.scaled(1 / shrink)
        for row, height in zip(self._rows(), heights, strict=True):
            strip, room = room.cut_top(height - GAP, GAP)
            for panel, cell in zip(row, strip.columns(len(row), GAP), strict=True):
                panel.draw(ui, cell)


def _square_within(area: Rect, centre: tuple[float, float]) -> Rect:
    """Nearly the largest that fits, and as close to `centre` as that allows."""
    side = min(area.width, area.height)
    x = min(max(centre[0] - side / 2, area.x), area.right - side)
    y = min(max(centre[1] - side / 2, area.y), area.bottom - side)
    return Rect(x, y, side, side).inset(0.01 * side)
