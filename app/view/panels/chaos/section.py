"""The Poincare section: many orbits of one energy, and the lead's own among them."""

from dataclasses import dataclass
from functools import partial
from math import degrees

import numpy as np

from app.view.maps import PackedPixels, packed
from app.view.numbers import fixed, in_units, short
from app.view.overlay import Overlay
from app.view.palette import distant_shades, palette_named
from app.view.panels.chaos.chart import Chart, caption, ensemble_button, ring, square_plot
from app.view.panels.chaos.notes import note
from app.view.panels.panel import Panel, card
from app.view.rect import Rect
from app.view.theme import BODY, SMALL
from app.view.widgets.button import Button
from app.view.widgets.plot import Axis, Plot, round_step
from app.view.widgets.slider import Scale, Slider
from app.view.widgets.ui import Ui
from app.world.bindings import Intent, Say
from app.world.commands import Launch
from physics.arrays import Array, coordinates, rates
from physics.chaos.dynamics import NotApplicable
from physics.chaos.poincare import Section, Shell, crossing_rule

DOTS_A_FRAME = 10_000
DEPTHS = 3  # of the potential, that the slider spans
TIP = "The arrows aim, finely with Shift. Enter launches, and Tab moves on"


@dataclass
class Dots:
    """The picture so far, so that a frame draws only the crossings that are new."""

    of: object
    packed_pixels: PackedPixels
    count: int = 0


@dataclass
class LeadButton(Button):
    def activate(self, overlay: Overlay) -> Intent:
        overlay.aim.energy = overlay.aim.lead_energy
        return None


def _draw(ui: Ui, rect: Rect) -> None:
    reading, theme = ui.overlay.readings.section, ui.theme
    orbits = reading.value
    legend = [(f"where {crossing_rule(ui.world.mechanism)}", theme.muted)] if orbits else []
    room = card(ui, rect, "Poincaré section", legend)
    if not orbits:
        note(ui, room, reading.refusal or "Preparing…")
        return
    footer, room = room.cut_bottom(22, 6)
    if orbits.shell and not reading.refusal:
        _chart(ui, room.cut_top(0, 2)[1], orbits.shell, orbits.section)
    else:
        note(ui, room, reading.refusal or "Preparing…")
    _controls(ui, footer, orbits.least_energy)


def _chart(ui: Ui, room: Rect, shell: Shell, section: Section | None) -> None:
    drawn, index, theme = shell.mechanism.coordinates[shell.drawn], "₁₂"[shell.drawn], ui.theme
    factor, unit, momentum = (degrees(1), "°", "kg·m²/s") if drawn.is_angle else (1.0, "m", "kg·m/s")
    (low, high), widest = (factor * shell.q2[[0, -1]]).tolist(), 1.04 * float(shell.p2.max())
    whole = drawn.is_angle and high - low > 359
    margin = 0.0 if whole else 0.02 * (high - low)
    x = Axis(low - margin, high + margin, f"q{index} ({unit})", 90 if whole else None)
    plot = square_plot(ui, room, x, Axis(-widest, widest, f"p{index} ({momentum})", round_step(widest / 5)))
    picture, own = _orbits(ui, plot, factor, shell, section).copy(), ui.overlay.readings.own_orbit.value
    words = "Click to launch from a point" if section else "Preparing…"
    if own:
        _stamp(
            picture, plot, factor * own.q[:, own.drawn], own.p2, packed(np.array(theme.text)), _dot(ui) + 1
        )
        words = f"The lead's orbit is {'black' if theme.ink else 'white'} · click to launch"
    ui.canvas.paste(picture, plot.area)
    if own and (crossed := int(own.t.searchsorted(ui.world.time, "right"))):
        ring(plot, factor * own.q[crossed - 1, own.drawn], own.p2[crossed - 1], theme.accent)

    def point(across: float, up: float) -> tuple[float, float]:
        return (x.low + across * (x.high - x.low)) / factor, (2 * up - 1) * widest

    chart = Chart("section", plot.area, lambda *place: _launch(shell, *point(*place)), tip=TIP)
    ui.add(chart)
    if cursor := chart.cursor(ui.overlay):
        q2, p2 = point(*cursor)
        words = f"q{index} {short(factor * q2)}{unit} · p{index} {short(p2, 3)}".replace("-", "−")
    caption(ui, plot, words)


