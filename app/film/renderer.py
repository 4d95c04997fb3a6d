"""A take, its keyframes and a frame rate make a stream of pictures."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil

from app.export.video import Pixels
from app.film.composer import Composer
from app.film.keyframes import KeyframeCurves
from app.run.footprint import IN_PLACE
from app.scene.document import scene_text
from app.world.take.replay import Replay
from app.world.take.take import Take
from physics.errors import Runaway


@dataclass(frozen=True)
class FilmPlan:
    """`start` and `until` are seconds of the take."""

    take: Take
    start: float
    until: float
    size: tuple[int, int]
    fps: int
    draft: bool = False

    @cached_property
    def curves(self) -> KeyframeCurves:
        return KeyframeCurves(self.take.scene.film.keyframes, self.until)

    @property
    def frames(self) -> int:
        if all(each.speed is None for each in self.take.scene.film.keyframes):
            return round((self.until - self.start) * self.fps)
        return round((self.curves.seconds(self.until) - self.curves.seconds(self.start)) * self.fps)

    def moment(self, frame: float) -> float:
        return self.curves.moment(self.curves.seconds(self.start) + frame / self.fps)


class Renderer:
    """One pass through a plan. Each picture is overwritten by the next."""

    def __init__(self, plan: FilmPlan, warn: Callable[[str], None] = lambda _: None) -> None:
        self.plan = plan
        self.replay = Replay(plan.take, IN_PLACE)
        self._performed = bool(plan.take.records)  # rather than a bare scene
        self._warn = warn
        self._energy_went_wrong = False
        self._composer = Composer(plan.size, plan.take.scene.film, plan.draft, warn)
        if not self._performed:
            self.replay.world.timeline.ensemble.checkpoints.budget = 0  # nothing will rewind

    @property
    def comment(self) -> str:
        """The scene now on the stage, as a file that renders again."""
        return scene_text(replace(self.replay.world.scene, film=self.plan.take.scene.film))

    def advance_to(self, moment: float, reached: Callable[[float], None]) -> None:
        """Run up to a late start a second at a time, and tell `reached` of the progress."""
        self.replay.go(0, reached)
        for second in range(ceil(self.plan.take.start), int(moment)):
            self._go(second, catch_up=not self._performed)
            reached(second)

    def still(self, moment: float) -> Pixels:
        return self._picture(moment, moment)

    def pictures(self, frames: Iterable[int]) -> Iterator[Pixels]:
        """A frame's shutter closes at its moment, and never stays open across a cut."""
        for frame in frames:
            closes = self.plan.moment(frame)
            opens = self.plan.moment(frame - self.plan.take.scene.film.shutter)
            opens = max(opens, self.replay.last_cut(closes))
            yield self._picture(min(opens, closes), closes)

    def _picture(self, opens: float, closes: float) -> Pixels:
        world = self.replay.world
        curves = self.plan.curves
        self._go(opens, catch_up=False)
        motionless = world.paused or (self._performed and self.replay.finished)
        self._composer.draw(
            world,
            curves.aimed(world.view, closes),
            speed=curves.speed(closes) * world.speed,
            span=0.0 if motionless else (closes - opens) * world.speed,
            move=lambda share: self._go(opens + share * (closes - opens)),
        )
        self._check_energy()
        return self._composer.canvas.pixels

    def _check_energy(self) -> None:
        if self._energy_went_wrong:
            return
        timeline = self.replay.world.timeline
        timeline.check_energy()
        if fault := timeline.energy_fault:
            self._energy_went_wrong = True
            self._warn(str(fault))

    def _go(self, moment: float, catch_up: bool = True) -> None:
        """Without `catch_up`, only the sample goes there.

        A run that blew up in a performance is shown as it was. In a bare scene it is a failure.
        """
        self.replay.go(moment)
        world = self.replay.world
        if world.fault and not self._performed:
            raise Runaway(world.fault)
        try:
            if catch_up:
                world.catch_up()
        except Runaway:
            if not self._performed:
                raise
