"""The lead's energy ledger, as numbers and bars."""

from math import log10

from app.run.energy_balance import EnergyBalance
from app.view.numbers import fixed, in_units, scientific
from app.view.panels.panel import Panel, card
from app.view.rect import Rect
from app.view.theme import BODY, Colour
from app.view.widgets.ui import Backdrop, Ui

ROW = 21.0
WORRYING = 1e-4  # of the energy scale
DECADES = 16  # that the error's bar spans

TIPS = {
    "Kinetic": "Energy of motion",
    "Potential": "Energy of position; zero at the pivot's height",
    "Total": "Kinetic plus potential",
    "Work": "Put in by the hand, kicks, motors and edits",
    "Heat": "Taken out by friction",
    "Rel. error": "The drift of total − work + heat, as a share of the energy scale. The bar is logarithmic",
}


def _draw(ui: Ui, rect: Rect) -> None:
    theme, balance = ui.theme, EnergyBalance.of(ui.world.timeline)
    divisor, unit, decimals = in_units(balance.size, "J")
    room = card(
        ui, rect, "Energy" if ui.world.simulation.count == 1 else "Energy of the lead", [(unit, theme.muted)]
    )
    amounts = {
        "Kinetic": (balance.kinetic, theme.nth(0)),
        "Potential": (balance.potential, theme.nth(1)),
        "Total": (balance.total, theme.metal),
        "Work": (balance.work, theme.nth(3)),
        "Heat": (balance.heat, theme.nth(2)),
    }
    for name, (amount, colour) in amounts.items():
        row, room = room.cut_top(ROW)
        _row(ui, row, name, fixed(amount / divisor, decimals), colour, 0.5, 0.5 + amount / balance.size / 2)
    error = balance.relative_error
    length = min(1.0, 1 + log10(max(error, 10.0**-DECADES)) / DECADES)
    _row(
        ui,
        room.cut_top(ROW)[0],
        "Rel. error",
        scientific(error),
        theme.warning if error > WORRYING else theme.faint,
        0,
        length,
    )


def _row(ui: Ui, row: Rect, name: str, number: str, colour: Colour, start: float, end: float) -> None:
    canvas, theme, y = ui.canvas, ui.theme, row.centre[1]
    ui.add(Backdrop(f"energy.{name}", row, tip=TIPS[name]))
    canvas.text(name, row.x, y, theme.muted, BODY - 1)
    canvas.text(number, row.right, y, theme.text, BODY - 1, "right")
    track = Rect(row.x + 64, y - 3, row.width - 128, 6)
    canvas.box(track, theme.raised, 3)
    if (length := abs(end - start) * track.width) > 0.3:
        canvas.box(Rect(track.x + min(start, end) * track.width, track.y, length, track.height), colour, 2)
    if start:
        canvas.box(Rect(track.centre[0] - 0.5, y - 5, 1, 10), theme.faint)


ENERGY = Panel("Energy", _draw, 6 * ROW + 38)
