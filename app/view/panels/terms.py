"""The terms of the lead's equation of motion, as numbers and as formulas."""

from collections.abc import Callable, Sequence

import numpy as np

from app.run.force_balance import ForceBalance
from app.view.numbers import fixed, scientific, subscripted
from app.view.panels.panel import Panel
from app.view.rect import Rect
from app.view.theme import PADDING, SMALL, Colour
from app.view.widgets.button import joint_button, tabs
from app.view.widgets.card import card
from app.view.widgets.redrawing import every_few_frames
from app.view.widgets.ui import Ui
from physics.arrays import Array
from swinglab_language import tr

ROW_HEIGHT = 16.0
LABEL_WIDTH = 36.0
UNIT_WIDTH = 50.0
INDENT = 12.0
MOST_COLUMNS = 3


def _number(value: float) -> str:
    """About four digits."""
    for limit, decimals in ((10, 3), (100, 2), (1e4, 1)):
        if abs(value) < limit:
            return fixed(value, decimals)
    return fixed(value, 0)


def _eigenvalue(value: float) -> str:
    return scientific(value) if value < 0.01 else _number(value)


class NumberTable:
    """Rows of numbers. Of many coordinates it shows those around the chosen joint."""

    def __init__(self, ui: Ui, room: Rect) -> None:
        self.ui = ui
        self.room = room
        mechanism = ui.world.mechanism
        first = max(0, min(ui.world.joint - 1, mechanism.size - MOST_COLUMNS))
        self.shown = slice(first, first + MOST_COLUMNS)
        coordinates = mechanism.coordinates[self.shown]
        self._has_angles = any(coordinate.is_angle for coordinate in coordinates)
        self._row("", [subscripted(coordinate.name) for coordinate in coordinates], "", ui.theme.muted)

    def unit(self, of_angles: str, of_lengths: str) -> str:
        return of_angles if self._has_angles else of_lengths

    def add(
        self, labels: Sequence[str], values: Array, unit: str, write: Callable[[float], str] = _number
    ) -> None:
        """A vector or a matrix, with labels for its first rows."""
        self.ui.canvas.box(self.room.cut_top(1)[0], self.ui.theme.raised)
        self.room = self.room.trimmed(top=2)
        for k, row in enumerate(np.atleast_2d(values)[:, self.shown].tolist()):
            label = labels[k] if k < len(labels) else ""
            self._row(label, list(map(write, row)), unit if k == 0 else "", self.ui.theme.text)

    def _row(self, label: str, cells: list[str], unit: str, colour: Colour) -> None:
        canvas = self.ui.canvas
        row, self.room = self.room.cut_top(ROW_HEIGHT)
        y = row.centre[1]
        numbers = Rect(row.x + LABEL_WIDTH, 0, row.width - LABEL_WIDTH - UNIT_WIDTH, 0)
        canvas.text(label, row.x, y, self.ui.theme.accent, SMALL, fit=LABEL_WIDTH + 8)
        for text, cell in zip(cells, numbers.columns(len(cells)), strict=True):
            canvas.text(text, cell.right, y, colour, SMALL, "right")
        canvas.text(unit, numbers.right + 6, y, self.ui.theme.muted, SMALL - 1)


def _numbers_tab(ui: Ui, room: Rect) -> None:
    balance = ForceBalance.of(ui.world.timeline)
    terms = balance.terms
    table = NumberTable(ui, room)
    inertia = table.unit("kg·m²", "kg")
    torque = table.unit("N·m", "N")
    table.add(["M"], terms.M[table.shown], inertia)
    table.add([tr("eig M")], terms.eigenvalues, inertia, _eigenvalue)
    table.add(["C"], terms.C[table.shown], table.unit("kg·m²/s", "kg/s"))
    table.add(["h"], terms.h, torque)
    table.add(["g"], terms.g, torque)
    table.add(["Q"], balance.applied, torque)
    table.add(["dv/dt"], balance.acceleration, table.unit("rad/s²", "m/s²"))
    _paragraphs(ui, table.room.trimmed(top=3), _footnotes(ui), ui.theme.muted)


