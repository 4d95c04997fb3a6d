"""Where a film's stage, caption, readout and panels stand. Only a zoom brings the stage under the others."""

from app.film.captions import Readout, TextStyle, compact_readout_lines, readout_lines, wrap_caption
from app.film.lettering import TextBlock, TextLine, draw_text, height_of
from app.film.typeface import typeface_named
from app.instruments.scheduler import finished_readings
from app.scene.caption import Caption
from app.scene.film import Film
from app.view.canvas import Align
from app.view.frame import DESIGN_SIDE
from app.view.panels.catalogue import PANELS
from app.view.panels.panel import Panel
from app.view.rect import Rect
from app.view.theme import Theme
from app.view.widgets.ui import Ui

# In design units, of which the picture's shorter side has 720.
EDGE = 36.0
GAP = 10.0
STAGE_GAP = 16.0
TEXT_WIDTH = 228.0
READOUT_WIDTH = 200.0
COMPACT_READOUT_WIDTH = 320.0
PANEL_WIDTH = 240.0

WIDE = 1.25  # the ratio of width to height from which the text goes beside the stage
TALL = 1.5  # the ratio of height to width from which the picture is taken to be for a phone

# What a phone's apps cover with their own bars, caption and buttons, in shares of the height and the width.
PHONE_TOP = 0.13
PHONE_BOTTOM = 0.24
PHONE_SIDE = 0.13

# In shares of the height that is left for words, when they are above or below the stage.
MOST_CAPTION_SHARE = 0.35
MOST_PANELS_SHARE = 0.3

LEAST_STAGE = 0.4  # of the shorter side; rather than be smaller, the stage goes under the words

ALIGNS: dict[str, Align] = {"left": "left", "": "centre", "right": "right"}  # by a position's second word


