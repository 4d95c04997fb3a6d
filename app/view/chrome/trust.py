"""The trust horizon on the timeline: until when the stage shows the true motion, to within a pixel."""

import numpy as np

from app.instruments.trust import Horizon, TrustInstrument
from app.view.chrome.track import TimelineTrack, span_of
from app.view.numbers import fixed
from app.view.panels.panel import Instruments
from app.view.rect import Rect
from app.view.stage.camera import Camera
from app.view.theme import SMALL
from app.view.widgets.ui import Ui
from app.world.world import World

DOT_SPACING = 7.0  # along the part that is still being checked

CAUSES = {
    "step": "The solver's step is to blame: a shorter one would last longer",
    "rounding": "No step would last longer: chaos has magnified the rounding of float64",
}


def instruments(world: World, camera: Camera) -> Instruments:
    timeline = world.timeline
    if world.view.trust and not world.simulation.hand:
        yield TrustInstrument(
            timeline.segment, 1 / camera.scale, lambda: timeline.start_time + span_of(timeline)
        )


def trust_text(horizon: Horizon, track: TimelineTrack) -> str:
    start, trust, _ = horizon
    since = f"From the edit at {fixed(start, 1)} s" if start > track.start else "From the start"
    promise = f"{since}, the lead is within a pixel of the true motion until"
    if horizon.unfinished(track.end):
        return f"{promise} at least {fixed(trust.horizon, 1)} s. The rest is still being checked"
    if not trust.limit:
        return f"{promise} at least {fixed(trust.horizon, 1)} s"
    return f"{promise} {fixed(trust.horizon, 1)} s, and after that only typical of it. {CAUSES[trust.limit]}"


def draw_trust(ui: Ui, track: TimelineTrack, horizon: Horizon) -> None:
    canvas = ui.canvas
    colour = ui.theme.nth(3)
    rect = track.rect
    start, trust, _ = horizon
    left = track.x_of(start)
    right = min(track.x_of(trust.horizon), rect.right)
    canvas.box(Rect(left, rect.y, max(0.0, right - left), rect.height), colour, 2, 0.4)
    if trust.limit and right < rect.right:
        canvas.box(Rect(right - 1, rect.y - 5, 2, 14), colour)
    if horizon.unfinished(track.end):
        for x in np.arange(right + DOT_SPACING, rect.right, DOT_SPACING).tolist():
            canvas.disc((x, rect.centre[1]), 1.2, colour)
    for text in _labels(horizon, track):
        width = canvas.text_width(text, SMALL - 1)
        if width <= rect.width:
            x = max(rect.x, min(right - width / 2, rect.right - width))
            canvas.text(text, x, rect.y - 11, colour, SMALL - 1)
            return


def _labels(horizon: Horizon, track: TimelineTrack) -> list[str]:
    """The longest first."""
    start, trust, _ = horizon
    since = f"from {fixed(start, 1)} s, " if start > track.start else ""
    if horizon.unfinished(track.end):
        return [f"{since}true to a pixel so far, still checking…", "checking…"]
    if trust.limit:
        until = f"until {fixed(trust.horizon, 1)} s"
        return [f"{since}true to a pixel {until}", f"{since}true {until}"]
    brief = f"true from {fixed(start, 1)} s on" if since else "true to the end"
    return [f"{since}true to a pixel to the end", brief] if trust.horizon >= track.end else []
