"""The scene's title, the clock, and on request how the run is being computed. It is always shown."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from app.run.balancing import ParameterOutcomes
from app.run.simulation import TWIN_GAP
from app.scene.caption import Caption, caption_of
from app.scene.controller_file import SampleTiming
from app.scene.scene import Scene
from app.scene.solver import SolverSettings
from app.scene.text.writing import step_text
from app.view.balance_text import balance_readout
from app.view.numbers import fixed, scientific
from app.view.palette import shade
from app.view.panels.panel import Panel
from app.view.rect import Rect
from app.view.stage.colouring import ColourLegend, colour_legend
from app.view.stage.members import FEW, grid_is_sampled, member_palette, members_in_line, members_text
from app.view.theme import BODY, LARGE, SMALL, TITLE, Colour, mix
from app.view.ui_state import UiState
from app.view.varied_text import value_texts
from app.view.widgets.button import Button
from app.view.widgets.gradient import draw_gradient
from app.view.widgets.outcome_strip import draw_outcome_strip
from app.view.widgets.ui import Ui
from app.world.intents import Intent
from app.world.world import World
from swinglab_language import N_, tr

SCALE_WIDTH = 190.0
BRIEF_HEIGHT = 24.0
DETAILS = N_("Show the solver's method and step, and the error in the energy")


class HeaderLine(NamedTuple):
    text: str
    size: float
    colour: Colour
    height: float
    bold: bool = False
    scale: ColourLegend | None = None  # drawn in place of any text
    outcomes: ParameterOutcomes | None = None  # so are these


def _caption(ui: Ui) -> Caption:
    scene = ui.world.simulation.scene
    written = scene, scene.title_basis, scene.description_basis
    return ui.cache.get("caption", written, lambda: caption_of(scene))


def _clock(world: World) -> str:
    return f"{fixed(world.time, 2)} s"


@lru_cache(maxsize=2)  # a frame asks for them several times
def _lines(ui: Ui, width: float) -> list[HeaderLine]:
    theme = ui.theme
    world = ui.world
    scene = world.simulation.scene
    caption = _caption(ui)
    title = _at_most(3, ui.canvas.wrap(caption.title, width, LARGE, bold=True))
    lines = [HeaderLine(text, LARGE, theme.text, 23, bold=True) for text in title]
    lines += _description(ui, width, 5)
    lines.append(HeaderLine(_clock(world), TITLE, theme.text, 40))

    def small(text: str) -> HeaderLine:
        return HeaderLine(text, SMALL, theme.muted, 16)

    if world.view.draw == "map":
        text = tr("Each pixel is released from rest at its own q₁ (to the right) and q₂ (upwards)")
        return [*lines, *map(small, ui.canvas.wrap(text, width, SMALL))]
    lines += _controller_lines(ui)
    lines += _balance(ui) or [small(members_text(world))]
    lines += _legend(ui)
    # A scene that chooses its own solver is likely to be about it. Compared runs have labels instead.
    if ui.state.details or (scene.solver != SolverSettings() and not scene.compare):
        lines.append(small(_solver_text(world)))
    if ui.state.details and (rods := ui.state.lighting.rods_drawn(world)) < world.simulation.count:
        lines.append(small(tr("The rods of {count:,} are drawn", count=rods)))
    return lines


def _description(ui: Ui, width: float, most_lines: int) -> list[HeaderLine]:
    texts = _at_most(most_lines, ui.canvas.wrap(_caption(ui).description, width, BODY - 1))
    return [HeaderLine(text, BODY - 1, ui.theme.muted, 17) for text in texts if text]


def _controller_lines(ui: Ui) -> list[HeaderLine]:
    """Which file is in control, and what it leaves out."""
    world = ui.world
    scene = world.simulation.scene
    if not world.controller_name:
        return []
    if not scene.controller:
        text = tr("{name} is switched off", name=world.controller_name)
        return [HeaderLine(text, SMALL, ui.theme.muted, 16)]
    text = tr(
        "{name} is in control, at {rate:g} Hz", name=scene.controller.name, rate=SampleTiming.of(scene).rate
    )
    notes = [tr("The copies get the lead's torques")] if world.simulation.count > 1 else []
    if scene.compare:
        notes.append(tr("Compared runs keep their own laws"))
    return [HeaderLine(each, SMALL, ui.theme.accent, 16) for each in (text, *notes)]


def _solver_text(world: World) -> str:
    simulation = world.simulation
    method = tr(simulation.solver.stepper.method.title)
    dt = simulation.solver.latest_dt
    if dt is None:
        return tr("{method} · choosing the step", method=method)
    if simulation.scene.solver.dt is None:
        return tr("{method} · step {dt} s (auto)", method=method, dt=step_text(dt))
    return tr("{method} · step {dt} s", method=method, dt=step_text(dt))


def _balance(ui: Ui) -> list[HeaderLine]:
    """How many copies stay up, and for which values of a parameter."""
    readout = balance_readout(ui.world)
    if not readout:
        return []
    lines = [HeaderLine(readout.headline, BODY, ui.theme.text, 20, bold=True)]
    if readout.outcomes:
        line = HeaderLine(readout.safe_range, SMALL, ui.theme.muted, 16)
        lines += [line, line._replace(text="", outcomes=readout.outcomes)]
    return lines


def _legend(ui: Ui) -> list[HeaderLine]:
    """What the colours mean, or which is which while the copies are few enough to tell apart."""
    world = ui.world
    count = world.simulation.count
    if count > FEW and (legend := colour_legend(world) or _parameter_legend(world)):
        line = HeaderLine(tr("Colour: {meaning}", meaning=legend.meaning), SMALL, ui.theme.muted, 16)
        return [line, line._replace(text="", scale=legend)]
    if not 1 < count <= FEW:
        return []
    names = _member_names(world.simulation.scene)
    names += [_started_text(TWIN_GAP * k) for k in range(1, world.simulation.twins + 1)]
    palette = member_palette(world)
    return [
        HeaderLine(f"● {name}", SMALL, mix(shade(palette, 1 - k / (count - 1)), ui.theme.text, 0.2), 15)
        for k, name in enumerate(names)
    ]


def _parameter_legend(world: World) -> ColourLegend | None:
    """Colours by index run through the values of a parameter, if the members are in that order."""
    count = world.simulation.count
    if (
        not world.mechanism.variation
        or members_in_line(world) < count
        or world.simulation.scene.ensemble.offsets
    ):
        return None
    name, (first, last) = value_texts(world.simulation.scene, [0, count - 1])[0]
    return ColourLegend(name, first, last)


def _member_names(scene: Scene) -> list[str]:
    members = list(range(scene.ensemble.count))
    if texts := value_texts(scene, members):
        return [", ".join(f"{name} = {values[k]}" for name, values in texts) for k in members]
    offsets = np.abs(scene.ensemble.displacements(scene.mechanism, members[1:])).max(axis=0)
    return [tr("the lead"), *map(_started_text, offsets.tolist())]


def _started_text(offset: float) -> str:
    return tr("started {offset} away", offset=scientific(offset).replace(".0e", "e"))


def _at_most(most: int, lines: tuple[str, ...]) -> tuple[str, ...]:
    """The last one ends in an ellipsis if any are left out."""
    return lines if len(lines) <= most else (*lines[: most - 1], lines[most - 1] + "…")


@dataclass
class DetailsButton(Button):
    def activate(self, state: UiState) -> Intent:
        state.details = not state.details
        return None


def _draw(ui: Ui, rect: Rect) -> None:
    _draw_lines(ui, rect, _lines(ui, rect.width - 8))


def _draw_lines(ui: Ui, rect: Rect, lines: list[HeaderLine]) -> None:
    inner = rect.inset(4, 2)
    y = inner.y
    for line in lines:
        middle = y + line.height / 2
        ui.canvas.text(line.text, inner.x, middle, line.colour, line.size, bold=line.bold, fit=inner.width)
        strip = Rect(inner.x, y, min(inner.width, SCALE_WIDTH), line.height)
        if line.outcomes:
            draw_outcome_strip(ui, strip, line.outcomes)
        if line.scale:
            draw_gradient(ui, strip, line.scale.low, line.scale.high)
        if line.size == TITLE:
            button = Rect(rect.right - 62, middle - 11, 62, 22)
            on = ui.state.details
            ui.add(DetailsButton("details", button, tr("Details"), None, on, flat=True, tip=tr(DETAILS)))
        y += line.height


def _height(ui: Ui, width: float) -> float:
    return 6 + sum(line.height for line in _lines(ui, width - 8))


def _draw_brief(ui: Ui, rect: Rect) -> None:
    inner = rect.inset(4, 0)
    y = inner.centre[1]
    clock = ui.canvas.text(_clock(ui.world), inner.right, y, ui.theme.text, LARGE, "right")
    title = members_text(ui.world) if grid_is_sampled(ui.world) else _caption(ui).title
    if controller := ui.world.simulation.scene.controller:
        title = f"{controller.name} · {title}"
    ui.canvas.text(title, inner.x, y, ui.theme.text, BODY, bold=True, fit=inner.width - clock - 12)


def _short_lines(ui: Ui, width: float) -> list[HeaderLine]:
    """Under the brief line: what a class cannot do without."""
    legend = [] if ui.world.view.draw == "map" else _controller_lines(ui) + _balance(ui) + _legend(ui)
    return _description(ui, width - 8, 3) + legend


def _draw_short(ui: Ui, rect: Rect) -> None:
    top, rest = rect.cut_top(BRIEF_HEIGHT)
    _draw_brief(ui, top)
    _draw_lines(ui, rest, _short_lines(ui, rect.width))


def _short_height(ui: Ui, width: float) -> float:
    return BRIEF_HEIGHT + sum(line.height for line in _short_lines(ui, width))


HEADER = Panel(_draw, least_height=_height)
SHORT_HEADER = Panel(_draw_short, least_height=_short_height)
BRIEF_HEADER = Panel(_draw_brief, least_height=BRIEF_HEIGHT)
