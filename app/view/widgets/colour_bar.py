"""The key to a map's colours. They go by rank, so equal lengths of the bar hold equal numbers of starts."""

import numpy as np

from app.instruments.map import RankedMap
from app.instruments.ranks import telling_digits
from app.scene.text.writing import short
from app.view.canvas import Align
from app.view.maps import divergence_colours, flip_colours, packed
from app.view.rect import Rect
from app.view.theme import SMALL, theme_named
from app.view.widgets.ui import Ui
from physics.arrays import Array
from swinglab_language import tr


def colour_bar(ui: Ui, bar: Rect, ranked: RankedMap) -> None:
    canvas = ui.canvas
    flips = ranked.quantity == "flip-time"
    canvas.text("s" if flips else "/s", bar.x - 10, bar.centre[1], ui.theme.muted, SMALL - 1, "right")
    if flips:
        bar = _flip_key(ui, bar)
    if ranked.blank:
        text = tr("Nothing here flips in this time")
        canvas.text(text, bar.x, bar.centre[1], ui.theme.text, SMALL, fit=bar.width)
    elif bar.width >= 40:
        colours_of = flip_colours if flips else divergence_colours
        shares = np.linspace(0, 1, round(bar.width * canvas.unit))
        colours = colours_of(shares, np.linspace(0, 1, len(ranked.quantiles)), ui.world.view.gradient)
        canvas.paste(np.tile(packed(colours), (round(bar.height * canvas.unit), 1)), bar)
        _values(ui, bar, ranked.quantiles)


def _flip_key(ui: Ui, bar: Rect) -> Rect:
    """Returns what is left of the bar."""
    canvas = ui.canvas
    theme = ui.theme
    boundary, bar = bar.cut_right(84, 8)
    never, bar = bar.cut_right(44, 12)
    y = bar.bottom + 9
    canvas.box(never, theme_named("dark").background)
    canvas.box(never, theme.line, stroke=1)
    canvas.text(tr("no flip"), never.centre[0], y, theme.muted, SMALL - 1, "centre")
    canvas.box(Rect(boundary.centre[0] - 20, boundary.centre[1], 40, 1), theme.muted)
    canvas.text(tr("energy boundary"), boundary.centre[0], y, theme.muted, SMALL - 1, "centre")
    return bar


def _values(ui: Ui, bar: Rect, quantiles: Array) -> None:
    digits = telling_digits(quantiles)
    count = min(max(int(bar.width / (9 * digits + 24)), 2), 5)
    aligns: dict[float, Align] = {0: "left", 1: "right"}
    for share in np.linspace(0, 1, count).tolist():
        value = float(np.interp(share, np.linspace(0, 1, len(quantiles)), quantiles))
        text = short(value, digits).replace("-", "−")
        x = bar.x + share * bar.width
        ui.canvas.text(text, x, bar.bottom + 9, ui.theme.muted, SMALL - 1, aligns.get(share, "centre"))
