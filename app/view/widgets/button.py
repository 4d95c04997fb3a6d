"""Buttons, and rows of them."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from app.view.rect import Rect
from app.view.theme import BODY, Colour, mix
from app.view.ui_state import UiState
from app.view.widgets.icons import Icon
from app.view.widgets.ui import Ui, Widget
from app.world.bindings import BY_KEY
from app.world.intents import Intent
from swinglab_language import tr

SIZE = BODY - 1
MARGINS = 4.0  # at the two ends of a label, together
GAP = 4.0


@dataclass
class Button(Widget):
    label: str | Icon
    intent: Intent
    on: bool = False
    flat: bool = False  # no background until the pointer comes

    def draw(self, ui: Ui) -> None:
        theme = ui.theme
        background = mix(theme.card, theme.accent, 0.2) if self.on else theme.raised
        if ui.hovering(self):
            ui.canvas.box(self.rect, mix(background, theme.text, 0.12), 6)
        elif self.on or not self.flat:
            ui.canvas.box(self.rect, background, 6)
        x, y = self.rect.centre
        if isinstance(self.label, str):
            room = self.rect.width - MARGINS
            ui.canvas.text(self.label, x, y, self._colour(ui), SIZE, "centre", fit=room)
            if ui.canvas.text_width(self.label, SIZE) > room:
                self.tip = f"{self.label}: {self.tip}" if self.tip else self.label
        else:
            self.label(ui.canvas, x, y, self._colour(ui))

    def press(self, state: UiState, x: float, y: float) -> Intent:
        return self.activate(state)

    def activate(self, state: UiState) -> Intent:
        return self.intent

    def _colour(self, ui: Ui) -> Colour:
        if self.on:
            return ui.theme.accent
        return ui.theme.muted if self.flat and not ui.hovering(self) else ui.theme.text


@dataclass(kw_only=True)
class Tab(Button):
    group: str
    name: str

    def activate(self, state: UiState) -> Intent:
        state.tabs[self.group] = self.name
        return None


def key_button(
    ui: Ui, rect: Rect, key: str, label: str | Icon, on: bool = False, flat: bool = False, group: str = "key"
) -> None:
    """A button that does what a key does, and names that key in its tooltip."""
    binding = BY_KEY[key]
    ui.add(Button(f"{group}.{key}", rect, label, binding.intent(ui.world), on, flat, tip=binding.tip))


def choices(
    ui: Ui,
    group: str,
    rect: Rect,
    labels: Mapping[str, str],
    chosen: Collection[str],
    intent: Callable[[str], Intent],
    tip: str,
) -> None:
    """A button for each option, side by side."""
    for (option, label), cell in zip(labels.items(), _cells(ui, rect, labels.values()), strict=True):
        ui.add(Button(f"{group}.{option}", cell, label, intent(option), option in chosen, tip=tip))


def _cells(ui: Ui, row: Rect, labels: Collection[str]) -> list[Rect]:
    """They are equal, unless a label needs more room and the others can spare it."""
    cells = row.columns(len(labels), GAP)
    needed = [ui.canvas.text_width(label, SIZE) + MARGINS for label in labels]
    spare = cells[0].width - sum(needed) / len(needed)
    if max(needed) <= cells[0].width or spare < 0:
        return cells
    for k, width in enumerate(needed):
        cells[k], row = row.cut_left(width + spare, GAP)
    return cells


def tabs(ui: Ui, group: str, rect: Rect, labels: Mapping[str, str]) -> str:
    """Returns the name of the one that is open."""
    chosen = ui.state.tabs.get(group, next(iter(labels)))
    for (name, label), cell in zip(labels.items(), rect.columns(len(labels), 2), strict=True):
        tip = tr("Show the {name} tab", name=label)
        ui.add(
            Tab(f"{group}.{name}", cell, label, None, name == chosen, True, tip=tip, group=group, name=name)
        )
    return chosen


def joint_button(ui: Ui, card: Rect, group: str) -> None:
    """In the corner of a card that shows one joint at a time."""
    rect = Rect(card.right - 74, card.y + 7, 64, 19)
    key_button(ui, rect, "J", tr("Joint {k}", k=ui.world.joint + 1), group=group)
