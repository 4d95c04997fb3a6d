"""The Poincare section: many orbits of one energy, and the lead's own among them.

For a driven system the panel is drawn by `stroboscopic`.
"""

from dataclasses import dataclass
from functools import partial
from math import degrees, isclose, nan

import numpy as np

from app.instruments.section import LeadOrbitInstrument, SectionInstrument
from app.run.build import SceneDynamics
from app.run.segment import Segment
from app.scene.text.writing import capitalised, short
from app.view.maps import PackedPixels, packed
from app.view.numbers import fixed, in_units, round_step, subscripted
from app.view.palette import distant_shades, palette_named
from app.view.panels import stroboscopic
from app.view.panels.panel import FILL, Instruments, Panel
from app.view.rect import Rect
from app.view.theme import BODY, SMALL
from app.view.ui_state import UiState
from app.view.widgets.button import Button
from app.view.widgets.card import LegendEntry, card
from app.view.widgets.chart import Chart, caption, ensemble_button, ring, square_plot
from app.view.widgets.notes import note
from app.view.widgets.plot import Axis, Plot
from app.view.widgets.slider import Scale, Slider
from app.view.widgets.ui import Ui
from app.world.commands import Launch
from app.world.intents import Intent, Say
from app.world.world import World
from physics.arrays import Array, coordinates, rates
from physics.chaos.drive import has_drive
from physics.chaos.patch import Pair
from physics.chaos.poincare import Section, Shell, crossing_rule
from physics.errors import NotApplicable
from swinglab_language import N_, tr

DOTS_PER_FRAME = 10_000
SLIDER_SPAN = 3  # times the depth of the potential
SAME_ENERGY = 1e-6  # of the energy scale
TIP = N_("The arrow keys move the cursor, finely with Shift. Enter launches, and Tab leaves the chart")


@dataclass
class SectionEnergy:
    chosen: float = 0.0
    of_lead: float = nan  # at the start of `segment`
    segment: Segment | None = None

    def choose(self, energy: float) -> None:
        self.chosen = energy

    def follow_lead(self, world: World) -> None:
        """An edit that changes the lead's energy takes the section there, unless it was a launch from it."""
        if self.segment is world.timeline.segment:
            return
        self.segment = world.timeline.segment
        energy = float(world.mechanism.energies(world.lead, world.time).sum())
        tolerance = SAME_ENERGY * world.mechanism.rate_bounds.depth
        lead_has = partial(isclose, energy, rel_tol=SAME_ENERGY, abs_tol=tolerance)
        if lead_has(self.chosen):
            self.of_lead = self.chosen
        elif not lead_has(self.of_lead):
            self.chosen = self.of_lead = energy


@dataclass
class LeadButton(Button):
    def activate(self, state: UiState) -> Intent:
        energy = state.own(SectionEnergy)
        energy.choose(energy.of_lead)
        return None


@dataclass
class SectionDots:
    """The picture so far, so that a frame draws only the crossings that are new."""

    picture: PackedPixels
    count: int = 0


class SectionPlot:
    """The plane of one coordinate and its momentum. An angle is shown in degrees."""

    def __init__(self, ui: Ui, room: Rect, shell: Shell) -> None:
        self.ui = ui
        self.shell = shell
        is_angle = shell.mechanism.coordinates[shell.drawn].is_angle
        self.factor = degrees(1) if is_angle else 1.0
        self.unit = "°" if is_angle else "m"
        self.index = subscripted(str(shell.drawn + 1))
        low, high = (self.factor * shell.q2[[0, -1]]).tolist()
        whole_turn = is_angle and high - low > 359
        margin = 0.0 if whole_turn else 0.02 * (high - low)
        x_axis = Axis(low - margin, high + margin, f"q{self.index} ({self.unit})", 90 if whole_turn else None)
        widest = 1.04 * float(shell.p2.max())
        momentum_unit = "kg·m²/s" if is_angle else "kg·m/s"
        y_axis = Axis(-widest, widest, f"p{self.index} ({momentum_unit})", round_step(widest / 5))
        self.plot: Plot = square_plot(ui, room, x_axis, y_axis)

    def draw_orbits(self, section: Section | None, lead: Section | None) -> None:
        ui = self.ui
        view = ui.world.view
        side = round(self.plot.area.width * ui.canvas.unit)
        key = self.shell, side, ui.theme, view.gradient
        dots = ui.cache.get("section", key, lambda: SectionDots(self._allowed_region(side)))
        size = max(1, round(ui.canvas.unit))
        if section:
            new = slice(dots.count, min(len(section.t), dots.count + DOTS_PER_FRAME))
            colours = palette_named(view.gradient, ui.theme.ink)[distant_shades(section.orbit[new]), :3]
            self._add_dots(dots.picture, section.q[new], section.p2[new], packed(colours), size)
            dots.count = new.stop
        picture = dots.picture.copy()
        if lead:
            self._add_dots(picture, lead.q, lead.p2, packed(ui.theme.text), size + 1)
        ui.canvas.paste(picture, self.plot.area)

    def mark_latest_crossing(self, lead: Section) -> None:
        latest = int(lead.t.searchsorted(self.ui.world.time, "right")) - 1
        if latest >= 0:
            ring(self.plot, self.factor * lead.q[latest, lead.drawn], lead.p2[latest], self.ui.theme.accent)

    def readout(self, place: Pair) -> str:
        q, p = self._point(place)
        text = f"q{self.index} {short(self.factor * q)}{self.unit} · p{self.index} {short(p, 3)}"
        return text.replace("-", "−")

    def launch(self, place: Pair) -> Intent:
        try:
            rows = self.shell.states(*self._point(place))
        except NotApplicable as refusal:
            reason = str(refusal)
            return Say(capitalised(reason))
        return Launch(tuple(coordinates(rows)[:, 0].tolist()), tuple(rates(rows)[:, 0].tolist()))

    def _point(self, place: Pair) -> Pair:
        across, up = place
        x_axis = self.plot.x
        shown = x_axis.low + across * (x_axis.high - x_axis.low)
        return shown / self.factor, (2 * up - 1) * self.plot.y.high

    def _allowed_region(self, side: int) -> PackedPixels:
        plot = self.plot
        centres = (np.arange(side) + 0.5) / side
        q = (plot.x.low + centres * (plot.x.high - plot.x.low)) / self.factor
        heights = np.interp(q, self.shell.q2, self.shell.p2, 0, 0) / plot.y.high * side / 2
        from_middle = np.abs(centres[:, None] - 0.5) * side
        cover = (heights - from_middle + np.where(heights > 0, 0.5, 0.0)).astype(np.float32)
        blends = packed(np.linspace(self.ui.theme.raised, self.ui.theme.background, 16))
        return blends[np.asarray(15 * cover.clip(0, 1), np.uint8)]

    def _add_dots(self, picture: PackedPixels, q: Array, p: Array, colours: PackedPixels, size: int) -> None:
        area = self.plot.area
        side = len(picture)
        x, y = self.plot.place(self.factor * q[:, self.shell.drawn], p)
        columns, rows = (
            np.rint(offset * (side / area.width) - size / 2).clip(0, side - size).astype(int)
            for offset in (x - area.x, y - area.y)
        )
        for down, across in np.ndindex(size, size):
            picture[rows + down, columns + across] = colours


