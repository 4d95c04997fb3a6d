"""The present moment as a scene."""

from dataclasses import replace

from app.run.motors import TimedState
from app.run.simulation import TWIN_GAP
from app.scene.ensemble import Ensemble
from app.scene.scene import Scene
from app.world.world import World


def present_scene(world: World) -> Scene:
    """Starts from the lead's state, to the bit, with the present parameters, ensemble settings and view."""
    scene = world.scene
    lead = TimedState.of(world.lead, world.time)
    control = replace(scene.control, delay=max(0.0, scene.control.delay - world.time))
    return replace(scene, q=lead.q, v=lead.v, ensemble=_present_ensemble(world), control=control)


def _present_ensemble(world: World) -> Ensemble:
    simulation = world.simulation
    if simulation.scene.ensemble.count > 1:
        return simulation.scene.ensemble
    if simulation.twins:
        return Ensemble(offsets=tuple(TWIN_GAP * k for k in range(1, simulation.twins + 1)))
    return replace(world.next_ensemble, count=1, offsets=())
