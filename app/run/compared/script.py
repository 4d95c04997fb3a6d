"""What happens to a compared run, which follows from the script of the scene's own run alone.

It begins with the scene or when it is pinned, and begins again whenever the lead is let go or given a new
start. It waits while the hand holds the lead.
"""

from collections.abc import Callable
from dataclasses import replace

from app.run.energy_balance import EnergyBalance
from app.run.motors import MotorState, same_path
from app.run.outcome import Outcome
from app.run.plan_state import PlanState, problem_of
from app.run.playhead import Entry
from app.run.simulation import Simulation
from app.scene.compare import Comparison
from app.scene.compared_scenes import beside, compared_scene
from app.scene.errors import SceneError
from app.scene.scene import Scene
from physics.arrays import Array
from physics.errors import InvalidValue, Runaway
from physics.forces.memory import Remembered
from swinglab_language import tr

STOPPAGES = (Runaway, SceneError, InvalidValue)  # what ends a compared run, and no other
BLOWN_UP = 100.0  # the error in the energy, over its scale, at which a compared run is given up


def beginning(comparison: Comparison, outcome: Outcome) -> Scene:
    """The run's scene, starting beside the lead."""
    scene = compared_scene(outcome.scene, comparison)
    t, q, v = beside(outcome.lead, outcome.scene, scene)
    return replace(scene, t=t, q=q, v=v, mode=None)


def opening_edit(scene: Scene, entry: Entry) -> Entry:
    """For a run that begins at this entry: it takes over the state of the lead's motors and controller."""
    motor_state = entry.outcome.motor_state
    if not same_path(entry.outcome.scene.control, scene.control):
        motor_state = replace(MotorState.at_start(scene), twist=motor_state.twist)
    if problem_of(entry.outcome.scene) != problem_of(scene):
        motor_state = replace(motor_state, plan_state=PlanState())
    return _in_place_of(entry, _take_over, motor_state, entry.outcome.remembered)


def matching_edit(comparison: Comparison, before: Outcome, entry: Entry) -> Entry | None:
    """What this edit of the scene's own run does to the compared one, if anything."""
    after = entry.outcome
    if entry.edit is Simulation.kick:
        return _in_place_of(entry, Simulation.kick, *entry.arguments, after.scene.mechanism)
    if entry.edit is Simulation.set_plan:
        state, meant_for = entry.arguments
        return _in_place_of(entry, Simulation.set_plan, state) if meant_for == comparison else None
    if after.motor_state.twist != before.motor_state.twist:
        return _in_place_of(entry, Simulation.twist, after.motor_state.twist)
    scene = compared_scene(after.scene, comparison)
    if scene != compared_scene(before.scene, comparison):
        return _in_place_of(entry, Simulation.adopt, scene)
    return None


def check_not_blown_up(simulation: Simulation, rows: Array, t: float) -> None:
    """Raises Runaway long before the state stops being finite, so that the other curves stay readable."""
    if not EnergyBalance.at(simulation, rows, t).relative_error <= BLOWN_UP:
        raise Runaway(tr("it blew up by t = {t:.4g} s. Use a shorter step", t=t))


def _in_place_of(entry: Entry, edit: Callable[..., None], *arguments: object) -> Entry:
    return entry._replace(edit=edit, arguments=arguments, spawned_sample=None)


def _take_over(simulation: Simulation, motor_state: MotorState, remembered: Remembered | None) -> None:
    simulation.motor_state = motor_state
    simulation.remembered = remembered
