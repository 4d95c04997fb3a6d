"""The scene's title, the clock, and how the run is being computed."""

import numpy as np

from app.run.simulation import TWIN_GAP
from app.view.numbers import fixed, scientific, step_text
from app.view.palette import palette_named, shade
from app.view.panels.panel import Panel
from app.view.rect import Rect
from app.view.stage.members import FEW, rods_drawn
from app.view.theme import BODY, LARGE, SMALL, TITLE, Colour, mix
from app.view.widgets.ui import Ui

Line = tuple[str, float, Colour, bool, float]  # text, size, colour, bold, height


def _lines(ui: Ui, width: float) -> list[Line]:
    canvas, theme, simulation = ui.canvas, ui.theme, ui.world.simulation
    scene, count, rods = simulation.scene, simulation.count, rods_drawn(ui.world)
    members = f"{count:,} member{'s' * (count > 1)}" + (f" · rods of {rods:,} shown" if rods < count else "")
    step = f"step {step_text(simulation.dt)} s{' (auto)' * (scene.solver.dt is None)}"
    solver = f"{simulation.solver.stepper.method.title} · {step}"
    if ui.world.view.draw == "map":
        members, solver = "Each pixel is released from rest at its own", "q₁ (to the right) and q₂ (upwards)"
    title, about = (
        canvas.wrap(scene.title, width, LARGE, True),
        canvas.wrap(scene.description, width, BODY - 1),
    )
    return [
        *((text, LARGE, theme.text, True, 23) for text in _first(title, 3)),
        *((text, BODY - 1, theme.muted, False, 17) for text in _first(about, 5) if text),
        (f"{fixed(ui.world.time, 2)} s", TITLE, theme.text, False, 40),
        (members, SMALL, theme.muted, False, 16),
        *_legend(ui),
        (solver, SMALL, theme.muted, False, 16),
    ]


def _legend(ui: Ui) -> list[Line]:
    """Which colour is which, while the copies are few enough to tell apart."""
    world, count = ui.world, ui.world.simulation.count
    if not 1 < count <= FEW or world.view.draw == "map":
        return []
    ensemble, palette = world.simulation.scene.ensemble, palette_named(world.view.palette, ui.theme.ink)
    offsets = (
        np.abs(ensemble.displacements(world.mechanism, np.arange(1, ensemble.count))).max(axis=0).tolist()
    )
    offsets += [TWIN_GAP * k for k in range(1, world.simulation.twins + 1)]
    names = ["the lead", *(f"started {scientific(each).replace('.0e', 'e')} away" for each in offsets)]
    return [
        (f"● {name}", SMALL, mix(shade(palette, 1 - k / (count - 1)), ui.theme.text, 0.2), False, 15)
        for k, name in enumerate(names)
    ]


def _first(lines: tuple[str, ...], most: int) -> tuple[str, ...]:
    """The last one takes what is left over, so that it ends in an ellipsis."""
    return lines if len(lines) <= most else (*lines[: most - 1], " ".join(lines[most - 1 : most + 1]))


def _draw(ui: Ui, rect: Rect) -> None:
    inner = rect.inset(4, 2)
    y = inner.y
    for text, size, colour, bold, height in _lines(ui, inner.width):
        ui.canvas.text(text, inner.x, y + height / 2, colour, size, bold=bold, fit=inner.width)
        y += height


HEADER = Panel("Header", _draw, lambda ui, width: 6 + sum(line[-1] for line in _lines(ui, width - 8)))
