"""The present moment as a scene."""

from dataclasses import replace

from app.run.simulation import TWIN_GAP
from app.scene.ensemble import Ensemble
from app.scene.scene import Scene
from app.world.world import World
from physics.arrays import coordinates, rates


def present_scene(world: World) -> Scene:
    """Starts from the lead's state, to the bit, with the present parameters, ensemble settings and view."""
    ensemble, twins = world.scene.ensemble, world.simulation.twins
    if ensemble.count == 1 and twins:
        ensemble = Ensemble(offsets=tuple(TWIN_GAP * k for k in range(1, twins + 1)))
    elif ensemble.count == 1:
        ensemble = replace(world.next_ensemble, count=1, offsets=())
    q, v = (tuple(each(world.lead)[:, 0].tolist()) for each in (coordinates, rates))
    control = replace(world.scene.control, delay=max(0.0, world.scene.control.delay - world.time))
    return replace(world.scene, q=q, v=v, ensemble=ensemble, control=control)
