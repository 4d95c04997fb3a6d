"""The commands that add a compared run, and take one away."""

from dataclasses import dataclass, replace

from app.run.simulation import Simulation
from app.scene.compare import Comparison
from app.scene.compared_scenes import pinned
from app.scene.limits import MOST_COMPARED
from app.world.world import Command, World
from swinglab_language import tr


@dataclass(frozen=True)
class Pin(Command):
    """A copy of the lead goes on with the present settings, whatever is changed later."""

    def apply(self, world: World) -> str:
        if controller := world.scene.controller:
            name = controller.name
            return tr(
                "{name} drives only one run. Choose a law and pin that, then go back to {name}", name=name
            )
        comparisons = world.scene.compare
        comparison = pinned(world.scene)
        if comparison in comparisons:
            return tr("A run with these settings is already pinned. Change one to see the difference")
        if len(comparisons) >= MOST_COMPARED:
            return tr(
                "You can have at most {most} compared runs. Shift+Y removes the last one", most=MOST_COMPARED
            )
        _compare(world, (*comparisons, comparison))
        return tr("Pinned this run. Now change a setting: the pinned run keeps the old one")


@dataclass(frozen=True)
class Unpin(Command):
    """Remove the last compared run, whether it was pinned or came with the scene."""

    def apply(self, world: World) -> str:
        if not world.scene.compare:
            return tr("There is no compared run to remove. Y pins this one")
        _compare(world, world.scene.compare[:-1])
        return tr("Removed the last compared run")


def _compare(world: World, comparisons: tuple[Comparison, ...]) -> None:
    world.timeline.edit(Simulation.adopt, replace(world.scene, compare=comparisons))
