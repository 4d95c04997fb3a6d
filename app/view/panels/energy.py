"""The lead's energy balance, as numbers and bars."""

from math import log10
from typing import NamedTuple

from app.run.energy_balance import EnergyBalance
from app.view.numbers import fixed, in_units, scientific
from app.view.panels.panel import Panel
from app.view.rect import Rect
from app.view.theme import BODY, Colour
from app.view.widgets.card import LegendEntry, card
from app.view.widgets.redrawing import every_few_frames
from app.view.widgets.ui import Backdrop, Ui
from physics.custom.system import Custom
from swinglab_language import N_, tr

ROW_HEIGHT = 21.0
TEXT_WIDTH = 64.0  # on each side of a bar
WORRYING = 1e-4  # of the energy scale
REDRAW_KEY = every_few_frames(phase=1)
DECADES = 16  # that the error's bar spans


class EnergyRow(NamedTuple):
    label: str
    tip: str


ROWS = {
    "kinetic": EnergyRow(N_("Kinetic"), N_("Energy of motion")),
    "potential": EnergyRow(N_("Potential"), N_("Energy of position. It is zero at the height of the pivot")),
    "total": EnergyRow(N_("Total"), N_("Kinetic plus potential")),
    "work": EnergyRow(N_("Work"), N_("Energy put in by the hand, kicks, motors and edits")),
    "heat": EnergyRow(N_("Heat"), N_("Energy taken out by friction")),
    "error": EnergyRow(
        N_("Rel. error"),
        N_("The drift of total − work + heat, as a share of the energy scale. The bar is logarithmic"),
    ),
}
LAGRANGIAN_ROWS = ROWS | {
    "kinetic": EnergyRow(N_("Kinetic"), N_("The Lagrangian's terms with two rates")),
    "potential": EnergyRow(N_("Potential"), N_("Minus the Lagrangian's terms with no rate")),
    "total": EnergyRow(N_("Total H"), N_("The Hamiltonian: kinetic plus potential")),
    "work": EnergyRow(
        N_("Work"), N_("Energy put in by forces, a Lagrangian that depends on time, the hand and edits")
    ),
}


def _draw(ui: Ui, rect: Rect) -> None:
    theme = ui.theme
    balance = EnergyBalance.of(ui.world.timeline)
    divisor, unit, decimals = in_units(balance.size, "J")
    title = tr("Energy") if ui.world.simulation.count == 1 else tr("Energy of the first one")
    if ui.world.compared.runs:
        title = tr("Energy: {run}", run=ui.world.compared.own_label)
    room = card(ui, rect, title, [LegendEntry(unit, theme.muted)])
    for name, amount, colour in (
        ("kinetic", balance.kinetic, theme.nth(0)),
        ("potential", balance.potential, theme.nth(1)),
        ("total", balance.total, theme.metal),
        ("work", balance.work, theme.nth(3)),
        ("heat", balance.heat, theme.nth(2)),
    ):
        row, room = room.cut_top(ROW_HEIGHT)
        track = _row(ui, row, name, fixed(amount / divisor, decimals))
        _bar(ui, track, 0.5, 0.5 + amount / balance.size / 2, colour)
        ui.canvas.box(Rect(track.centre[0] - 0.5, row.centre[1] - 5, 1, 10), theme.faint)

    if not _shows_error(ui):
        return
    error = balance.relative_error
    track = _row(ui, room.cut_top(ROW_HEIGHT)[0], "error", scientific(error))
    length = min(1.0, 1 + log10(max(error, 10.0**-DECADES)) / DECADES)
    _bar(ui, track, 0, length, theme.warning if error > WORRYING else theme.faint)


def _shows_error(ui: Ui) -> bool:
    def is_worrying() -> bool:
        return EnergyBalance.of(ui.world.timeline).relative_error > WORRYING

    return ui.state.details or ui.cache.get("energy.worrying", REDRAW_KEY(ui), is_worrying)


def _height(ui: Ui, width: float) -> float:
    rows = len(ROWS) if _shows_error(ui) else len(ROWS) - 1
    return rows * ROW_HEIGHT + 38


def _row(ui: Ui, row: Rect, name: str, number: str) -> Rect:
    """Returns the track for its bar."""
    y = row.centre[1]
    mechanism = ui.world.mechanism
    is_typed = isinstance(mechanism, Custom) and mechanism.definition.lagrangian is not None
    label, tip = (LAGRANGIAN_ROWS if is_typed else ROWS)[name]
    ui.add(Backdrop(f"energy.{name}", row, tip=tr(tip)))
    ui.canvas.text(tr(label), row.x, y, ui.theme.muted, BODY - 1, fit=TEXT_WIDTH)
    ui.canvas.text(number, row.right, y, ui.theme.text, BODY - 1, "right")
    track = Rect(row.x + TEXT_WIDTH, y - 3, row.width - 2 * TEXT_WIDTH, 6)
    ui.canvas.box(track, ui.theme.raised, 3)
    return track


def _bar(ui: Ui, track: Rect, start: float, end: float, colour: Colour) -> None:
    """Between two shares of the track."""
    length = abs(end - start) * track.width
    if length > 0.3:
        ui.canvas.box(Rect(track.x + min(start, end) * track.width, track.y, length, track.height), colour, 2)


PANEL = Panel(_draw, least_height=_height, redraw_key=REDRAW_KEY)
