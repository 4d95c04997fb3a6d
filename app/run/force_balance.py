"""The balance of forces on the lead at the present."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from app.run.simulation import Simulation
from app.run.timeline import Timeline
from physics.arrays import Array, coordinates, rates
from physics.dynamics import Terms, terms
from physics.forces.force import Force
from physics.forces.hand import Hand
from swinglab_language import N_


@dataclass(frozen=True)
class ForceBalance:
    terms: Terms
    applied: Array  # Q, friction included
    acceleration: Array
    parts: dict[str, Array]  # of each joint's torque. The first three add up to the last three.
    torque_scale: float  # the size of a large torque

    @staticmethod
    def of(timeline: Timeline) -> "ForceBalance":
        return _balance(timeline.simulation, timeline.time)


@lru_cache(maxsize=1)  # the panels and marks of one frame share it
def _balance(simulation: Simulation, t: float) -> ForceBalance:
    dynamics = simulation.dynamics
    full = simulation.full_at(t)[:, :1]
    lead = dynamics.stepper.rows_of(full)
    mechanism = dynamics.mechanism
    lead_terms = terms(mechanism, coordinates(lead)[:, 0], rates(lead)[:, 0], t)

    def total(forces: Iterable[Force]) -> Array:
        return sum((dynamics.stepper.exerted(force, full, t)[:, 0] for force in forces), 0 * lead_terms.h)

    hand = total(force for force in dynamics.forces if isinstance(force, Hand))
    motors = total(force for force in dynamics.forces if not isinstance(force, Hand))
    friction = lead_terms.friction_under(lead_terms.at_joints(hand + motors))
    applied = friction + hand + motors
    inertial = applied - lead_terms.h - lead_terms.g
    parts = {
        N_("inertial"): inertial,
        N_("Coriolis"): lead_terms.h,
        N_("gravity"): lead_terms.g,
        N_("friction"): friction,
        N_("hand"): hand,
        N_("motor"): motors,
    }
    at_joints = {name: lead_terms.at_joints(part) for name, part in parts.items()}
    acceleration = np.linalg.solve(lead_terms.M, inertial).astype(float)
    energy = mechanism.rate_bounds.depth + abs(float(lead_terms.kinetic + lead_terms.potential))
    return ForceBalance(lead_terms, applied, acceleration, at_joints, torque_scale=energy or 1.0)
