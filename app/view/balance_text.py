"""Words for how many copies a controller keeps up, in the window and in films."""

from math import floor
from typing import NamedTuple

from app.run.balancing import ParameterOutcomes, Survivors, by_parameter, survivors
from app.view.varied_text import value_texts
from app.world.world import World
from swinglab_language import tr


class BalanceReadout(NamedTuple):
    headline: str
    safe_range: str  # empty if there is none
    outcomes: ParameterOutcomes | None


def balance_readout(world: World) -> BalanceReadout | None:
    judged = survivors(world.timeline)
    if not judged:
        return None
    outcomes = by_parameter(world.simulation, judged)
    safe_range = ""
    if outcomes and outcomes.safe:
        ((name, (low, high)),) = value_texts(world.simulation.scene, list(outcomes.safe))
        safe_range = tr(
            "All with {name} from {low} to {high}", name=name, low=low.partition(" ")[0], high=high
        )
    return BalanceReadout(_count_text(judged, world.simulation.count), safe_range, outcomes)


def _count_text(judged: Survivors, count: int) -> str:
    if len(judged.members) < count:
        number = f"{floor(1000 * judged.succeed.mean()) / 10:.1f}%"  # so that 100% means all
    else:
        number = f"{judged.succeed.sum():,}"
    if judged.on_the_way:
        return tr("{number} of {count:,} on track", number=number, count=count)
    return tr("{number} of {count:,} stay up", number=number, count=count)
