"""Which members a controller keeps up. It is judged from their present state alone."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from app.run.simulation import Simulation
from app.run.timeline import Timeline
from physics.arrays import Array, Indices, even_sample
from physics.control.controller import Controller
from physics.control.swing_up.law import SwingUpLaw
from physics.control.swing_up.rig import rig_of
from physics.mechanisms.mechanism import Mechanism

MOST_JUDGED = 20_000  # of more members, an even sample is judged, so that a frame stays quick


class Survivors(NamedTuple):
    members: Indices  # that were judged
    succeed: NDArray[np.bool_]  # for each of those
    on_the_way: bool  # whether they are judged against a plan that has not ended


class ParameterOutcomes(NamedTuple):
    """The judged members, in the order of the one parameter in which they differ."""

    members: Indices
    succeed: NDArray[np.bool_]
    safe: tuple[int, int] | None  # the ends of the range around the lead in which all succeed


def has_fallen(timeline: Timeline) -> bool:
    """Whether the lead is too far from its plan to get back to it."""
    simulation = timeline.simulation
    return bool(simulation.motors and _fallen(simulation, timeline.sample_rows[:, :1], timeline.time)[0])


def survivors(timeline: Timeline) -> Survivors | None:
    """None with no copies, while they are catching up, or while the motors are not trying to balance."""
    simulation = timeline.simulation
    control = simulation.scene.control
    plan = simulation.motor_state.plan_state.plan
    rows = timeline.ensemble.rows
    if rows is None or simulation.count == 1 or not (control.balances and simulation.motors):
        return None
    if control.needs_plan and (not plan or timeline.time < plan.begin):
        return None
    members = even_sample(rows.shape[1], MOST_JUDGED)
    if len(members) < rows.shape[1]:
        rows = rows.take(members, axis=1)
    if plan and timeline.time < plan.end:
        return Survivors(members, ~_fallen(simulation, rows, timeline.time), on_the_way=True)
    mechanism = simulation.scene.mechanism
    limits = _controller(simulation).limits(mechanism.size)
    rig = rig_of(mechanism, control.target, tuple(limits.tolist()))
    return Survivors(members, rig.is_up(rows), on_the_way=False)


def by_parameter(simulation: Simulation, judged: Survivors) -> ParameterOutcomes | None:
    """None unless the members differ in just one parameter."""
    mechanism = simulation.scene.mechanism
    if len(simulation.scene.varied_parameters) != 1:
        return None
    order = _order(mechanism, simulation.count)
    members = judged.members[order]
    succeed = judged.succeed[order]
    lead = int(members.argmin())
    if not succeed[lead]:
        return ParameterOutcomes(members, succeed, None)
    failures = np.flatnonzero(~succeed)
    first = failures[failures < lead].max(initial=-1) + 1
    last = failures[failures > lead].min(initial=len(members)) - 1
    return ParameterOutcomes(members, succeed, (int(members[first]), int(members[last])))


@lru_cache(maxsize=1)
def _order(mechanism: Mechanism, count: int) -> Indices:
    """Of the judged members by their value, without any twins."""
    variation = mechanism.variation
    assert variation
    members = even_sample(count, MOST_JUDGED)
    (values,) = variation.values(members[members < variation.count]).values()
    return np.argsort(values, kind="stable")


def _controller(simulation: Simulation) -> Controller:
    (controller,) = simulation.motors
    assert isinstance(controller, Controller)
    return controller


def _fallen(simulation: Simulation, rows: Array, t: float) -> NDArray[np.bool_]:
    law = _controller(simulation).law_for(simulation.scene.mechanism)
    assert isinstance(law, SwingUpLaw)
    return law.has_fallen(rows, t)
