"""The help and the gallery, which cover the frame while they are open."""

from dataclasses import dataclass
from functools import lru_cache

import pygame

from app.view.overlay import GalleryItem, Overlay
from app.view.rect import Rect
from app.view.theme import BODY, LARGE, SMALL, mix
from app.view.widgets.button import Button
from app.view.widgets.scroller import scrolling
from app.view.widgets.ui import Backdrop, Ui
from app.world.bindings import GROUPS, Action, Binding, Intent, OpenNamed

HELP_ROW, HELP_COLUMN = 20.0, 290.0
TILE_WIDTH, TILE_HEIGHT = 370.0, 104.0


@dataclass
class HelpRow(Button):
    """Clicking it does what its key does."""

    keys: str = ""

    def draw(self, ui: Ui) -> None:
        canvas, (x, _, width, _), y = ui.canvas, self.rect, self.rect.centre[1]
        if ui.hovering(self) and self.intent:
            canvas.box(self.rect, ui.theme.raised, 5)
        canvas.text(self.keys, x + 6, y, ui.theme.accent, BODY - 1, fit=94)
        canvas.text(self.label, x + 102, y, ui.theme.text, BODY - 1, fit=width - 104)

    def activate(self, overlay: Overlay) -> Intent:
        overlay.dialog = None
        return None if self.intent is Action.HELP else self.intent


@dataclass
class GalleryButton(Button):
    exhibit: GalleryItem | None = None

    def draw(self, ui: Ui) -> None:
        assert self.exhibit
        canvas, theme, label = ui.canvas, ui.theme, self.exhibit.label
        canvas.box(self.rect, mix(theme.raised, theme.text, 0.1 * ui.hovering(self)), 8)
        frame, words = self.rect.inset(6).cut_left(TILE_HEIGHT - 12, 10)
        canvas.box(frame, theme.background)
        if self.exhibit.picture:
            canvas.picture(_fitted(self.exhibit.picture, round(frame.width * canvas.unit)), frame.x, frame.y)
        else:
            canvas.text("drawing…", *frame.centre, theme.faint, SMALL, "centre")
        canvas.text(
            label.title,
            words.x,
            words.y + 11,
            theme.accent if self.on else theme.text,
            bold=True,
            fit=words.width,
        )
        lines = canvas.wrap(label.description, words.width, SMALL)
        for k, line in enumerate((*lines[:3], " ".join(lines[3:]))):
            canvas.text(line, words.x, words.y + 32 + 15 * k, theme.muted, SMALL, fit=words.width)

    def activate(self, overlay: Overlay) -> Intent:
        overlay.dialog = None
        return self.intent


def draw_help(ui: Ui, area: Rect) -> None:
    count = min(4, max(1, int((area.width - 64) / HELP_COLUMN)))
    columns: list[list[tuple[str, tuple[Binding, ...]]]] = [[] for _ in range(count)]
    heights = [0.0] * count
    for title, bindings in GROUPS.items():
        shortest = heights.index(min(heights))
        columns[shortest].append((title, bindings))
        heights[shortest] += HELP_ROW * (len(bindings) + 1.7)
    room = _sheet(
        ui, area, count * HELP_COLUMN, max(heights), "Keys and mouse", "Click a row to do it", Action.HELP
    )
    with scrolling(ui, "help.scroll", room, max(heights)) as content:
        for groups, column in zip(columns, content.columns(count), strict=True):
            for title, bindings in groups:
                heading, column = column.cut_top(1.7 * HELP_ROW)
                ui.canvas.text(
                    title.upper(), heading.x + 6, heading.bottom - 11, ui.theme.muted, SMALL - 1, bold=True
                )
                for each in bindings:
                    row, column = column.cut_top(HELP_ROW)
                    ui.add(
                        HelpRow(f"help.{each.label}", row, each.text, each.intent(ui.world), keys=each.label)
                    )


def draw_gallery(ui: Ui, area: Rect) -> None:
    exhibits = ui.overlay.exhibits
    count = min(4, max(1, int((area.width - 56) / (TILE_WIDTH + 8))))
    height = -(-len(exhibits) // count) * (TILE_HEIGHT + 8)
    note = "PageDown and PageUp step through them"
    room = _sheet(ui, area, count * (TILE_WIDTH + 8), height, "Scenes", note, Action.GALLERY)
    with scrolling(ui, "gallery.scroll", room, height) as content:
        for k, exhibit in enumerate(exhibits):
            column = content.columns(count, 8)[k % count]
            cell = Rect(column.x, column.y + 2 + k // count * (TILE_HEIGHT + 8), column.width, TILE_HEIGHT)
            showing, tip = (
                exhibit.label.title == ui.world.simulation.scene.title,
                f"swinglab play {exhibit.label.name}",
            )
            ui.add(
                GalleryButton(
                    f"gallery.{exhibit.label.name}",
                    cell,
                    "",
                    OpenNamed(exhibit.label.name),
                    showing,
                    exhibit=exhibit,
                    tip=tip,
                )
            )


def _sheet(ui: Ui, area: Rect, width: float, height: float, title: str, note: str, closes: Action) -> Rect:
    """Takes every widget's place. Returns the room for content of this size, or as much as fits."""
    canvas, theme = ui.canvas, ui.theme
    ui.widgets.clear()
    ui.add(Backdrop("dialog", canvas.rect))
    canvas.box(area, theme.background)
    width, height = min(width + 32, area.width - 24), min(height + 68, area.height - 16)
    sheet = Rect(area.centre[0] - width / 2, area.centre[1] - height / 2, width, height)
    canvas.box(sheet, theme.card, 12)
    heading, room = sheet.inset(16, 14).cut_top(28, 8)
    close, heading = heading.cut_right(64, 12)
    ui.add(Button("dialog.close", close, "Close", closes, tip="Close  (Esc)"))
    taken = canvas.text(title, heading.x + 6, heading.centre[1], theme.text, LARGE, bold=True) + 24
    if taken + canvas.text_width(note, BODY - 1) < heading.width:
        canvas.text(note, heading.x + taken, heading.centre[1] + 1, theme.muted, BODY - 1)
    return room


@lru_cache(maxsize=64)
def _fitted(picture: pygame.Surface, side: int) -> pygame.Surface:
    return pygame.transform.smoothscale(picture, (side, side))
