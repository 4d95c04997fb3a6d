"""A Poincare section as a labelled figure."""

from contextlib import suppress

import numpy as np
from matplotlib.axes import Axes

from app.export.figures.slide import rgb, slide_png
from app.run.build import dynamics_of
from app.scene.scene import Scene
from app.view.palette import distant_shades, palette_named
from app.view.theme import Theme, theme_named
from physics import NotApplicable
from physics.arrays import ensemble_of
from physics.chaos.poincare import Section, Shell, crossing_rule


def section_png(section: Section, scene: Scene, orbits: int) -> bytes:
    energy = float(scene.mechanism.energies(ensemble_of(scene.q, scene.v), scene.t).sum())

    def draw(plots: list[Axes], theme: Theme) -> None:
        (axes,) = plots
        with suppress(NotApplicable):  # an energy that never reaches the section has no region
            _draw_region(axes, Shell(dynamics_of(scene), energy), theme)
        _draw_crossings(axes, section, scene, orbits, theme)

    rule = f"Poincaré section: crossings of {crossing_rule(scene.mechanism)}, at an energy of {energy:.5g} J"
    return slide_png(scene, [rule, _summary(section, scene, orbits, theme_named(scene.view.theme))], draw)


def _draw_region(axes: Axes, shell: Shell, theme: Theme) -> None:
    allowed = shell.p2 > 0
    outlined = np.convolve(allowed, np.ones(3), "same") > 0  # one more on each side closes the outline
    top = np.where(outlined, shell.p2, np.nan)
    axes.fill_between(shell.q2, -top, top, color=rgb(theme.card), linewidth=0)
    axes.plot(shell.q2, top, shell.q2, -top, color=rgb(theme.faint), linewidth=0.9)


def _draw_crossings(axes: Axes, section: Section, scene: Scene, orbits: int, theme: Theme) -> None:
    shades = distant_shades(np.arange(orbits))
    colours = palette_named(scene.view.gradient, theme.ink)[shades, :3] / 255
    colours[0] = rgb(theme.text if orbits > 1 else theme.accent)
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
