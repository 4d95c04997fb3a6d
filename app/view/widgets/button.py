"""Buttons, and rows of them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from app.view.overlay import Overlay
from app.view.rect import Rect
from app.view.theme import BODY, mix
from app.view.widgets.icons import ICONS
from app.view.widgets.ui import Ui, Widget
from app.world.bindings import BY_KEY, Intent


@dataclass
class Button(Widget):
    label: str  # words, or the name of an icon
    intent: Intent
    on: bool = False
    quiet: bool = False  # no plate until the pointer comes

    def draw(self, ui: Ui) -> None:
        theme, (x, y) = ui.theme, self.rect.centre
        plate = mix(theme.card, theme.accent, 0.2) if self.on else theme.raised
        if ui.hovering(self):
            ui.canvas.box(self.rect, mix(plate, theme.text, 0.12), 6)
        elif self.on or not self.quiet:
            ui.canvas.box(self.rect, plate, 6)
        colour = (
            theme.accent if self.on else theme.muted if self.quiet and not ui.hovering(self) else theme.text
        )
        if self.label in ICONS:
            ICONS[self.label](ui.canvas, x, y, colour)
        else:
            ui.canvas.text(self.label, x, y, colour, BODY - 1, "centre", fit=self.rect.width - 4)

    def press(self, overlay: Overlay, x: float, y: float) -> Intent:
        return self.activate(overlay)

    def activate(self, overlay: Overlay) -> Intent:
        return self.intent


@dataclass
class Tab(Button):
    """Its id is its group's, a dot, then its label."""

    def activate(self, overlay: Overlay) -> Intent:
        overlay.tabs[self.id.rpartition(".")[0]] = self.label
        return None


def key_button(
    ui: Ui, rect: Rect, key: str, label: str, on: bool = False, quiet: bool = False, owner: str = "key"
) -> None:
    """A button that does what a key does, and teaches that key in its tooltip."""
    binding = BY_KEY[key]
    name = f"{'bar' if quiet else owner}.{key}"
    ui.add(
        Button(
            name, rect, label, binding.intent(ui.world), on, quiet, tip=f"{binding.text}  ({binding.label})"
        )
    )


def choices(
    ui: Ui, name: str, rect: Rect, labels: Mapping[str, str], chosen: Callable[[str], bool],
    intent: Callable[[str], Intent], tip: str,
) -> None:  # fmt: skip
    """A button for each option, side by side."""
    for (option, label), cell in zip(labels.items(), rect.columns(len(labels), 4), strict=True):
        ui.add(Button(f"{name}.{option}", cell, label, intent(option), chosen(option), tip=tip))


def tabs(ui: Ui, name: str, rect: Rect, labels: list[str]) -> str:
    """Returns the one that is open."""
    chosen = ui.overlay.tabs.get(name, labels[0])
    chosen = chosen if chosen in labels else labels[0]
    for label, cell in zip(labels, rect.columns(len(labels), 2), strict=True):
        ui.add(Tab(f"{name}.{label}", cell, label, None, label == chosen, True, tip=f"Show {label.lower()}"))
    return chosen
