"""The bar along the bottom: transport, the timeline, and ways into everything else."""

from dataclasses import dataclass

from app.view.chrome.trust import draw_trust, trust_words
from app.view.numbers import fixed, short
from app.view.overlay import Overlay
from app.view.rect import Rect
from app.view.theme import SMALL
from app.view.widgets.button import key_button
from app.view.widgets.ui import Backdrop, Ui, Widget
from app.world.bindings import PLOTS, Intent
from app.world.commands import Seek

HEIGHT = 40.0
SHORTEST_SPAN = 20.0  # seconds


@dataclass
class Scrubber(Widget):
    time: float
    end: float
    span: float
    slides = True

    @property
    def track(self) -> Rect:
        return Rect(self.rect.x + 8, self.rect.centre[1] - 2, self.rect.width - 16, 4)

    def x_of(self, t: float) -> float:
        return self.track.x + self.track.width * t / self.span

    def draw(self, ui: Ui) -> None:
        canvas, theme, track = ui.canvas, ui.theme, self.track
        canvas.box(track, theme.raised, 2)
        canvas.box(track._replace(width=self.x_of(self.end) - track.x), theme.line, 2)
        canvas.box(track._replace(width=self.x_of(self.time) - track.x), theme.faint, 2)
        draw_trust(ui, track, self.x_of)
        for t in ui.world.timeline.edited_near(self.span / 200):
            canvas.box(Rect(self.x_of(t), track.bottom + 3, track.width / 200, 2), theme.nth(3))
        if (stop := ui.world.stop_at) and stop <= self.span:
            canvas.box(Rect(self.x_of(stop) - 1, track.y - 5, 2, 14), theme.text)
        canvas.disc((self.x_of(self.time), track.centre[1]), 5.5 + ui.hovering(self), theme.accent)

    def drag(self, overlay: Overlay, x: float, y: float) -> Intent:
        return Seek(round((x - self.track.x) / self.track.width * self.span * 60) / 60)

    def nudge(self, overlay: Overlay, steps: float) -> Intent:
        return Seek(self.time + steps / 4)


def span_of(end: float) -> float:
    """The seconds that the timeline shows."""
    span = SHORTEST_SPAN
    while span < end:
        span *= 2
    return span


def draw_toolbar(ui: Ui, rect: Rect) -> None:
    world, overlay, canvas = ui.world, ui.overlay, ui.canvas
    ui.add(Backdrop("toolbar", rect))
    canvas.box(rect, ui.theme.card)
    room = rect.inset(8, 6)
    for key, icon in (("R", ":restart"), ("Space", ":play" if world.paused else ":pause"), ("N", ":frame")):
        cell, room = room.cut_left(30, 2)
        key_button(ui, cell, key, icon, quiet=True)

    panels = set(world.view.panels)
    buttons = [
        ("1", "Controls", "controls" in panels), ("3", "Plots", set(PLOTS) <= panels),
        ("G", "Scenes", overlay.dialog == "gallery"), ("V", ":record", overlay.recorded is not None),
        ("H", "Help", overlay.dialog == "help"),
    ][0 if rect.width > 640 else -1 :]  # fmt: skip
    widths = [30 if label[0] == ":" else canvas.text_width(label) + 14 for _, label, _ in buttons]
    right, room = room.cut_right(sum(widths) + 2 * len(widths), 10)
    speed, room = room.cut_right(98, 2)
    length, room = room.cut_right(40)

    end, trust = world.timeline.end, trust_words(overlay.readings.trust.value)
    span, tip = span_of(end), "Drag to rewind, then press Space to go on from there"
    ui.add(Scrubber("timeline", room, world.time, end, span, tip=f"{trust}. {tip}" if trust else tip))
    canvas.text(f"{fixed(span, 0)} s", length.x, length.centre[1], ui.theme.muted, SMALL)
    key_button(ui, speed.cut_left(24)[0], "Left", "−", quiet=True)
    canvas.text(
        f"{short(world.speed, 3)}×",
        *speed.centre,
        ui.theme.text if world.speed == 1 else ui.theme.accent,
        align="centre",
    )
    key_button(ui, speed.cut_right(24)[0], "Right", "+", quiet=True)
    for (key, label, on), width in zip(buttons, widths, strict=True):
        cell, right = right.cut_left(width, 2)
        key_button(ui, cell, key, label, on, quiet=True)
