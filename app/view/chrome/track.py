"""The track along which the timeline is drawn."""

from typing import NamedTuple

from app.run.timeline import Timeline
from app.view.rect import Rect

SHORTEST_SPAN = 20.0  # seconds


class TimelineTrack(NamedTuple):
    rect: Rect
    start: float  # the time at its left end
    span: float  # seconds

    @property
    def end(self) -> float:
        return self.start + self.span

    def x_of(self, t: float) -> float:
        return self.rect.x + self.rect.width * (t - self.start) / self.span

    def time_at(self, x: float) -> float:
        return self.start + (x - self.rect.x) / self.rect.width * self.span

    def up_to(self, t: float) -> Rect:
        return self.rect._replace(width=self.x_of(t) - self.rect.x)


def span_of(timeline: Timeline) -> float:
    """The seconds that the track shows."""
    span = SHORTEST_SPAN
    while timeline.start_time + span < timeline.end:
        span *= 2
    return span
