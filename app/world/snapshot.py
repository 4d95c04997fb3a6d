"""The present moment as a scene."""

from dataclasses import replace

from app.run.simulation import TWIN_GAP
from app.scene.caption import written_caption
from app.scene.compare import Comparison
from app.scene.compared_scenes import compared_scene, starting_from
from app.scene.ensemble import Ensemble
from app.scene.playback import Playback
from app.scene.scene import Scene
from app.scene.start import TimedState
from app.world.world import World


def present_scene(world: World) -> Scene:
    """Starts from the lead's state, to the bit, with the present parameters, ensemble settings and view.

    Its clock starts again from 0, unless the motion depends on the time. Compared runs start beside it.
    """
    scene = replace(world.scene, controller=None)
    t, q, v = TimedState.of(world.lead, world.time)
    keeps_clock = scene.mechanism.depends_on_time or any(
        _needs_own_clock(scene, each) for each in scene.compare
    )
    control = replace(scene.control, departure=())
    if control.moves_target and control.delay <= t:
        departure = world.simulation.motor_state.departure
        control = replace(control, delay=departure.t, departure=departure.q if departure.t < t else ())
    elif not keeps_clock:
        control = replace(control, delay=max(0.0, control.delay - t))
        t = 0.0
    present = starting_from(scene, TimedState(t, q, v))
    present = replace(present, ensemble=_present_ensemble(world), control=control)
    present = replace(present, playback=_present_playback(world, t))
    if not world.timeline.edit_count and written_caption(scene).title == scene.title:
        # A later moment of the same motion keeps its name.
        return present.written_for(present.setting_values, ["title"])
    return present


def _needs_own_clock(scene: Scene, comparison: Comparison) -> bool:
    compared = compared_scene(scene, comparison)
    control = compared.control
    return compared.mechanism.depends_on_time or control.moves_target or control.delay != scene.control.delay


def _present_playback(world: World, start_time: float) -> Playback:
    """A stop that is still ahead comes after the same time."""
    stop = None
    if world.stop_at is not None and world.stop_at > world.time:
        stop = world.stop_at - (world.time - start_time)
    return replace(world.scene.playback, speed=world.speed, stop=stop)


def _present_ensemble(world: World) -> Ensemble:
    simulation = world.simulation
    if simulation.scene.ensemble.count > 1:
        return simulation.scene.ensemble
    if simulation.twins:
        return Ensemble(offsets=tuple(TWIN_GAP * k for k in range(1, simulation.twins + 1)))
    return replace(world.next_ensemble, count=1, offsets=())
