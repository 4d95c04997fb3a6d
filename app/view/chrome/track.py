"""The track along which the timeline is drawn."""

from typing import NamedTuple

from app.view.rect import Rect

SHORTEST_SPAN = 20.0  # seconds


class TimelineTrack(NamedTuple):
    rect: Rect
    span: float  # seconds

    def x_of(self, t: float) -> float:
        return self.rect.x + self.rect.width * t / self.span

    def time_at(self, x: float) -> float:
        return (x - self.rect.x) / self.rect.width * self.span

    def up_to(self, t: float) -> Rect:
        return self.rect._replace(width=self.x_of(t) - self.rect.x)


def span_of(end: float) -> float:
    """The seconds that the track shows, of a run that has reached this time."""
    span = SHORTEST_SPAN
    while span < end:
        span *= 2
    return span
