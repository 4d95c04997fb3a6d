"""The bar along the bottom: play and pause, the timeline, and ways into everything else."""

from dataclasses import dataclass
from typing import NamedTuple

from app.instruments.trust import TrustInstrument
from app.scene.text.writing import short
from app.view.chrome.track import TimelineTrack, span_of
from app.view.chrome.trust import draw_trust, trust_text
from app.view.numbers import fixed
from app.view.rect import Rect
from app.view.theme import SMALL
from app.view.ui_state import UiState
from app.view.widgets import icons
from app.view.widgets.button import key_button
from app.view.widgets.redrawing import draw_if_changed, every_few_frames
from app.view.widgets.ui import Backdrop, Ui, Widget
from app.world.bindings import CHAOS_PANELS, PLOTS
from app.world.commands import Seek
from app.world.intents import Intent
from swinglab_language import sentences, tr

HEIGHT = 40.0
ICON_WIDTH = 30.0
SPEED_WIDTH = 90.0
LEAST_TIMELINE = 190.0
# A narrow toolbar leaves out these buttons, in this order.
DISPENSABLE = ("3", "6", "G", "E", "C", "V", "1")


class ToolbarButton(NamedTuple):
    key: str
    label: str | icons.Icon
    on: bool = False

    def width(self, ui: Ui) -> float:
        return ui.canvas.text_width(self.label) + 10 if isinstance(self.label, str) else ICON_WIDTH

    def add(self, ui: Ui, cell: Rect) -> None:
        key_button(ui, cell, self.key, self.label, self.on, flat=True, group="bar")


@dataclass
class Scrubber(Widget):
    track: TimelineTrack
    time: float

    adjustable = True

    def draw(self, ui: Ui) -> None:
        canvas = ui.canvas
        theme = ui.theme
        track = self.track
        rect = track.rect
        canvas.box(rect, theme.raised, 2)
        canvas.box(track.up_to(ui.world.timeline.end), theme.line, 2)
        canvas.box(track.up_to(self.time), theme.faint, 2)
        if horizon := ui.readings.of(TrustInstrument).value:
            draw_trust(ui, track, horizon)
        for t in ui.world.timeline.edit_times(track.span / 200):
            canvas.box(Rect(track.x_of(t), rect.bottom + 3, rect.width / 200, 2), theme.nth(3))
        stop = ui.world.stop_at
        if stop and track.start <= stop <= track.end:
            canvas.box(Rect(track.x_of(stop) - 1, rect.y - 5, 2, 14), theme.text)
        canvas.disc((track.x_of(self.time), rect.centre[1]), 6.5 if ui.hovering(self) else 5.5, theme.accent)

    def drag(self, state: UiState, x: float, y: float) -> Intent:
        return Seek(round(self.track.time_at(x) * 60) / 60)

    def nudge(self, state: UiState, steps: float) -> Intent:
        return Seek(self.time + steps / 4)


def draw_toolbar(ui: Ui, rect: Rect, recording: bool) -> None:
    world = ui.world
    run = world.paused, world.speed, world.stop_at, world.simulation.count, ui.readings.of(TrustInstrument)
    key = every_few_frames(phase=2)(ui), run, ui.state.dialog, recording
    draw_if_changed(ui, "toolbar", rect, key, lambda: _draw(ui, rect, recording))


def _draw(ui: Ui, rect: Rect, recording: bool) -> None:
    ui.add(Backdrop("toolbar", rect))
    ui.canvas.box(rect, ui.theme.card)
    play_or_pause = icons.play if ui.world.paused else icons.pause
    on_left = [
        ToolbarButton("R", icons.restart),
        ToolbarButton("Space", play_or_pause),  # not translated
        ToolbarButton("N", icons.next_frame),
    ]
    room = _buttons(ui, rect.inset(8, 6), on_left)
    on_right = _fitting(ui, _labelled_buttons(ui, recording), room.width - LEAST_TIMELINE - SPEED_WIDTH)
    right, room = room.cut_right(sum(button.width(ui) + 2 for button in on_right), 10)
    speed, room = room.cut_right(SPEED_WIDTH, 2)
    _timeline(ui, room)
    _speed(ui, speed)
    _buttons(ui, right, on_right)


def _labelled_buttons(ui: Ui, recording: bool) -> list[ToolbarButton]:
    panels = set(ui.world.view.panels)
    has_copies = ui.world.simulation.count > 1
    return [
        ToolbarButton("C" if has_copies else "E", tr("Copies"), has_copies),
        ToolbarButton("6", tr("Chaos"), set(CHAOS_PANELS) <= panels),
        ToolbarButton("3", tr("Plots"), set(PLOTS) <= panels),
        ToolbarButton("1", tr("Controls"), "controls" in panels),
        ToolbarButton("G", tr("Scenes"), ui.state.dialog == "gallery"),
        ToolbarButton("V", tr("● Record"), recording),
        ToolbarButton("H", tr("Help"), ui.state.dialog == "help"),
    ]


def _fitting(ui: Ui, buttons: list[ToolbarButton], width: float) -> list[ToolbarButton]:
    for key in DISPENSABLE:
        if sum(button.width(ui) + 2 for button in buttons) > width:
            buttons = [button for button in buttons if button.key != key]
    return buttons


def _buttons(ui: Ui, room: Rect, buttons: list[ToolbarButton]) -> Rect:
    """Returns the room that is left."""
    for button in buttons:
        cell, room = room.cut_left(button.width(ui), 2)
        button.add(ui, cell)
    return room


def _timeline(ui: Ui, room: Rect) -> None:
    label, room = room.cut_right(40)
    timeline = ui.world.timeline
    rect = Rect(room.x + 8, room.centre[1] - 2, room.width - 16, 4)
    track = TimelineTrack(rect, timeline.start_time, span_of(timeline))
    tip = tr("Drag to rewind, then press Space to go on from there")
    if horizon := ui.readings.of(TrustInstrument).value:
        tip = sentences(trust_text(horizon, track), tip)
    ui.add(Scrubber("timeline", room, track, ui.world.time, tip=tip))
    ui.canvas.text(f"{fixed(track.end, 0)} s", label.x, label.centre[1], ui.theme.muted, SMALL)


def _speed(ui: Ui, room: Rect) -> None:
    speed = ui.world.speed
    ToolbarButton("Left", "−").add(ui, room.cut_left(24)[0])  # not translated
    colour = ui.theme.text if speed == 1 else ui.theme.accent
    ui.canvas.text(f"{short(speed, 3)}×", *room.centre, colour, align="centre")
    ToolbarButton("Right", "+").add(ui, room.cut_right(24)[0])  # not translated
