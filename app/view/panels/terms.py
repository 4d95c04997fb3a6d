"""The terms of the lead's equation of motion, as numbers and as formulas."""

from collections.abc import Sequence

import numpy as np

from app.run.force_balance import ForceBalance
from app.scene.control import torque_units
from app.view.numbers import fixed, in_units, scientific, subscripted
from app.view.panels.panel import Panel, card, taking_turns
from app.view.rect import Rect
from app.view.theme import BODY, SMALL
from app.view.widgets.button import key_button, tabs
from app.view.widgets.ui import Backdrop, Ui
from physics.arrays import Array

ROW, LABEL, UNIT = 16.0, 44.0, 50.0
MOST_COLUMNS = 3

PART_TIPS = {
    "inertial": "M dv/dt. The three rows above the line add up to the three below it",
    "Coriolis": "h: the centrifugal and Coriolis terms",
    "gravity": "g: what it takes to hold against gravity and springs",
    "friction": "What the joint's friction and stops give",
    "hand": "Jᵀ F, from the force of the mouse",
    "motor": "What the control law and the Z and X keys give",
}


class NumberTable:
    """Rows of numbers. Of many coordinates it shows those around the chosen joint."""

    def __init__(self, ui: Ui, room: Rect) -> None:
        self.ui, self.room, size = ui, room, ui.world.mechanism.size
        first = max(0, min(ui.world.joint - 1, size - MOST_COLUMNS))
        self.shown = slice(first, first + MOST_COLUMNS)
        self.turning = [each.is_angle for each in ui.world.mechanism.coordinates[self.shown]]
        names = [subscripted(each.name) for each in ui.world.mechanism.coordinates[self.shown]]
        self._row("", names, "", muted=True)

    def unit(self, turning: str, sliding: str) -> str:
        return turning if any(self.turning) else sliding

    def add(self, label: str | Sequence[str], values: Array, unit: str, tiny: bool = False) -> None:
        """A vector, or a matrix with a label for the whole or for each row."""
        rows = np.atleast_2d(values)[:, self.shown]
        labels = [label, *[""] * len(rows)] if isinstance(label, str) else label
        self.ui.canvas.box(self.room.cut_top(1)[0], self.ui.theme.raised)
        self.room = self.room.cut_top(2)[1]
        for k, row in enumerate(rows.tolist()):
            self._row(
                labels[k],
                [scientific(each) if tiny and each < 0.01 else _number(each) for each in row],
                unit if k == 0 else "",
            )

    def _row(self, label: str, cells: list[str], unit: str, muted: bool = False) -> None:
        canvas, theme = self.ui.canvas, self.ui.theme
        row, self.room = self.room.cut_top(ROW)
        y, numbers = row.centre[1], Rect(row.x + LABEL - 8, 0, row.width - LABEL - UNIT + 8, 0)
        canvas.text(label, row.x, y, theme.accent, SMALL)
        for text, cell in zip(cells, numbers.columns(len(cells)), strict=True):
            canvas.text(text, cell.right, y, theme.muted if muted else theme.text, SMALL, "right")
        canvas.text(unit, numbers.right + 6, y, theme.muted, SMALL - 1)


def _number(value: float) -> str:
    return fixed(value, 3 if abs(value) < 10 else 2 if abs(value) < 100 else 1 if abs(value) < 1e4 else 0)


def _equation(ui: Ui, room: Rect, balance: ForceBalance) -> None:
    sheet, terms = NumberTable(ui, room), balance.terms
    inertia, torque = sheet.unit("kg·m²", "kg"), sheet.unit("N·m", "N")
    sheet.add("M", terms.M[sheet.shown], inertia)
    sheet.add("eig M", terms.eigenvalues, inertia, tiny=True)
    sheet.add("C", terms.C[sheet.shown], sheet.unit("kg·m²/s", "kg/s"))
    sheet.add("h", terms.h, torque)
    sheet.add("g", terms.g, torque)
    sheet.add("Q", balance.applied, torque)
    sheet.add("dv/dt", balance.acceleration, sheet.unit("rad/s²", "m/s²"))
    _lines(ui, sheet.room.cut_top(3)[1], _footnotes(ui))


def _footnotes(ui: Ui) -> list[str]:
    coordinates, notes = ui.world.mechanism.coordinates, []
    if len(coordinates) > MOST_COLUMNS:
        notes.append(f"{MOST_COLUMNS} of {len(coordinates)} columns. J moves on; swinglab terms prints all.")
    if len({each.unit for each in coordinates}) > 1:
        notes.append("Along a length, read N for N·m, kg for kg·m², and m for rad.")
    return notes


