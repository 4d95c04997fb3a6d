"""The commands that give the run a new start."""

from dataclasses import dataclass

from app.run.resumable import planning_in_pieces
from app.run.simulation import Simulation
from app.run.timeline import Timeline
from app.scene.compared_scenes import check_compared
from app.scene.controller_file import afresh
from app.scene.errors import SceneError
from app.scene.scene import Scene
from app.world.world import Command, World
from swinglab_language import tr


@dataclass(frozen=True)
class Restart(Command):
    """Back to the start, with the present settings."""

    @planning_in_pieces()
    def apply(self, world: World) -> None:
        restart_with(world, world.scene)


@dataclass(frozen=True)
class Relaunch(Command):
    """Change keys of the scene, and set off from its start at its own time, so in step with any drive."""

    changes: dict[str, float]

    @planning_in_pieces()
    def apply(self, world: World) -> None:
        scene = world.scene
        for key, value in self.changes.items():
            if not key.startswith(("parameters.", "start.")):
                raise SceneError(key, tr("is neither a parameter nor a part of the start"), value)
            scene = scene.edited(key, value)
        check_compared(scene)
        restart_with(world, scene)
        world.paused = False


@dataclass(frozen=True)
class Open(Command):
    scene: Scene

    def apply(self, world: World) -> None:
        world.check_room(self.scene, self.scene.ensemble)
        world.open(self.scene)
        world.stop_at = None


@dataclass(frozen=True)
class Launch(Command):
    """Make this the start, and set off from it now with whatever copies there are."""

    q: tuple[float, ...]
    v: tuple[float, ...]

    @planning_in_pieces()
    def apply(self, world: World) -> None:
        world.timeline.edit(Simulation.start_from, world.scene.starting_at(self.q, self.v))
        world.paused = False


def restart_with(world: World, scene: Scene) -> None:
    twins = world.simulation.twins
    world.timeline = Timeline(afresh(scene))
    world.fault = None
    world.let_go()
    if twins:
        world.timeline.edit(Simulation.perturb, twins)  # in one edit, since each edit chooses a step