class Margins:
    """Laid out on construction.

    `uncovered` is what the margins leave of the picture, and `stage` the square in it for the mechanism.
    """

    def __init__(self, ui: Ui, film: Film, theme: Theme, caption: Caption, readout: Readout) -> None:
        picture = ui.canvas.rect
        self.ui = ui
        self.film = film
        self.warnings: list[str] = []  # about the caption
        self.uncovered = picture
        self._theme = theme  # of the words
        self._caption = caption
        self._readout = readout
        self._blocks: list[TextBlock] = []
        self._panels = [panel for name, panel in PANELS.items() if name in self.film.panels]
        ui.readings = finished_readings(
            each for panel in self._panels for each in panel.instruments(ui, picture)
        )
        self._panel_area = picture
        self._panels_per_row = 1

        wide = picture.width >= WIDE * picture.height
        tall = picture.height >= TALL * picture.width
        position = film.text_position
        if position == "auto":
            position = "top" if tall else "top-left"
        end, _, side = position.partition("-")
        self._at_top = end == "top"
        self._align = ALIGNS[side]
        if not wide:
            self._lay_out_above_and_below(tall)
        elif side:
            self._place_panels_beside()
            self._place_text_beside()
        else:
            self._place_panels_beside()
            room = picture.inset(EDGE + picture.width - self.uncovered.width, 0.6 * EDGE)
            self._place_text_across(room, scale=0.9, compact=True)
        least_side = picture.width if tall and not self._panels else LEAST_STAGE * DESIGN_SIDE
        self.stage = _square_within(self.uncovered, picture, least_side)

    def draw(self) -> None:
        draw_text(self.ui.canvas, self._blocks, self._theme.background)
        if self._panels:
            self._draw_panels()

    def _place_panels_beside(self) -> None:
        """On the side away from the text."""
        if self._panels:
            cut = Rect.cut_left if self._align == "right" else Rect.cut_right
            strip, self.uncovered = cut(self.uncovered, PANEL_WIDTH + EDGE, STAGE_GAP)
            _, self._panel_area = cut(strip.inset(0, EDGE), EDGE)

    def _place_text_beside(self) -> None:
        """In a column, with the caption at one end and the readout at the other."""
        if not (self.film.caption or self.film.readout):
            return
        style = self._style(scale=1)
        cut = Rect.cut_right if self._align == "right" else Rect.cut_left
        strip, self.uncovered = cut(self.uncovered, EDGE + TEXT_WIDTH * style.scale, STAGE_GAP)
        _, column = cut(strip.inset(0, EDGE), EDGE)
        readout = readout_lines(self._readout, style) if self.film.readout else ()
        caption = self._caption_lines(style, column.width, column.height - height_of(readout))
        self._place(caption, column, self._at_top, self._align)
        self._place(readout, column, not self._at_top, self._align)

    def _lay_out_above_and_below(self, tall: bool) -> None:
        picture = self.uncovered
        if tall:
            room = picture.inset(PHONE_SIDE * picture.width, 0)
            room = room.trimmed(PHONE_TOP * picture.height, PHONE_BOTTOM * picture.height)
        else:
            room = picture.inset(EDGE, 0.6 * EDGE)
        self._place_text_across(room, scale=1.35 if tall else 0.9, compact=tall or self._align == "centre")
        if self._panels:
            self._panels_per_row = min(len(self._panels), 2 if tall else 3)
            width = min(room.width, 1.3 * PANEL_WIDTH * self._panels_per_row)
            height = min(sum(self._row_heights(width)), MOST_PANELS_SHARE * room.height)
            strip = _end_of(room, height, top=not self._at_top)
            self._panel_area = strip.inset((strip.width - width) / 2, 0)
            self._cover(strip, top=not self._at_top)

    def _place_text_across(self, room: Rect, scale: float, compact: bool) -> None:
        """At the top or the bottom. A `compact` readout follows the caption, and any other is beside it."""
        style = self._style(scale)
        readout: tuple[TextLine, ...] = ()
        if self.film.readout and compact:
            readout = compact_readout_lines(self._readout, style.within(room.width / COMPACT_READOUT_WIDTH))
        elif self.film.readout:
            cut = Rect.cut_left if self._align == "right" else Rect.cut_right
            corner, room = cut(room, min(READOUT_WIDTH * style.scale, room.width / 2), GAP)
            align: Align = "left" if self._align == "right" else "right"
            lines = readout_lines(self._readout, style.within(corner.width / READOUT_WIDTH))
            self._place(lines, corner, self._at_top, align)
        most_height = MOST_CAPTION_SHARE * room.height * self.film.text_size
        caption = self._caption_lines(style, room.width, most_height)
        # They are two blocks, so that the caption's picture is kept while the readout changes.
        gap = GAP if caption and readout else 0
        whole = _end_of(room, height_of(caption) + gap + height_of(readout), self._at_top)
        self._place(caption, whole, top=True, align=self._align)
        self._place(readout, whole, top=False, align=self._align)
        for block in self._blocks:
            self._cover(block.rect, self._at_top)

    def _place(self, lines: tuple[TextLine, ...], room: Rect, top: bool, align: Align) -> None:
        if lines:
            self._blocks.append(TextBlock(lines, _end_of(room, height_of(lines), top), align))

    def _cover(self, rect: Rect, top: bool) -> None:
        """Keep the stage below that rectangle, or above it."""
        area = self.uncovered
        if top:
            self.uncovered = area.trimmed(top=max(0, rect.bottom + GAP - area.y))
        else:
            self.uncovered = area.trimmed(bottom=max(0, area.bottom - rect.y + GAP))

    def _style(self, scale: float) -> TextStyle:
        typeface = typeface_named(self.film.font)
        return TextStyle(self._theme, typeface, scale * self.film.text_size, self.ui.canvas.unit)

    def _caption_lines(self, style: TextStyle, width: float, height: float) -> tuple[TextLine, ...]:
        if not self.film.caption:
            return ()
        caption = wrap_caption(self._caption, style, width, height)
        self.warnings += caption.warnings
        return caption.lines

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
        ui.readings = self.ui.readings
        room = area.scaled(1 / shrink)
        for row, height in zip(self._rows(), heights, strict=True):
            strip, room = room.cut_top(height - GAP, GAP)
            for panel, cell in zip(row, strip.columns(len(row), GAP), strict=True):
                panel.draw(ui, cell)


def _end_of(room: Rect, height: float, top: bool) -> Rect:
    strip, _ = room.cut_top(height) if top else room.cut_bottom(height)
    return strip


def _square_within(area: Rect, picture: Rect, least_side: float) -> Rect:
    """Nearly the largest that fits, and as close to the picture's centre as that allows."""
    side = max(min(area.width, area.height), least_side)
    x = _start_within(area.x, area.right, side, picture.width)
    y = _start_within(area.y, area.bottom, side, picture.height)
    return Rect(x, y, side, side).inset(0.01 * side)


def _start_within(low: float, high: float, side: float, whole: float) -> float:
    start = min(max((whole - side) / 2, low), high - side)
    return min(max(start, 0), whole - side)
