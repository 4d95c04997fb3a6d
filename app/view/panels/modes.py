"""The normal modes, as small pictures. A click launches one."""

from dataclasses import dataclass, replace
from math import ceil, tau

import numpy as np

from app.instruments.modes import ModesInstrument
from app.scene.text.writing import short
from app.view.numbers import subscripted
from app.view.panels.panel import Instruments, Panel
from app.view.rect import Rect
from app.view.stage.small_picture import SmallPicture, can_draw
from app.view.theme import BODY, PADDING, SMALL, mix
from app.view.widgets.button import Button
from app.view.widgets.card import CARD_HEIGHT, card
from app.view.widgets.notes import note
from app.view.widgets.ui import Ui
from app.world.commands import LaunchMode
from physics.arrays import Array, ensemble_of
from physics.linear.modes import Modes
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import tr

CELL_HEIGHT = 128.0
LEAST_CELL_WIDTH = 72.0
GAP = 6.0
LINE_HEIGHT = 14.0
WIDEST_SWING = 0.9  # of a coordinate in a picture, in radians or reaches
FARTHEST_MOVE = 0.22  # of a body, in reaches
MOST_CLOSING = 0.4  # of the gap between two bodies
LEAST_GAP = 0.1  # of the reach. Closer bodies overlap anyway
BODY_SIZE = 0.34  # as a share of that on the stage


@dataclass(kw_only=True)
class ModeButton(Button):
    modes: Modes
    index: int

    def draw(self, ui: Ui) -> None:
        theme = ui.theme
        background = mix(theme.background, theme.accent, 0.12) if self.on else theme.background
        ui.canvas.box(self.rect, mix(background, theme.text, 0.08 * ui.hovering(self)), 6)
        words, picture = self.rect.inset(4).cut_bottom(2 * LINE_HEIGHT, 2)
        with ui.canvas.clipped(picture):
            _draw_poses(ui, picture, self.modes, self.index)
        omega = self.modes.omega[self.index]
        x = words.centre[0]
        colour = theme.accent if self.on else theme.text
        frequency = f"{short(omega, 3)} rad/s"  # not translated
        ui.canvas.text(frequency, x, words.y + 7, colour, BODY - 1, "centre", fit=words.width)
        period = f"{short(tau / omega, 3)} s" if omega else tr("no swing")
        ui.canvas.text(period, x, words.bottom - 7, theme.muted, SMALL, "centre", fit=words.width)
        ui.canvas.text(str(self.index + 1), self.rect.x + 6, self.rect.y + 10, theme.muted, SMALL)


def pictured_swing(mechanism: Mechanism, modes: Modes, index: int, t: float) -> Array:
    """Large, but not so large that a body leaves the picture or runs into another."""
    swing: Array = modes.shapes[index] / np.abs(modes.shapes[index] / mechanism.scales).max()
    ends = [part.end for part in mechanism.parts]
    places = mechanism.points(ensemble_of(modes.q), t)[ends, :, 0]
    moves = mechanism.point_jacobians(modes.q[None], t)[ends, 0] @ swing
    farthest = np.linalg.norm(moves, axis=1).max() / mechanism.reach
    gaps = places[:, None] - places
    squares = np.square(gaps).sum(axis=-1)
    apart = squares > (LEAST_GAP * mechanism.reach) ** 2
    closing = np.abs((gaps * (moves[:, None] - moves)).sum(axis=-1))[apart] / squares[apart]
    return swing / float(
        max(1 / WIDEST_SWING, farthest / FARTHEST_MOVE, closing.max(initial=0) / MOST_CLOSING)
    )


def _draw_poses(ui: Ui, rect: Rect, modes: Modes, index: int) -> None:
    """At one end of the swing, and faintly at the other. With no bodies, there are bars."""
    mechanism = ui.world.mechanism
    t = ui.world.simulation.scene.t
    swing = pictured_swing(mechanism, modes, index, t)
    poses = np.array([modes.q - swing, modes.q + swing])
    if not can_draw(mechanism, poses, t):
        _draw_bars(ui, rect, modes, index)
        return
    shrink = BODY_SIZE * min(1, (3 / len(mechanism.parts)) ** 0.5)
    canvas = ui.canvas.in_units_of(shrink * ui.canvas.unit)
    picture = SmallPicture(canvas, rect.inset(9).scaled(1 / shrink), mechanism, poses, t)
    picture.draw(replace(ui.theme, ink=True))  # which has no glow


