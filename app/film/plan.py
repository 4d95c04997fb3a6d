"""What a film shows in each of its frames."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Self

from app.film.keyframes import KeyframeCurves
from app.world.take.take import Take


@dataclass(frozen=True)
class FilmPlan:
    """`start` and `until` are seconds of the take. A hold at either is in the film."""

    take: Take
    start: float
    until: float
    size: tuple[int, int]
    fps: Fraction
    draft: bool = False
    skipped: float = 0.0  # seconds of film that are left out after `start`, or if negative added before it
    duration: float | None = None  # see `lasting`

    @cached_property
    def curves(self) -> KeyframeCurves:
        return KeyframeCurves(self.take.scene.film.keyframes)

    @property
    def seconds(self) -> float:
        """The film's own length, before it is rounded to whole frames."""
        if self.duration is not None:
            return self.duration
        if any(each.speed or each.hold for each in self.take.scene.film.keyframes):
            return self.curves.seconds_after(self.until) - self._clock(0)
        return self.until - self.start - self.skipped

    @property
    def frames(self) -> int:
        return round(self.seconds * self.fps)

    def lasting(self, duration: float) -> Self:
        """The plan with its end wherever the film is that long, which may be within a hold."""
        return replace(self, until=self.moment(duration * self.fps), duration=duration)

    def showing(self, moment: float, at: float) -> Self:
        """The plan with its start moved, so that the film reaches the moment after `at` seconds."""
        return replace(self, skipped=self.skipped + self.seconds_to(moment) - at)

    def seconds_to(self, moment: float) -> float:
        return self.curves.seconds(moment) - self._clock(0)

    def moment(self, frame: float) -> float:
        """A film that starts before its take does waits for it."""
        return max(self.take.start, self.curves.moment(self._clock(frame)))

    def camera_time(self, frame: float) -> float:
        return self.curves.camera_time(self._clock(frame))

    def speed(self, frame: float) -> float:
        moment = self.moment(frame)
        return 0.0 if self.moment(frame + 0.5) == moment else self.curves.speed(moment)

    def _clock(self, frame: float) -> float:
        """The keyframes' count of the film's seconds, which begins at the moment 0."""
        return self.curves.seconds(self.start) + self.skipped + frame / self.fps