def _jacobians_tab(ui: Ui, room: Rect) -> None:
    if not ui.world.mechanism.has_bodies:
        _paragraphs(ui, room, [tr("This Lagrangian has no bodies, and so no Jacobians.")], ui.theme.muted)
        return
    terms = ForceBalance.of(ui.world.timeline).terms
    table = NumberTable(ui, room)
    link = min(ui.world.joint, len(terms.J) - 1)
    index = subscripted(str(link + 1))
    length = table.unit("m/rad", "m/m")
    table.add([f"x{index}", f"y{index}"], terms.J[link, :2], length)
    table.add([f"θ{index}"], terms.J[link, 2], table.unit("rad/rad", "rad/m"))
    table.add([tr("tip x"), tr("tip y")], terms.tip_jacobian, length)
    meaning = tr(
        "How link {k}'s centre of mass and heading, and the tip, move with each coordinate.", k=link + 1
    )
    _paragraphs(ui, table.room.trimmed(top=6), [meaning, *_footnotes(ui)], ui.theme.muted)


def _formulas_tab(ui: Ui, room: Rect) -> None:
    formulas = ui.world.mechanism.formulas
    terms = [f"M = {formulas.M}", f"h = {formulas.h}", f"g = {formulas.g}"]
    room = _paragraphs(ui, room, terms, ui.theme.text, indent=INDENT)
    _paragraphs(ui, room, list(map(tr, formulas.where)), ui.theme.muted, indent=INDENT)


def _footnotes(ui: Ui) -> list[str]:
    coordinates = ui.world.mechanism.coordinates
    notes = []
    if len(coordinates) > MOST_COLUMNS:
        notes.append(
            tr(
                "{shown} of {size} columns are shown. Press J for others. swinglab terms prints them all.",
                shown=MOST_COLUMNS,
                size=len(coordinates),
            )
        )
    if len({coordinate.unit for coordinate in coordinates}) > 1:
        notes.append(tr("For a coordinate that is a length, read N for N·m, kg for kg·m², and m for rad."))
    return notes


def _paragraphs(ui: Ui, room: Rect, texts: Sequence[str], colour: Colour, indent: float = 0) -> Rect:
    """Every line but a paragraph's first is indented. Returns the room that is left."""
    for text in texts:
        for k, line in enumerate(_wrapped(ui, text, room.width)):
            row, room = room.cut_top(ROW_HEIGHT - 1)
            ui.canvas.text(line, row.x + indent if k else row.x, row.centre[1], colour, SMALL)
        room = room.trimmed(top=3)
    return room


def _wrapped(ui: Ui, text: str, width: float) -> tuple[str, ...]:
    return ui.canvas.wrap(text, width - INDENT, SMALL)


TABS = {"numbers": _numbers_tab, "jacobians": _jacobians_tab, "formulas": _formulas_tab}


def _draw(ui: Ui, rect: Rect) -> None:
    room = card(ui, rect, "M dv/dt + h + g = Q")
    joint_button(ui, rect, "terms")
    strip, room = room.cut_top(22, 4)
    labels = {"numbers": tr("Numbers"), "jacobians": tr("Jacobians"), "formulas": tr("Formulas")}
    tab = tabs(ui, "terms", strip, labels)
    with ui.canvas.clipped(room.inset(-4)):
        TABS[tab](ui, room)


def _height(ui: Ui, width: float) -> float:
    matrix_rows = min(max(ui.world.mechanism.size, 2), MOST_COLUMNS)
    lines = sum(len(_wrapped(ui, text, width - 2 * PADDING)) for text in _footnotes(ui))
    return 78 + ROW_HEIGHT * (6 + 2 * matrix_rows + lines)


PANEL = Panel(_draw, least_height=_height, redraw_key=every_few_frames(phase=0))
