"""Shooting: a take, its keyframes and a frame rate make a stream of pictures."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from app.export.video import Pixels
from app.film.composer import Composer
from app.film.keyframes import Direction
from app.scene.document import scene_text
from app.world.take.replay import Replay
from app.world.take.take import Take
from physics.errors import Runaway


@dataclass(frozen=True)
class Plan:
    """`start` and `until` are seconds of the take."""

    take: Take
    start: float
    until: float
    size: tuple[int, int]
    fps: int
    draft: bool = False

    @cached_property
    def direction(self) -> Direction:
        return Direction(self.take.scene.film.keyframes, self.until)

    @property
    def frames(self) -> int:
        if all(each.speed is None for each in self.take.scene.film.keyframes):
            return round((self.until - self.start) * self.fps)
        return round((self.direction.seconds(self.until) - self.direction.seconds(self.start)) * self.fps)

    def moment(self, frame: float) -> float:
        return self.direction.moment(self.direction.seconds(self.start) + frame / self.fps)


class Renderer:
    """One pass through a plan. Each picture is overwritten by the next."""

    def __init__(self, plan: Plan, warn: Callable[[str], None] = lambda _: None) -> None:
        self.plan, self.replay = plan, Replay(plan.take)
        self._composer = Composer(plan.size, plan.take.scene.film, plan.draft, warn)
        if not plan.take.records:
            self.replay.world.timeline.ensemble_checkpoints.budget = 0  # nothing will rewind

    @property
    def comment(self) -> str:
        """The scene now on the stage, as a file that renders again."""
        return scene_text(replace(self.replay.world.scene, film=self.plan.take.scene.film))

    def wind_to(self, moment: float, reached: Callable[[float], None]) -> None:
        """The slow way to a late start, a second at a time so that `reached` hears of it."""
        self.replay.go(0, reached)
        for second in range(int(moment)):
            self._go(second, everyone=not self.plan.take.records)
            reached(second)

    def still(self, moment: float) -> Pixels:
        return self._picture(moment, moment)

    def pictures(self, frames: Iterable[int]) -> Iterator[Pixels]:
        """A frame's shutter closes at its moment, and never stays open across a cut."""
        for frame in frames:
            closes = self.plan.moment(frame)
            opens = self.plan.moment(frame - self.plan.take.scene.film.shutter)
            yield self._picture(min(closes, max(opens, self.replay.last_cut(closes))), closes)

    def _picture(self, opens: float, closes: float) -> Pixels:
        world, direction, take = self.replay.world, self.plan.direction, self.plan.take
        self._go(opens, everyone=False)
        still = world.paused or (take.records and self.replay.finished)
        self._composer.draw(
            world,
            direction.aimed(world.view, closes),
            speed=direction.speed(closes) * world.speed,
            span=0.0 if still else (closes - opens) * world.speed,
            move=lambda share: self._go(opens + share * (closes - opens)),
        )
        return self._composer.canvas.pixels

    def _go(self, moment: float, everyone: bool = True) -> None:
        """A run that blew up in a performance is part of the show. In a bare scene it is a failure."""
        self.replay.go(moment)
        world, performed = self.replay.world, bool(self.plan.take.records)
        if world.fault and not performed:
            raise Runaway(world.fault)
        try:
            if everyone:
                world.catch_up()
        except Runaway:
            if not performed:
                raise
