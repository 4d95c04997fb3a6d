"""The commands that make and clear copies."""

from dataclasses import dataclass, replace

from app.run.simulation import Simulation
from app.scene.ensemble import Ensemble
from app.scene.text.writing import short
from app.world.nouns import counted
from app.world.world import FIRST_COUNT, Command, World
from swinglab_language import tr

MOST_TWINS = 100
BALANCING_SPREAD = 0.3  # rad or m: the width of the cloud of copies that try to balance


@dataclass(frozen=True)
class Perturb(Command):
    def apply(self, world: World) -> str | None:
        if world.simulation.twins >= MOST_TWINS:
            return tr(
                "You can have at most {most} twins. Press E to make many copies at once", most=MOST_TWINS
            )
        world.timeline.edit(Simulation.perturb)
        return tr("Added a twin. Watch for the moment when they separate")


@dataclass(frozen=True)
class Spawn(Command):
    def apply(self, world: World) -> str:
        ensemble = world.next_ensemble
        if ensemble.count == 1:
            ensemble = replace(world.scene.ensemble, count=FIRST_COUNT)
        balances = world.scene.control.balances
        if balances and ensemble == Ensemble(ensemble.count):  # so close together, they would all stay up
            ensemble = Ensemble(ensemble.count, spread=BALANCING_SPREAD, shape="cloud")
        world.scene.check_ensemble(ensemble)
        world.check_room(world.scene, ensemble)
        world.timeline.edit(Simulation.spawn, ensemble)
        world.next_ensemble = ensemble
        if balances:
            members = counted(world.mechanism, ensemble.count)
            return tr(
                "{members} try the same controller from here. R starts them all from the beginning",
                members=members,
            )
        return ensemble_text(world, ensemble)


@dataclass(frozen=True)
class ClearCopies(Command):
    def apply(self, world: World) -> None:
        if world.simulation.scene.ensemble.count > 1 or world.simulation.twins:
            world.timeline.edit(Simulation.spawn, Ensemble())


def ensemble_text(world: World, ensemble: Ensemble) -> str:
    members = counted(world.mechanism, ensemble.count)
    if ensemble.count == 1:
        return members
    gap = short(ensemble.gap, 2)
    if ensemble.parameters(world.mechanism):
        text = tr(
            "{members}, {gap} apart in {names}", members=members, gap=gap, names=", ".join(ensemble.vary)
        )
    else:
        text = tr("{members}, {gap} apart", members=members, gap=gap)
    if world.scene.controller:
        return tr("{members}. The copies get the lead's torques, with no feedback", members=text)
    return text
