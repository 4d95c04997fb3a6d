"""The gallery: a picture and a description of each preset."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import ceil

import pygame

from app.scene.presets import PresetLabel
from app.view.chrome.dialog import DialogButton, dialog
from app.view.rect import Rect
from app.view.theme import SMALL, mix
from app.view.widgets.scroller import scrolling
from app.view.widgets.ui import Ui
from app.world.bindings import Action, OpenNamed

ITEM_WIDTH = 370.0
ITEM_HEIGHT = 104.0
GAP = 8.0


@dataclass
class GalleryItem:
    """A preset. Its picture arrives later."""

    label: PresetLabel
    picture: pygame.Surface | None = None


@dataclass(kw_only=True)
class GalleryButton(DialogButton):
    item: GalleryItem

    def draw(self, ui: Ui) -> None:
        canvas = ui.canvas
        theme = ui.theme
        canvas.box(self.rect, mix(theme.raised, theme.text, 0.1 if ui.hovering(self) else 0), 8)
        square, room = self.rect.inset(6).cut_left(ITEM_HEIGHT - 12, 10)
        canvas.box(square, theme.background)
        if self.item.picture:
            canvas.picture(_scaled(self.item.picture, round(square.width * canvas.unit)), square.x, square.y)
        else:
            canvas.text("drawing…", *square.centre, theme.faint, SMALL, "centre")
        colour = theme.accent if self.on else theme.text
        canvas.text(self.item.label.title, room.x, room.y + 11, colour, bold=True, fit=room.width)
        lines = canvas.wrap(self.item.label.description, room.width, SMALL)
        for k, line in enumerate((*lines[:3], " ".join(lines[3:]))):
            canvas.text(line, room.x, room.y + 32 + 15 * k, theme.muted, SMALL, fit=room.width)


def draw_gallery(ui: Ui, area: Rect, items: Sequence[GalleryItem]) -> None:
    count = min(4, max(1, int((area.width - 56) / (ITEM_WIDTH + GAP))))
    height = ceil(len(items) / count) * (ITEM_HEIGHT + GAP)
    hint = "PageDown and PageUp step through them"
    room = dialog(ui, area, (count * (ITEM_WIDTH + GAP), height), "Scenes", hint, Action.GALLERY)
    with scrolling(ui, "gallery.scroll", room, height) as content:
        columns = content.columns(count, GAP)
        for k, item in enumerate(items):
            row, column = divmod(k, count)
            cell = columns[column]._replace(y=content.y + 2 + row * (ITEM_HEIGHT + GAP), height=ITEM_HEIGHT)
            name = item.label.name
            showing = item.label.title == ui.world.simulation.scene.title
            tip = f"swinglab play {name}"
            ui.add(GalleryButton(f"gallery.{name}", cell, "", OpenNamed(name), showing, item=item, tip=tip))


@lru_cache(maxsize=64)
def _scaled(picture: pygame.Surface, side: int) -> pygame.Surface:
    return pygame.transform.smoothscale(picture, (side, side))