def _orbits(ui: Ui, plot: Plot, factor: float, shell: Shell, section: Section | None) -> PackedPixels:
    view, side = ui.world.view, round(plot.area.width * ui.canvas.unit)
    dots, subject = ui.overlay.drawn.get("orbits"), (shell, side, view.theme, view.palette)
    if not dots or dots.of != subject:
        dots = ui.overlay.drawn["orbits"] = Dots(subject, _region(ui, plot, factor, shell, side))
    if section:
        new = slice(dots.count, min(len(section.t), dots.count + DOTS_A_FRAME))
        shades = distant_shades(section.orbit[new])
        colours = packed(palette_named(view.palette, ui.theme.ink)[shades, :3])
        _stamp(
            dots.packed_pixels, plot, factor * section.q[new, shell.drawn], section.p2[new], colours, _dot(ui)
        )
        dots.count = new.stop
    return dots.packed_pixels


def _region(ui: Ui, plot: Plot, factor: float, shell: Shell, side: int) -> PackedPixels:
    """The allowed region, sunk into the card."""
    centres = (np.arange(side) + 0.5) / side
    q2 = (plot.x.low + centres * (plot.x.high - plot.x.low)) / factor
    heights = np.interp(q2, shell.q2, shell.p2, 0, 0) / plot.y.high * side / 2
    cover = (heights - np.abs(centres[:, None] - 0.5) * side + 0.5 * (heights > 0)).astype(np.float32)
    outside, inside = np.array(ui.theme.raised), np.array(ui.theme.background)
    blends = packed(np.linspace(outside, inside, 16))
    return blends[(15 * cover.clip(0, 1)).astype(np.uint8)]


def _dot(ui: Ui) -> int:
    return max(1, round(ui.canvas.unit))


def _stamp(words: PackedPixels, plot: Plot, x: Array, y: Array, colours: PackedPixels, size: int) -> None:
    area, side = plot.area, len(words)
    across, down = (
        np.rint((at - edge) * (side / area.width) - size / 2).clip(0, side - size).astype(int)
        for at, edge in zip(plot.place(x, y), area[:2], strict=True)
    )
    for row, column in np.ndindex(size, size):
        words[down + row, across + column] = colours


def _launch(shell: Shell, q2: float, p2: float) -> Intent:
    try:
        rows = shell.states(q2, p2)
    except NotApplicable as refusal:
        return Say(str(refusal).replace("that", "That", 1))
    return Launch(tuple(coordinates(rows)[:, 0].tolist()), tuple(rates(rows)[:, 0].tolist()))


def _controls(ui: Ui, row: Rect, least: float) -> None:
    aim, theme, y = ui.overlay.aim, ui.theme, row.centre[1]
    span = max(DEPTHS * ui.world.mechanism.rate_bounds.depth, 1.25 * (aim.lead_energy - least)) or 10.0
    divisor, unit, decimals = in_units(span, "J")
    many, row = row.cut_right(72, 4)
    lead, row = row.cut_right(52, 6)
    figure, row = row.cut_right(62)
    label, track = row.cut_left(46)
    ui.canvas.text("Energy", label.x, y, theme.text, BODY - 1)
    scale, tip = (
        Scale(least + span / 200, least + span, notches=199),
        "The section's energy. The run keeps its own",
    )
    ui.add(Slider("section.energy", track, aim.energy, scale, partial(setattr, aim, "energy"), tip=tip))
    ui.canvas.text(
        f"{fixed(aim.energy / divisor, decimals)} {unit}", figure.right, y, theme.text, SMALL, "right"
    )
    same = aim.energy == aim.lead_energy
    ui.add(LeadButton("section.lead", lead, "Lead's", None, same, tip="Show the energy that the lead has"))
    ensemble_button(ui, "section", many)


SECTION = Panel("Section", _draw, 200, 100)
