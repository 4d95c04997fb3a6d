"""Live plots of the recent past: the lead in full colour, and a sample of its copies faintly."""

from functools import lru_cache
from math import pi

import numpy as np
from numpy.typing import NDArray

from app.run.energy_balance import EnergyBalance
from app.run.history import RATE, Jump
from app.view.numbers import in_units, subscripted
from app.view.panels.panel import Panel, card, taking_turns
from app.view.rect import Rect
from app.view.widgets.plot import Axis, Plot, lifted
from app.view.widgets.ui import Ui
from physics.arrays import HEAT_ROW, WORK_ROW, Array, even_sample

COPIES = 5
SAMPLES = 360  # across a plot
MOST_SERIES = 5


class Past:
    """The history within the plots' span, thinned to about a sample a pixel."""

    def __init__(self, ui: Ui, most: int = SAMPLES, copies: int = COPIES) -> None:
        world, span = ui.world, ui.world.view.plot_seconds
        self.axis = Axis(max(0.0, world.time - span), max(span, world.time), "t (s)")
        samples = world.timeline.history.between(self.axis.low, world.time)
        # Thinning on a grid fixed in time keeps the curves from shimmering as they scroll.
        cell = np.floor(samples["t"] * min(RATE, most / span) + 1e-6)
        keep, jumped = np.diff(cell, prepend=-1) > 0, samples["jump"] > 0
        keep[:-1] |= jumped[1:]
        keep[-1:] = True
        kept = np.flatnonzero(keep | jumped)
        sample = even_sample(min(len(world.simulation.sample_members), samples["rows"].shape[-1]), 1 + copies)
        self.t, self.energies = samples["t"][kept, None], samples["energies"][kept]
        self.rows: Array = samples["rows"][kept[:, None], :, sample].transpose(0, 2, 1)
        self.jumps = samples["jump"][kept, None] >= np.where(sample, Jump.COPIES, Jump.EVERYONE)
        self.motors = samples["motors"][kept]
        self.coordinates = world.mechanism.coordinates

    def coordinate(self, j: int) -> tuple[Array, NDArray[np.bool_]]:
        """Angles in degrees within half a turn, and where the pen lifts: (samples, scouts) each."""
        if not self.coordinates[j].is_angle:
            return self.rows[:, j], self.jumps
        turns = np.round(self.rows[:, j] / (2 * pi))
        return np.degrees(self.rows[:, j] - 2 * pi * turns), self.jumps | (
            np.diff(turns, axis=0, prepend=0) != 0
        )

    def rate(self, j: int) -> tuple[Array, NDArray[np.bool_]]:
        return self.rows[:, len(self.coordinates) + j], self.jumps


_past = lru_cache(maxsize=1)(Past)  # the plots of one frame share it


def coordinate_axis(values: Array, label: str = "") -> Axis:
    axis = Axis.around(values, label, symmetric=True)
    return Axis(-180, 180, label, 90) if 100 < axis.high <= 200 else axis


def _against_time(ui: Ui, rect: Rect, rates: bool) -> None:
    """Angles and lengths cannot share an axis, so a mechanism with both gets a plot for each."""
    past, faint = _past(ui), 0.3 if ui.world.simulation.count > 1 + COPIES else 0.6
    kinds = {
        each.unit: [j for j, other in enumerate(past.coordinates) if other.unit == each.unit]
        for each in past.coordinates
    }
    for unit, indices in kinds.items():
        cell, rect = rect.cut_top((rect.height + 8) / (len(kinds) - list(kinds).index(unit)) - 8, 8)
        indices = [indices[k] for k in even_sample(len(indices), MOST_SERIES)]
        names = [subscripted(f"v{j + 1}" if rates else past.coordinates[j].name) for j in indices]
        title = f"Rates ({unit}/s)" if rates else "Angles (°)" if unit == "rad" else f"Positions ({unit})"
        room = card(
            ui, cell, title, [(name, ui.theme.nth(j)) for name, j in zip(names, indices, strict=True)]
        )
        series = [past.rate(j) if rates else past.coordinate(j) for j in indices]
        everything = np.array([values for values, _ in series])
        in_degrees = unit == "rad" and not rates
        plot = Plot(
            ui,
            room,
            past.axis,
            coordinate_axis(everything) if in_degrees else Axis.around(everything, symmetric=rates),
        )
        for j, (values, lifts) in zip(indices, series, strict=True):
            plot.line(*lifted(past.t, values[:, 1:], lifts[:, 1:]), ui.theme.nth(j), 1.0, faint)
        for j, (values, lifts) in zip(indices, series, strict=True):
            plot.line(*lifted(past.t, values[:, :1], lifts[:, :1]), ui.theme.nth(j))


def _two_kinds(ui: Ui, width: float) -> float:
    return 138 * len({each.unit for each in ui.world.mechanism.coordinates}) - 8


def _phase(ui: Ui, rect: Rect) -> None:
    past = Past(ui, 3 * SAMPLES, copies=0)
    unit = past.coordinates[0].unit
    shown = [j for j, each in enumerate(past.coordinates) if each.unit == unit][:MOST_SERIES]
    legend = [(subscripted(past.coordinates[j].name), ui.theme.nth(j)) for j in shown]
    room = card(ui, rect, f"Phase ({unit}/s)", legend)
    curves = [(*past.coordinate(j), past.rate(j)[0]) for j in shown]
    across = np.array([q[:, 0] for q, _, _ in curves])
    x = coordinate_axis(across, "angle (°)") if unit == "rad" else Axis.around(across, unit)
    plot = Plot(ui, room, x, Axis.around([v[:, 0] for _, _, v in curves], symmetric=True))
    for j, (q, lifts, v) in zip(shown, curves, strict=True):
        line = lifted(q[:, :1], v[:, :1], lifts[:, :1])
        plot.line(*line, ui.theme.nth(j), 1.3, np.linspace(0.25, 1, len(line[0])))
        if len(q):
            plot.dot(q[-1, 0], v[-1, 0], ui.theme.nth(j))


def _energy(ui: Ui, rect: Rect) -> None:
    past, theme = _past(ui), ui.theme
    divisor, unit, _ = in_units(EnergyBalance.of(ui.world.timeline).size, "J")
    series = {"T": (past.energies[:, 0], theme.nth(0)), "U": (past.energies[:, 1], theme.nth(1))}
    for name, row, colour in (("work", WORK_ROW, theme.nth(3)), ("heat", HEAT_ROW, theme.nth(2))):
        if past.rows[:, row, 0].any():
            series[name] = past.rows[:, row, 0], colour
    series["total"] = past.energies.sum(axis=1), theme.metal
    room = card(ui, rect, f"Energy ({unit})", [(name, colour) for name, (_, colour) in series.items()])
    plot = Plot(ui, room, past.axis, Axis.around([values / divisor for values, _ in series.values()]))
    for values, colour in series.values():
        plot.line(*lifted(past.t, values[:, None] / divisor, past.jumps[:, :1]), colour)


ANGLES = Panel(
    "Angles", lambda ui, rect: _against_time(ui, rect, rates=False), _two_kinds, 2.4, taking_turns(0)
)
RATES = Panel("Rates", lambda ui, rect: _against_time(ui, rect, rates=True), _two_kinds, 2.4, taking_turns(1))
PHASE = Panel("Phase", _phase, 160, 2.6, taking_turns(0, 2))
ENERGY_PLOT = Panel("Energy plot", _energy, 130, 2.4, taking_turns(2))
