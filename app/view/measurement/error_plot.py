"""How a prediction's error grows. Its axis is logarithmic, so chaos makes it climb along a straight line."""

from math import degrees, floor, log10, pi, tau

import numpy as np

from app.view.rect import Rect
from app.view.theme import SMALL
from app.view.widgets.plot import Axis, Plot
from app.view.widgets.ui import Ui
from app.world.measured import FitResult
from app.world.world import World
from physics.arrays import Array
from swinglab_language import tr

HIGHEST = 2.3  # the power of ten of the largest error, in degrees
LOWEST = -3


class DegreesAxis(Axis):
    def tick_text(self, value: float) -> str:
        return f"{10**value:g}°"


def draw_error_plot(ui: Ui, rect: Rect, fit: FitResult) -> None:
    theme = ui.theme
    legend, room = rect.cut_top(14)
    names = {tr("Largest error"): theme.text, tr("this run"): theme.accent}
    if fit.errors:
        names[tr("typical")] = theme.nth(0)
    x = legend.x
    for name, colour in names.items():
        x += ui.canvas.text(name, x, legend.centre[1], colour, SMALL, fit=legend.right - x) + 12

    typical = _powers(np.array(fit.errors))
    lowest = floor(min(typical, default=-1.0))
    y_axis = DegreesAxis(min(lowest, -1), HIGHEST, step=1, powers=True)
    plot = Plot(ui, room, Axis(0, fit.seconds, tr("s ahead")), y_axis)
    across = np.linspace(0, fit.seconds, 90)
    plot.dashed(across, np.full(len(across), log10(degrees(fit.threshold))), theme.muted)
    plot.line(np.linspace(0, fit.seconds, len(typical)), typical, theme.nth(0))
    ahead, errors = errors_of_run(ui.world, fit.seconds)
    powers = np.maximum(_powers(errors), y_axis.low)
    plot.line(ahead, powers, theme.accent, 2.2)
    if len(ahead):
        plot.dot(ahead[-1], powers[-1], theme.accent)


def errors_of_run(world: World, seconds: float) -> tuple[Array, Array]:
    """The times since the run began, and the lead's largest error up to each. A reach counts as a radian."""
    assert world.measured
    mechanism = world.mechanism
    start = world.timeline.start_time
    past = world.timeline.history.between(start, min(start + seconds, world.time, world.measured.motion.end))
    errors = past["rows"][:, : mechanism.size, 0] - world.measured.at(past["t"])[0].T
    is_angle = [each.is_angle for each in mechanism.coordinates]
    errors = np.where(is_angle, (errors + pi) % tau - pi, errors / mechanism.scales)
    return past["t"] - start, np.fmax.accumulate(np.fmax.reduce(np.abs(errors), axis=1))


def _powers(errors: Array) -> Array:
    return np.asarray(np.log10(np.degrees(errors).clip(10.0**LOWEST, 10**HIGHEST)))
