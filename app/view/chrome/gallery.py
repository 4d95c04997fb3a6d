"""The gallery: a picture and a description of each preset, and of each slide of a lesson."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from math import ceil
from typing import NamedTuple

import pygame

from app.view.chrome.dialog import DialogButton, dialog
from app.view.rect import Rect
from app.view.theme import SMALL, mix
from app.view.widgets.form import KeyLabel
from app.view.widgets.scroller import scrolling
from app.view.widgets.ui import Ui
from app.world.intents import Action, Intent
from swinglab_language import tr

ITEM_WIDTH = 370.0
ITEM_HEIGHT = 104.0
GAP = 8.0
HEADING_HEIGHT = 30.0
MOST_LINES = 4  # of a description


class GalleryItem(NamedTuple):
    id: str
    heading: str
    title: str
    description: str
    opens: Intent
    tip: str
    showing: bool = False  # whether it is on the stage
    picture: pygame.Surface | None = None  # it arrives later
    faulty: bool = False


@dataclass(kw_only=True)
class GalleryButton(DialogButton):
    item: GalleryItem

    def draw(self, ui: Ui) -> None:
        canvas = ui.canvas
        theme = ui.theme
        canvas.box(self.rect, mix(theme.raised, theme.text, 0.1 if ui.hovering(self) else 0), 8)
        square, room = self.rect.inset(6).cut_left(ITEM_HEIGHT - 12, 10)
        canvas.box(square, theme.background)
        if self.item.faulty:
            canvas.text(tr("left out"), *square.centre, theme.warning, SMALL, "centre")
        elif self.item.picture:
            canvas.picture(_scaled(self.item.picture, round(square.width * canvas.unit)), square.x, square.y)
        else:
            canvas.text(tr("drawing…"), *square.centre, theme.faint, SMALL, "centre")
        colour = theme.accent if self.on else theme.text
        canvas.text(self.item.title, room.x, room.y + 11, colour, bold=True, fit=room.width)
        lines = canvas.wrap(self.item.description, room.width, SMALL)
        for k, line in enumerate(lines[:MOST_LINES]):
            ending = "…" if k + 1 == MOST_LINES < len(lines) else ""
            canvas.text(line + ending, room.x, room.y + 32 + 15 * k, theme.muted, SMALL, fit=room.width)


def draw_gallery(ui: Ui, area: Rect, items: Sequence[GalleryItem]) -> None:
    columns = min(4, max(1, int((area.width - 56) / (ITEM_WIDTH + GAP))))
    groups = {heading: list(group) for heading, group in groupby(items, lambda item: item.heading)}
    height = sum(_group_height(group, columns) for group in groups.values())
    hint = tr("PageDown and PageUp step through them")
    size = columns * (ITEM_WIDTH + GAP), height
    room = dialog(ui, area, size, tr("Scenes"), hint, Action.GALLERY, KeyLabel("Ctrl+O", tr("Open a file…")))
    with scrolling(ui, "gallery.scroll", room, height) as content:
        for heading, group in groups.items():
            cell, content = content.cut_top(_group_height(group, columns))
            _draw_group(ui, cell, heading, group, columns)


def _group_height(items: list[GalleryItem], columns: int) -> float:
    return HEADING_HEIGHT + ceil(len(items) / columns) * (ITEM_HEIGHT + GAP)


def _draw_group(ui: Ui, room: Rect, heading: str, items: list[GalleryItem], columns: int) -> None:
    top, room = room.cut_top(HEADING_HEIGHT)
    ui.canvas.text(heading.upper(), top.x + 6, top.bottom - 13, ui.theme.muted, SMALL, bold=True)
    cells = room.columns(columns, GAP)
    for k, item in enumerate(items):
        row, column = divmod(k, columns)
        cell = cells[column]._replace(y=room.y + row * (ITEM_HEIGHT + GAP), height=ITEM_HEIGHT)
        ui.add(
            GalleryButton(f"gallery.{item.id}", cell, "", item.opens, item.showing, item=item, tip=item.tip)
        )


@lru_cache(maxsize=64)
def _scaled(picture: pygame.Surface, side: int) -> pygame.Surface:
    return pygame.transform.smoothscale(picture, (side, side))
