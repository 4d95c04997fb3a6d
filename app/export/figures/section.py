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
from swinglab_language import N_, tr


def section_png(section: Section, scene: Scene, orbits: int) -> bytes:
    energy = float(scene.mechanism.energies(ensemble_of(scene.q, scene.v), scene.t).sum())

    def draw(plots: list[Axes], theme: Theme) -> None:
        (axes,) = plots
        with suppress(NotApplicable):  # an energy that never reaches the section has no region
            _draw_region(axes, Shell(dynamics_of(scene), energy), theme)
        _draw_crossings(axes, section, scene, orbits, theme)

    rule = tr(
        "Poincaré section: crossings of {rule}, at an energy of {energy:.5g} J",
        rule=crossing_rule(scene.mechanism),
        energy=energy,
    )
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
    axes.set_xlabel(f"q{k + 1}, {tr(coordinate.label)} ({coordinate.unit})")
    axes.set_ylabel(tr("p{k}, its momentum ({unit})", k=k + 1, unit=momentum_unit))


def _summary(section: Section, scene: Scene, orbits: int, theme: Theme) -> str:
    if orbits == 1:
        crossings = N_("{count:,} crossings of the scene's orbit over {seconds:g} s.")
    elif theme.ink:
        crossings = N_(
            "{count:,} crossings of {orbits:,} orbits, the scene's own in black, over {seconds:g} s."
        )
    else:
        crossings = N_(
            "{count:,} crossings of {orbits:,} orbits, the scene's own in white, over {seconds:g} s."
        )
    counted = tr(crossings, count=len(section.t), orbits=orbits, seconds=section.reached - scene.t)
    return tr("{sentence} {next}", sentence=counted, next=tr("The outline bounds that energy."))
