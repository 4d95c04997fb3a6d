"""The commands that pause the run, set its speed, and move it in time."""

from dataclasses import dataclass

from app.scene.errors import SceneError
from app.scene.playback import MAX_SPEED, MIN_SPEED
from app.world.world import TICKS_PER_SECOND, Command, World
from swinglab_language import tr

FRAME_TICKS = TICKS_PER_SECOND // 60
LONGEST_SKIP = 60.0  # seconds


@dataclass(frozen=True)
class Pause(Command):
    paused: bool

    def apply(self, world: World) -> None:
        world.paused = self.paused


@dataclass(frozen=True)
class NextFrame(Command):
    def apply(self, world: World) -> None:
        world.run(FRAME_TICKS)
        world.paused = True


@dataclass(frozen=True)
class SetSpeed(Command):
    speed: float

    def apply(self, world: World) -> None:
        if not MIN_SPEED <= self.speed <= MAX_SPEED:
            raise SceneError(
                "speed", tr("must be from {least:g} to {most:g}", least=MIN_SPEED, most=MAX_SPEED), self.speed
            )
        world.speed = self.speed


@dataclass(frozen=True)
class StopAt(Command):
    t: float | None

    def apply(self, world: World) -> None:
        if self.t is not None and self.t < 0:
            raise SceneError(tr("stop at"), tr("cannot be negative"), self.t)
        world.stop_at = self.t


@dataclass(frozen=True)
class Seek(Command):
    """Visit an earlier time, paused. A `fault` says why the run had to come back."""

    t: float
    fault: str | None = None

    def apply(self, world: World) -> None:
        world.timeline.seek(self.t)
        world.paused = True
        world.fault = self.fault
        world.let_go()


@dataclass(frozen=True)
class SkipTo(Command):
    """Go on to a later time at once."""

    t: float

    def apply(self, world: World) -> None:
        if self.t > world.time + LONGEST_SKIP:
            raise SceneError("skip", tr("must be at most {most:g} s ahead", most=LONGEST_SKIP), self.t)
        if self.t > world.time:
            world.run_to(self.t)