def _draw_bars(ui: Ui, rect: Rect, modes: Modes, index: int) -> None:
    """A bar for each coordinate. One that starts with a rate in place of a displacement has an outline."""
    mechanism = ui.world.mechanism
    swings: Array = np.array([modes.shapes[index], modes.rates[index] / (modes.omega[index] or 1)])
    swings = swings / mechanism.scales / np.abs(swings / mechanism.scales).max()
    names, area = rect.inset(6, 4).trimmed(top=8).cut_bottom(LINE_HEIGHT)
    middle = area.centre[1]
    ui.canvas.line((area.x, middle), (area.right, middle), 1, ui.theme.faint)
    for k, cell in enumerate(area.columns(mechanism.size, 2)):
        for share, stroke in zip(swings[:, k], (0, 1.2), strict=True):
            height = abs(share) * area.height / 2
            bar = Rect(cell.x, middle - height * (share > 0), cell.width, height).inset(cell.width / 4, 0)
            if height > 0.5:
                ui.canvas.box(bar, ui.theme.nth(k), stroke=stroke)
        name = subscripted(mechanism.coordinates[k].name)
        ui.canvas.text(
            name, cell.centre[0], names.centre[1], ui.theme.nth(k), SMALL, "centre", fit=cell.width
        )


def _draw(ui: Ui, rect: Rect) -> None:
    room = card(ui, rect, tr("Normal modes"))
    reading = ui.readings.of(ModesInstrument)
    modes = reading.value
    if not modes or reading.refusal:
        note(ui, room, reading.refusal or tr("Finding the equilibrium…"))
        return
    lines = [line for text in modes.notes for line in ui.canvas.wrap(tr(text), room.width, SMALL)]
    ui.state.own(NoteLines).count = len(lines)
    notes, room = room.cut_bottom(LINE_HEIGHT * len(lines), 4)
    for k, line in enumerate(lines):
        ui.canvas.text(line, notes.x, notes.y + LINE_HEIGHT * (k + 0.5), ui.theme.muted, SMALL)
    count = len(modes.omega)
    columns = _columns(count, room.width)
    height = (room.height + GAP) / ceil(count / columns) - GAP
    start = ui.world.simulation.scene.mode
    for k in range(count):
        row = Rect(room.x, room.y + k // columns * (height + GAP), room.width, height)
        cell = row.columns(columns, GAP)[k % columns]
        on = start is not None and k + 1 in start.numbers
        tip = tr("Launch mode {k}. The numbers are its angular frequency and its period", k=k + 1)
        ui.add(ModeButton(f"modes.{k + 1}", cell, "", LaunchMode(k + 1), on, tip=tip, modes=modes, index=k))


@dataclass
class NoteLines:
    """How many the last frame had, since a layout comes before the readings."""

    count: int = 0


def _columns(count: int, width: float) -> int:
    return max(1, min(count, int((width + GAP) / (LEAST_CELL_WIDTH + GAP))))


def _height(ui: Ui, width: float) -> float:
    count = ui.world.mechanism.size
    rows = ceil(count / _columns(count, width - 2 * PADDING))
    return CARD_HEIGHT + rows * (CELL_HEIGHT + GAP) + LINE_HEIGHT * ui.state.own(NoteLines).count


def _instruments(ui: Ui, rect: Rect) -> Instruments:
    yield ModesInstrument(ui.world.simulation.scene)


def _redraw_key(ui: Ui) -> object:
    return ui.readings.of(ModesInstrument), ui.world.simulation.scene


PANEL = Panel(_draw, least_height=_height, redraw_key=_redraw_key, instruments=_instruments)
