"""A Poincare section as a labelled figure."""

import io
from contextlib import suppress
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from app.export.figures.style import styled
from app.run.build import dynamics_of
from app.scene.caption import caption_of
from app.scene.scene import Scene
from app.view.letters import drawable
from app.view.palette import distant_shades, palette_named
from app.view.theme import Colour, Theme, theme_named
from physics import NotApplicable
from physics.arrays import ensemble_of
from physics.chaos.poincare import Section, Shell, crossing_rule

SIZE_IN_INCHES = (10, 7.5)
DOTS_PER_INCH = 160
LEFT = 0.09  # the margin, as a share of the width
LONGEST_TITLE = 60


def section_png(section: Section, scene: Scene, orbits: int) -> bytes:
    theme = theme_named(scene.view.theme)
    file = io.BytesIO()
    with styled(caption_of(scene).title, _style(theme)):
        _figure(section, scene, orbits, theme).savefig(file, format="png", dpi=DOTS_PER_INCH)
    return file.getvalue()


def _figure(section: Section, scene: Scene, orbits: int, theme: Theme) -> Figure:
    energy = float(scene.mechanism.energies(ensemble_of(scene.q, scene.v), scene.t).sum())
    figure = Figure(SIZE_IN_INCHES)
    axes = figure.add_axes((LEFT, 0.09, 0.875, 0.775))
    with suppress(NotApplicable):  # an energy that never reaches the section has no region
        _draw_region(axes, Shell(dynamics_of(scene), energy), theme)
    _draw_crossings(axes, section, scene, orbits, theme)

    title = drawable(caption_of(scene).title)
    if len(title) > LONGEST_TITLE:
        title = title[: LONGEST_TITLE - 1] + "…"
    rule = f"Poincaré section: crossings of {crossing_rule(scene.mechanism)}, at an energy of {energy:.5g} J"
    figure.text(LEFT, 0.945, title, size=18)
    figure.text(LEFT, 0.912, rule, size=11, color=_rgb(theme.muted))
    figure.text(LEFT, 0.885, _summary(section, scene, orbits, theme), size=11, color=_rgb(theme.muted))
    return figure


def _draw_region(axes: Axes, shell: Shell, theme: Theme) -> None:
    allowed = shell.p2 > 0
    outlined = np.convolve(allowed, np.ones(3), "same") > 0  # one more on each side closes the outline
    top = np.where(outlined, shell.p2, np.nan)
    axes.fill_between(shell.q2, -top, top, color=_rgb(theme.card), linewidth=0)
    axes.plot(shell.q2, top, shell.q2, -top, color=_rgb(theme.faint), linewidth=0.9)


def _draw_crossings(axes: Axes, section: Section, scene: Scene, orbits: int, theme: Theme) -> None:
    shades = distant_shades(np.arange(orbits))
    colours = palette_named(scene.view.gradient, theme.ink)[shades, :3] / 255
    colours[0] = _rgb(theme.text if orbits > 1 else theme.accent)
    area = np.clip(40_000 / max(1, len(section.t)), 0.5, 9)
    k = section.drawn
    axes.scatter(section.q[:, k], section.p2, area, colours[section.orbit], linewidths=0, zorder=3)
    coordinate = scene.mechanism.coordinates[k]
    momentum_unit = "kg·m²/s" if coordinate.is_angle else "kg·m/s"
    axes.set_xlabel(f"q{k + 1}, {coordinate.label} ({coordinate.unit})")
    axes.set_ylabel(f"p{k + 1}, its momentum ({momentum_unit})")


def _summary(section: Section, scene: Scene, orbits: int, theme: Theme) -> str:
    own_colour = "black" if theme.ink else "white"
    whose = "the scene's orbit" if orbits == 1 else f"{orbits:,} orbits, the scene's own in {own_colour},"
    crossings = f"{len(section.t):,} crossings of {whose} over {section.reached - scene.t:g} s"
    return f"{crossings}. The outline bounds that energy."


def _style(theme: Theme) -> dict[str, Any]:
    return {
        "font.size": 11,
        "axes.grid": False,
        "axes.xmargin": 0.02,
        "axes.ymargin": 0.03,
        "axes.labelpad": 8,
        "text.color": _rgb(theme.text),
        **dict.fromkeys(["figure.facecolor", "axes.facecolor"], _rgb(theme.background)),
        **dict.fromkeys(["axes.edgecolor", "xtick.color", "ytick.color"], _rgb(theme.line)),
        **dict.fromkeys(["axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"], _rgb(theme.muted)),
    }


def _rgb(colour: Colour) -> tuple[float, ...]:
    return tuple(each / 255 for each in colour)