def _is_driven(world: World) -> bool:
    return has_drive(SceneDynamics.of(world.simulation.scene).with_motors)


def _instruments(ui: Ui, rect: Rect) -> Instruments:
    world = ui.world
    if _is_driven(world):
        yield from stroboscopic.instruments(ui)
        return
    energy = ui.state.own(SectionEnergy)
    if not world.simulation.hand:
        energy.follow_lead(world)
        if energy.chosen == energy.of_lead:
            yield LeadOrbitInstrument(world.timeline.segment)
    yield SectionInstrument(SceneDynamics.of(world.scene), energy.chosen)


def _draw(ui: Ui, rect: Rect) -> None:
    if _is_driven(ui.world):
        stroboscopic.draw(ui, rect)
        return
    reading = ui.readings.of(SectionInstrument)
    orbits = reading.value
    legend = []
    if orbits:
        legend = [LegendEntry(tr("where {rule}", rule=crossing_rule(ui.world.mechanism)), ui.theme.muted)]
    room = card(ui, rect, tr("Poincaré section"), legend)
    if not orbits:
        note(ui, room, reading.refusal or tr("Preparing…"))
        return
    footer, room = room.cut_bottom(22, 6)
    if orbits.shell and not reading.refusal:
        _chart(ui, room.trimmed(top=2), orbits.shell, orbits.section)
    else:
        note(ui, room, reading.refusal or tr("Preparing…"))
    _controls(ui, footer, orbits.least_energy)


def _chart(ui: Ui, room: Rect, shell: Shell, section: Section | None) -> None:
    lead = ui.readings.of(LeadOrbitInstrument).value
    plane = SectionPlot(ui, room, shell)
    plane.draw_orbits(section, lead)
    if lead:
        plane.mark_latest_crossing(lead)
    chart = Chart("section", plane.plot.area, plane.launch, tip=tr(TIP))
    ui.add(chart)
    if cursor := chart.cursor(ui.state):
        text = plane.readout(cursor)
    elif lead and ui.theme.ink:
        text = tr("The lead's orbit is black · click to launch")
    elif lead:
        text = tr("The lead's orbit is white · click to launch")
    else:
        text = tr("Click to launch from a point") if section else tr("Preparing…")
    caption(ui, plane.plot, text)


def _controls(ui: Ui, row: Rect, least: float) -> None:
    energy = ui.state.own(SectionEnergy)
    y = row.centre[1]
    ensemble, row = row.cut_right(72, 4)
    lead, row = row.cut_right(52, 6)
    figure, row = row.cut_right(62)
    _, track = row.cut_left(ui.canvas.text(tr("Energy"), row.x, y, ui.theme.text, BODY - 1), 4)
    span = max(SLIDER_SPAN * ui.world.mechanism.rate_bounds.depth, 1.25 * (energy.of_lead - least)) or 10.0
    scale = Scale(least + span / 200, least + span, notches=199)
    divisor, unit, decimals = in_units(span, "J")

    tip = tr("The energy of the section's orbits. It does not change the run")
    ui.add(Slider("section.energy", track, energy.chosen, scale, energy.choose, tip=tip))
    text = f"{fixed(energy.chosen / divisor, decimals)} {unit}"
    ui.canvas.text(text, figure.right, y, ui.theme.text, SMALL, "right")
    tip = tr("Show the section at the energy of the lead, which is the first member")
    ui.add(LeadButton("section.lead", lead, tr("Lead's"), None, energy.chosen == energy.of_lead, tip=tip))
    ensemble_button(ui, "section", ensemble)


PANEL = Panel(_draw, least_height=340, stretch=FILL, least_width=372, instruments=_instruments)
