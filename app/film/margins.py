"""What stands beside a film's stage, and never over it: the caption, the readout and any panels."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

from app.run.energy_balance import EnergyBalance
from app.scene.film import Film
from app.view import fonts
from app.view.canvas import Align
from app.view.numbers import fixed, in_units, short
from app.view.panels.catalogue import PANELS
from app.view.panels.panel import Panel
from app.view.rect import Rect
from app.view.theme import Colour
from app.view.widgets.ui import Ui

# In design units, of which the picture's shorter side has 720.
EDGE, GAP, FADE = 36.0, 10.0, 16.0
COLUMN, CARD = 228.0, 240.0
WIDE, TALL = 1.25, 1.5  # ratios of the sides, past which the words go beside the stage, or are set larger
PANELS_SHARE = 0.3  # of the height, at most, when they are under the stage
FADE_STEPS = 16
BALANCES = (0.6, 0.7, 0.8, 0.9, 1.0)  # shares of a width that wrapping tries


class Line(NamedTuple):
    text: str
    size: float
    colour: Colour
    bold: bool = False

    @property
    def height(self) -> float:
        return 1.2 * self.size + 5


class Block(NamedTuple):
    lines: list[Line]
    rect: Rect
    align: Align


@dataclass
class Margins:
    """Laid out on construction. `speed` is simulated seconds in one of the film's."""

    ui: Ui
    film: Film
    speed: float

    def __post_init__(self) -> None:
        self.stage = picture = self.ui.canvas.rect
        self._blocks: list[Block] = []
        self.flaws: list[str] = []  # of the caption, in words
        self._panels = [panel for name, panel in PANELS.items() if name in self.film.panels]
        self._shelf, self._across = picture, 1  # where the panels go, and how many side by side
        if picture.width >= WIDE * picture.height:
            self._beside()
        else:
            self._above_and_below(picture.height >= TALL * picture.width)
        # Centred on the picture where that costs no size.
        self.clear, (x, y) = self.stage, picture.centre
        side = min(self.clear.width, self.clear.height)
        x = min(max(x - side / 2, self.clear.x), self.clear.right - side)
        y = min(max(y - side / 2, self.clear.y), self.clear.bottom - side)
        self.stage = Rect(x, y, side, side).inset(0.01 * side)

    def draw(self, fade: bool = True) -> None:
        if fade:
            self._cover()
        for lines, rect, align in self._blocks:
            x, y = {"left": rect.x, "centre": rect.centre[0], "right": rect.right}[align], rect.y
            for text, size, colour, bold in lines:
                height = Line(text, size, colour).height
                self.ui.canvas.text(text, x, y + height / 2, colour, size, align, bold, rect.width)
                y += height
        if self._panels:
            self._draw_panels()

    def _beside(self) -> None:
        if self.film.caption or self.film.readout:
            strip, self.stage = self.stage.cut_left(EDGE + COLUMN + FADE)
            column, readout = Rect(EDGE, EDGE, COLUMN, strip.height - 2 * EDGE), self._readout(1)
            self._blocks += [
                Block(self._caption(COLUMN, 1, 4), column, "left"),
                Block(readout, column.cut_bottom(_height(readout))[0], "left"),
            ]
        if self._panels:
            strip, self.stage = self.stage.cut_right(FADE + CARD + EDGE)
            self._shelf = Rect(strip.x + FADE, EDGE, CARD, strip.height - 2 * EDGE)

    def _above_and_below(self, tall: bool) -> None:
        room, top, bottom = self.stage.inset(EDGE, 2.5 * EDGE if tall else 0.6 * EDGE), 0.0, 0.0
        if tall:
            caption, readout = self._caption(room.width, 1.4, 2), self._readout(1.3)
            self._blocks += [Block(caption, room, "centre")]
            self._blocks += [Block(readout, room.cut_bottom(_height(readout))[0], "centre")]
            top, bottom = _height(caption), _height(readout)
        else:
            readout = self._readout(0.85)
            corner, rest = room.cut_right(200 if readout else 0, GAP)
            caption = self._caption(rest.width, 0.9, 1)
            self._blocks += [Block(caption, rest, "left"), Block(readout, corner, "right")]
            top = max(_height(caption), _height(readout))
        if self._panels:
            self._across = min(len(self._panels), 2 if tall else 3)
            width = min(room.width, 1.3 * CARD * self._across)
            height = min(sum(self._row_heights(width)), PANELS_SHARE * self.stage.height)
            bottom += height + GAP
            self._shelf = Rect(room.centre[0] - width / 2, room.bottom - bottom, width, height)
        if top:
            self.stage = self.stage.cut_top(room.y + top + FADE)[1]
        if bottom:
            self.stage = self.stage.cut_bottom(room.y + bottom + FADE)[1]

    def _caption(self, width: float, scale: float, most: int) -> list[Line]:
        """At `most` so many lines of the title, and one more of the description."""
        scene, theme = self.ui.world.scene, self.ui.theme

        def wrapped(key: str, whole: Line, most: int) -> Iterator[Line]:
            # The narrowest wrapping that needs no more lines leaves no word alone on the last.
            ways = [
                self.ui.canvas.wrap(whole.text, share * width, whole.size, whole.bold) for share in BALANCES
            ]
            texts = min((way for way in ways if " ".join(way) == " ".join(ways[-1])), key=len)
            if len(texts) > most:
                self.flaws.append(f"the {key} is too long for the caption, and is cut short")
            if not all(map(fonts.has_font_for, texts[:most])):
                self.flaws.append(f"no installed font has all the letters of the {key}, so some are boxes")
            texts = (*texts[: most - 1], " ".join(texts[most - 1 : most + 1]))  # which ends in an ellipsis
            return (whole._replace(text=text) for text in texts if text)

        title, about = (
            Line(scene.title, 28 * scale, theme.text, True),
            Line(scene.description, 16 * scale, theme.muted),
        )
        gap = Line("", 2, theme.text)
        if not self.film.caption:
            return []
        return [*wrapped("title", title, most), gap, *wrapped("description", about, most + 1)]

    def _readout(self, scale: float) -> list[Line]:
        """Always as tall, so that the stage stays put when the speed changes."""
        if not self.film.readout:
            return []
        world, theme, balance = self.ui.world, self.ui.theme, EnergyBalance.of(self.ui.world.timeline)
        count, (divisor, unit, decimals) = world.simulation.count, in_units(balance.scale, "J")
        pace = "paused" if world.paused else f"{short(float(f'{self.speed:.2g}'))}× speed"
        facts = (
            f"{count:,} members" if count > 1 else f"Energy {fixed(balance.total / divisor, decimals)} {unit}"
        )
        if world.view.draw == "map":
            facts = "A start for each pixel"
        return [
            Line("" if pace == "1× speed" else pace, 16 * scale, theme.accent),
            Line(f"{fixed(world.time, 2)} s", 36 * scale, theme.text),
            Line(facts, 16 * scale, theme.muted),
        ]

    def _cover(self) -> None:
        """Fade out whatever a zoom has pushed under the words."""
        canvas, colour, stage, picture = (
            self.ui.canvas,
            self.ui.theme.background,
            self.clear,
            self.ui.canvas.rect,
        )
        step = FADE / FADE_STEPS
        sides = [
            (Rect.cut_left, stage.x), (Rect.cut_right, picture.right - stage.right),
            (Rect.cut_top, stage.y), (Rect.cut_bottom, picture.bottom - stage.bottom),
        ]  # fmt: skip
        for cut, depth in sides:
            if depth > FADE:
                strip, rest = cut(picture, depth - FADE)
                canvas.box(strip, colour)
                for k in range(FADE_STEPS):
                    strip, rest = cut(rest, step)
                    canvas.box(strip, colour, opacity=1 - ((k + 0.5) / FADE_STEPS) ** 2)

    def _rows(self) -> list[list[Panel]]:
        across = self._across
        return [self._panels[k * across :][:across] for k in range(ceil(len(self._panels) / across))]

    def _row_heights(self, width: float) -> list[float]:
        cell = width / self._across
        return [
            max(each.height(self.ui, cell) * min(each.stretch, 1.3) for each in row) + GAP
            for row in self._rows()
        ]

    def _draw_panels(self) -> None:
        """A film cannot scroll, so they are drawn smaller until they fit."""
        heights = self._row_heights(self._shelf.width)
        shrink = min(1.0, self._shelf.height / sum(heights), self._shelf.width / self._across / CARD)
        ui = Ui(self.ui.canvas.in_units_of(self.ui.canvas.unit * shrink), self.ui.world, self.ui.overlay)
        room = self._shelf.scaled(1 / shrink)
        for row, height in zip(self._rows(), heights, strict=True):
            strip, room = room.cut_top(height - GAP, GAP)
            for panel, cell in zip(row, strip.columns(len(row), GAP), strict=True):
                panel.draw(ui, cell)


def _height(lines: list[Line]) -> float:
    return sum(line.height for line in lines)
