"""The trust horizon on the timeline: until when the stage shows the true motion, to within a pixel."""

from collections.abc import Callable

from app.view.numbers import fixed
from app.view.readings import Horizon
from app.view.rect import Rect
from app.view.theme import SMALL
from app.view.widgets.ui import Ui

ENDINGS = {
    "step": "The solver's step is to blame: a shorter one would last longer",
    "rounding": "No step would last longer: chaos has magnified the rounding of float64",
}


def trust_words(horizon: Horizon | None) -> str:
    if not horizon:
        return ""
    start, trust = horizon
    since = f"From the edit at {fixed(start, 1)} s" if start else "From the start"
    promise = f"{since}, the lead is within a pixel of the true motion until"
    if not trust.limit:
        return f"{promise} at least {fixed(trust.horizon, 1)} s"
    return f"{promise} {fixed(trust.horizon, 1)} s, and after that only typical of it. {ENDINGS[trust.limit]}"


def draw_trust(ui: Ui, track: Rect, x_of: Callable[[float], float]) -> None:
    if not (horizon := ui.overlay.readings.trust.value):
        return
    canvas, colour, (start, trust) = ui.canvas, ui.theme.nth(3), horizon
    left, right = x_of(start), min(x_of(trust.horizon), track.right)
    canvas.box(Rect(left, track.y, max(0.0, right - left), track.height), colour, 2, 0.4)
    if trust.limit and right < track.right:
        canvas.box(Rect(right - 1, track.y - 5, 2, 14), colour)
    until = f"until {fixed(trust.horizon, 1)} s"
    if trust.limit:
        texts = [f"true to a pixel {until}", f"true {until}"]
    else:
        texts = ["true to a pixel to the end", "true"] if right == track.right else []
    since = f"from {fixed(start, 1)} s, " if start else ""
    for text in (since + each for each in texts):
        if (width := canvas.text_width(text, SMALL - 1)) <= track.width:
            x = max(track.x, min(right - width / 2, track.right - width))
            canvas.text(text, x, track.y - 11, colour, SMALL - 1)
            return
