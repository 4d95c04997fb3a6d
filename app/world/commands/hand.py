"""The commands by which the user pulls and kicks the mechanism."""

from dataclasses import dataclass

from app.run.resumable import planning_in_pieces
from app.run.simulation import Simulation
from app.scene.errors import SceneError
from app.world.commands.bounds import MAX_DISTANCE, within_bounds
from app.world.world import Command, World
from swinglab_language import tr


@dataclass(frozen=True)
class Grab(Command):
    part: int
    fraction: float

    def apply(self, world: World) -> None:
        if not abs(self.fraction) <= MAX_DISTANCE:
            raise SceneError("fraction", tr("is too far from the part"), self.fraction)
        world.timeline.edit(Simulation.grab, self.part, self.fraction)
        world.held = True


@dataclass(frozen=True)
class Move(Command):
    """Pull the held point towards here; when paused, put it here."""

    x: float
    y: float
    snap: bool = False

    @planning_in_pieces()
    def apply(self, world: World) -> None:
        if not world.held:
            return
        target = within_bounds(world, self.x, self.y)
        if world.paused:
            world.timeline.edit(Simulation.pose, target, self.snap)
        else:
            world.timeline.edit(Simulation.pull, target)


@dataclass(frozen=True)
class Release(Command):
    def apply(self, world: World) -> None:
        if world.held:
            world.held = False
            world.timeline.edit(Simulation.release)


@dataclass(frozen=True)
class Kick(Command):
    sign: int = 1

    def apply(self, world: World) -> None:
        world.timeline.edit(Simulation.kick, self.sign)
