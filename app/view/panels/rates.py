"""The coordinates' rates against time."""

from functools import partial

from app.view.panels.panel import Panel
from app.view.plots.over_time import draw_against_time, height_against_time
from app.view.widgets.redrawing import every_few_frames

PANEL = Panel(
    partial(draw_against_time, rates=True),
    least_height=height_against_time,
    stretch=2.4,
    redraw_key=every_few_frames(phase=1),
)