def _jacobians(ui: Ui, room: Rect, balance: ForceBalance) -> None:
    sheet, link = NumberTable(ui, room), min(ui.world.joint, len(balance.terms.J) - 1)
    length, name = sheet.unit("m/rad", "m/m"), subscripted(str(link + 1))
    sheet.add([f"x{name}", f"y{name}"], balance.terms.J[link, :2], length)
    sheet.add(f"θ{name}", balance.terms.J[link, 2], sheet.unit("rad/rad", "rad/m"))
    sheet.add(["tip x", "tip y"], balance.terms.tip_jacobian, length)
    _lines(
        ui,
        sheet.room.cut_top(6)[1],
        [
            f"How link {link + 1}'s centre of mass and heading, and the tip, move with each coordinate.",
            *_footnotes(ui),
        ],
    )


def _formulas(ui: Ui, room: Rect, balance: ForceBalance) -> None:
    formulas = ui.world.mechanism.formulas
    _lines(ui, room, [f"M = {formulas.M}", f"h = {formulas.h}", f"g = {formulas.g}", *formulas.where], 3)


def _lines(ui: Ui, room: Rect, texts: list[str], bright: int = 0) -> None:
    for k, text in enumerate(texts):
        for indent, line in enumerate(ui.canvas.wrap(text, room.width - 12, SMALL)):
            row, room = room.cut_top(ROW - 1)
            colour = ui.theme.text if k < bright else ui.theme.muted
            ui.canvas.text(line, row.x + 12 * bool(indent and bright), row.centre[1], colour, SMALL)
        room = room.cut_top(3)[1]


PAGES = {"Numbers": _equation, "Jacobians": _jacobians, "Formulas": _formulas}


def _terms(ui: Ui, rect: Rect) -> None:
    room = card(ui, rect, "M dv/dt + h + g = Q")
    _joint_button(ui, rect, "terms")
    strip, room = room.cut_top(22, 4)
    with ui.canvas.clipped(room.inset(-4)):
        page = PAGES[ui.overlay.tabs.get("terms", "Numbers")]
        page(ui, room, ForceBalance.of(ui.world.timeline))
    tabs(ui, "terms", strip, list(PAGES))


def _joint_button(ui: Ui, rect: Rect, owner: str) -> None:
    key_button(ui, Rect(rect.right - 74, rect.y + 7, 64, 19), "J", f"Joint {ui.world.joint + 1}", owner=owner)


def _joints_shown(ui: Ui) -> list[int]:
    size = ui.world.mechanism.size
    return list(range(size)) if size <= 2 else [ui.world.joint]


def _torques(ui: Ui, rect: Rect) -> None:
    """What the motion takes, above the line, is what friction, the hand and the motors give, below it."""
    canvas, theme, balance = ui.canvas, ui.theme, ForceBalance.of(ui.world.timeline)
    joints, units = _joints_shown(ui), torque_units(ui.world.mechanism)
    room = card(ui, rect, "Torque at each joint")
    if len(joints) < ui.world.mechanism.size:
        _joint_button(ui, rect, "torques")
    full = max(balance.usual, *(np.abs(part[joints]).max() for part in balance.parts.values()))
    divisor, _, decimals = in_units(full, "")
    heading, room = room.cut_top(ROW)
    for joint, cell in zip(joints, heading.cut_left(62)[1].columns(len(joints), 8), strict=True):
        name = f"{subscripted(f'τ{joint + 1}')} ({in_units(full, units[joint])[1]})"
        canvas.text(name, cell.right, cell.centre[1], theme.muted, SMALL, "right")
    for k, (name, part) in enumerate(balance.parts.items()):
        if k == 3:
            canvas.box(room.cut_top(1)[0], theme.faint)
        row, room = room.cut_top(ROW + 2)
        y = row.centre[1]
        ui.add(Backdrop(f"torques.{name}", row, tip=PART_TIPS[name]))
        canvas.text(name, row.x, y, theme.muted, BODY - 2)
        for joint, cell in zip(joints, row.cut_left(62)[1].columns(len(joints), 8), strict=True):
            half = (cell.width - 42) / 2
            length = half * part[joint] / full
            canvas.box(Rect(cell.x + half - 0.5, y - 6, 1, 12), theme.line)
            canvas.box(Rect(cell.x + half + min(0, length), y - 3, abs(length), 6), theme.nth(k), 1.5)
            canvas.text(fixed(part[joint] / divisor, decimals - 1), cell.right, y, theme.text, SMALL, "right")


def _terms_height(ui: Ui, width: float) -> float:
    rows = 6 + 2 * min(max(ui.world.mechanism.size, 2), MOST_COLUMNS) + 2 * len(_footnotes(ui))
    return 78 + ROW * rows


TERMS = Panel("Terms", _terms, _terms_height, stamp=taking_turns(0))
TORQUES = Panel("Torques", _torques, 52 + 6 * (ROW + 2), stamp=taking_turns(1))
