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
from swinglab_language import N_, sentences, tr

DOT_SPACING = 7.0  # along the part that is still being checked

CAUSES = {
    "step": N_("The cause is the solver's step, and a shorter one would last longer"),
    "rounding": N_("No step would last longer, because chaos has magnified the rounding errors of float64"),
}


def instruments(world: World, camera: Camera) -> Instruments:
    timeline = world.timeline
    if world.view.trust and not world.simulation.hand:
        yield TrustInstrument(
            timeline.segment, 1 / camera.scale, lambda: timeline.start_time + span_of(timeline)
        )


def trust_text(horizon: Horizon, track: TimelineTrack) -> str:
    start, trust, _ = horizon
    since = tr("From the edit at {t} s", t=fixed(start, 1)) if start > track.start else tr("From the start")
    until = fixed(trust.horizon, 1)
    if trust.limit and not horizon.unfinished(track.end):
        return tr(
            "{since}, the motion shown is within a pixel of the true motion until {t} s. "
            "After that, it is only typical of the true motion. {cause}",
            since=since, t=until, cause=tr(CAUSES[trust.limit]),
        )  # fmt: skip
    promise = tr(
        "{since}, the motion shown is within a pixel of the true motion until at least {t} s",
        since=since, t=until,
    )  # fmt: skip
    if horizon.unfinished(track.end):
        return sentences(promise, tr("The rest is still being checked"))
    return promise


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
    begins = fixed(start, 1)
    is_edited = start > track.start

    def since(claim: str) -> str:
        return tr("from {t} s, {claim}", t=begins, claim=claim) if is_edited else claim

    if horizon.unfinished(track.end):
        return [since(tr("true to a pixel so far, still checking…")), tr("checking…")]
    if trust.limit:
        ends = fixed(trust.horizon, 1)
        return [since(tr("true to a pixel until {t} s", t=ends)), since(tr("true until {t} s", t=ends))]
    brief = tr("true from {t} s on", t=begins) if is_edited else tr("true to the end")
    return [since(tr("true to a pixel to the end")), brief] if trust.horizon >= track.end else []
