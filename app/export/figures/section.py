"""A Poincare section as a labelled figure."""

import io
from contextlib import suppress
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from app.export.figures.style import styled
from app.run.build import dynamics_of
from app.scene.scene import Scene
from app.view.palette import distant_shades, palette_named
from app.view.theme import Colour, Theme, theme_named
from physics import NotApplicable
from physics.arrays import ensemble_of
from physics.chaos.poincare import Section, Shell, crossing_rule

INCHES, DOTS_AN_INCH = (10, 7.5), 160
LEFT = 0.09


def section_png(section: Section, scene: Scene, orbits: int) -> bytes:
    theme, file = theme_named(scene.view.theme), io.BytesIO()
    with styled(scene.title, _style(theme)):
        _figure(section, scene, orbits, theme).savefig(file, format="png", dpi=DOTS_AN_INCH)
    return file.getvalue()


def _figure(section: Section, scene: Scene, orbits: int, theme: Theme) -> Figure:
    mechanism, k = scene.mechanism, section.drawn
    drawn = mechanism.coordinates[k]
    energy = float(mechanism.energies(ensemble_of(scene.q, scene.v)).sum())
    figure = Figure(INCHES)
    axes = figure.add_axes((LEFT, 0.09, 0.875, 0.775))
    with suppress(NotApplicable):  # an energy that never reaches the section has no region
        _draw_region(axes, Shell(dynamics_of(scene), energy), theme)

    shades = distant_shades(np.arange(orbits))
    colours = palette_named(scene.view.palette, theme.ink)[shades, :3] / 255
    colours[0] = _rgb(theme.text if orbits > 1 else theme.accent)
    area = np.clip(40_000 / max(1, len(section.t)), 0.5, 9)
    axes.scatter(section.q[:, k], section.p2, area, colours[section.orbit], linewidths=0, zorder=3)
    axes.set_xlabel(f"q{k + 1}, {drawn.label} ({drawn.unit})")
    axes.set_ylabel(f"p{k + 1}, its momentum ({'kg·m²/s' if drawn.is_angle else 'kg·m/s'})")

    title = scene.title if len(scene.title) <= 60 else scene.title[:59] + "…"
    figure.text(LEFT, 0.945, title, size=18)
    rule = f"Poincaré section: crossings of {crossing_rule(mechanism)}, at an energy of {energy:.5g} J"
    figure.text(LEFT, 0.912, rule, size=11, color=_rgb(theme.muted))
    whose = "the scene's orbit" if orbits == 1 else f"{orbits:,} orbits, the scene's own in {_own(theme)},"
    tally = (
        f"{len(section.t):,} crossings of {whose} over {section.reached:g} s. The outline bounds that energy."
    )
    figure.text(LEFT, 0.885, tally, size=11, color=_rgb(theme.muted))
    return figure


def _draw_region(axes: Axes, shell: Shell, theme: Theme) -> None:
    allowed = shell.p2 > 0
    reached = np.convolve(allowed, np.ones(3), "same") > 0  # one more each side closes the outline
    top = np.where(reached, shell.p2, np.nan)
    axes.fill_between(shell.q2, -top, top, color=_rgb(theme.card), linewidth=0)
    axes.plot(shell.q2, top, shell.q2, -top, color=_rgb(theme.faint), linewidth=0.9)


def _own(theme: Theme) -> str:
    return "black" if theme.ink else "white"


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
