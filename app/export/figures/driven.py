"""A stroboscopic section and a bifurcation diagram, as labelled figures."""

import numpy as np
from matplotlib.axes import Axes

from app.export.figures.slide import rgb, slide_png
from app.export.figures.ticks import tick_in_pi
from app.run.build import dynamics_of
from app.scene.scene import Scene
from app.scene.start import variables
from app.view.extent import AROUND_DIAGRAM, AROUND_SECTION, extent
from app.view.palette import distant_shades, palette_named
from app.view.symbols import symbol, variable_symbol, with_unit
from app.view.theme import Theme
from physics.chaos.bifurcation import Bifurcation
from physics.chaos.stroboscopic import StroboscopicSection
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import tr

MOST_PLANES = 3
LABEL_SIZE = 14


def stroboscopic_png(section: StroboscopicSection, scene: Scene) -> bytes:
    """Each of the first few coordinates is drawn against its rate."""
    mechanism = scene.mechanism
    orbit, _, states = section.points()
    orbits = len(section.periods)
    # A cycle of a few points needs large dots, however often it comes round.
    places = len(np.unique(states[-20_000:].round(3), axis=0)) * max(1, len(states) / 20_000)
    area = np.clip(20_000 / max(1, places), 0.4, 36)

    def draw(planes: list[Axes], theme: Theme) -> None:
        colours = palette_named(scene.view.gradient, theme.ink)[distant_shades(np.arange(orbits)), :3] / 255
        colours[0] = rgb(theme.text)
        if orbits == 1 or dynamics_of(scene).damped:  # its orbits share one attractor
            colours[:] = rgb(theme.accent)
        for k, axes in enumerate(planes):
            rate = mechanism.size + k
            axes.scatter(states[:, k], states[:, rate], area, colours[orbit], linewidths=0)
            axes.set_xlim(extent(mechanism, k, states[:, k], AROUND_SECTION))
            axes.set_ylim(extent(mechanism, rate, states[:, rate], AROUND_SECTION))
            if section.is_angle[k]:
                tick_in_pi(axes.xaxis)
            axes.set_xlabel(_label(mechanism, k), size=LABEL_SIZE)
            axes.set_ylabel(_label(mechanism, rate), size=LABEL_SIZE)

    rule = tr(
        "Poincaré section: the state once every {period:.6g} s, counted from t = {t:g} s",
        period=section.periods[0],
        t=scene.t,
    )
    if orbits == 1:
        points = tr("{points:,} points of the scene's orbit", points=len(states))
    else:
        points = tr("{points:,} points of {orbits:,} orbits", points=len(states), orbits=orbits)
    lines = [rule, _with_periods(points, section)]
    return slide_png(scene, lines, draw, min(mechanism.size, MOST_PLANES))


def bifurcation_png(diagram: Bifurcation, scene: Scene, variable: int) -> bytes:
    mechanism = scene.mechanism
    member, _, states = diagram.section.points()
    unit = next(each.unit for each in mechanism.parameters if each.name == diagram.name)
    name = symbol(diagram.name)
    values = diagram.values

    def draw(plots: list[Axes], theme: Theme) -> None:
        (axes,) = plots
        size = float(np.clip(600 / len(values), 1.1, 4))
        opacity = float(np.clip(6e4 / max(1, len(states)), 0.1, 1) ** 0.5)
        dots = values[member], states[:, variable]
        axes.plot(*dots, "o", markersize=size, markeredgewidth=0, color=rgb(theme.accent), alpha=opacity)
        axes.set_ylim(extent(mechanism, variable, states[:, variable], AROUND_DIAGRAM))
        if diagram.section.is_angle[variable]:
            tick_in_pi(axes.yaxis)
        axes.ticklabel_format(axis="x", useOffset=False)
        axes.set_xlabel(with_unit(name, unit), size=LABEL_SIZE)
        axes.set_ylabel(_label(mechanism, variable), size=LABEL_SIZE)

    shown = variable_symbol(mechanism, variable)
    runs = tr("{count:,} values of {name}, each from the scene's start", count=len(values), name=name)
    lines = [
        tr("Bifurcation diagram: {variable} once in each period of the drive", variable=shown),
        _with_periods(runs, diagram.section),
    ]
    return slide_png(scene, lines, draw)


def _label(mechanism: Mechanism, variable: int) -> str:
    return with_unit(variable_symbol(mechanism, variable), list(variables(mechanism).values())[variable])


def _with_periods(subject: str, section: StroboscopicSection) -> str:
    first = section.numbers.start
    last = first + section.counts.max() - 1
    return tr("{subject}, after periods {first:,} to {last:,}", subject=subject, first=first, last=last)
