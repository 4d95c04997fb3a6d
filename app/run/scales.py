"""How fast a run can be expected to move. Each value holds from one edit to the next."""

from math import sqrt, tau

import numpy as np

from app.run.simulation import Simulation
from physics.arrays import Array, ensemble_of, variants, without_variants
from physics.mechanisms.mechanism import Mechanism

TRIAL_TURNS = 8
TRIAL_DELAYS = np.sqrt(np.arange(8)).tolist()  # seconds, which no drive keeps in step with
TIP_SPEED = 1.2  # a fast tip's speed, over that of a typical mass with all the kinetic energy


def top_energy(simulation: Simulation) -> float:
    """The kinetic energy that the sample would have at the bottom of its fall, to two digits."""
    return max(_top_energy(simulation, *each) for each in _by_parameters(simulation))


def top_speed(simulation: Simulation) -> float:
    """Of the tip, to two digits. A light tip is faster."""
    return max(_top_speed(simulation, *each) for each in _by_parameters(simulation))


def _by_parameters(simulation: Simulation) -> list[tuple[Mechanism, Array]]:
    """The sample's rows after the last edit. If its members differ in a parameter, each extreme one's."""
    mechanism = simulation.scene.mechanism
    _, rows = simulation.after_edit
    numbers = variants(rows)
    if numbers is None or mechanism.variation is None:
        return [(mechanism, rows)]
    extremes = zip(mechanism.extremes, mechanism.variation.extremes, strict=True)
    return [(own, without_variants(rows[:, numbers == number])) for own, number in extremes]


def _top_energy(simulation: Simulation, mechanism: Mechanism, rows: Array) -> float:
    t, _ = simulation.after_edit
    delays = TRIAL_DELAYS if mechanism.depends_on_time else [0.0]
    top = max(_free_energy(mechanism, rows, t + delay) for delay in delays)
    if simulation.motors or simulation.hand or mechanism.depends_on_time or not top > 0:
        # Energy may yet be put in, so allow for a lively swing.
        top = max(_mass(mechanism) * mechanism.reach * (abs(mechanism.g) or mechanism.reach) / 4, top)
    return _rounded(top)


def _top_speed(simulation: Simulation, mechanism: Mechanism, rows: Array) -> float:
    whole = _mass(mechanism)
    typical = sqrt(whole * (mechanism.parts[-1].mass or whole))
    return _rounded(TIP_SPEED * sqrt(2 * _top_energy(simulation, mechanism, rows) / typical))


def _free_energy(mechanism: Mechanism, rows: Array, t: float) -> float:
    """A custom system's home need not be its lowest pose, so its angles are turned as well."""
    is_angle = [each.is_angle for each in mechanism.coordinates]
    poses = mechanism.hanging + np.outer(np.arange(TRIAL_TURNS) * tau / TRIAL_TURNS, is_angle)
    kinetic, potential = mechanism.energies(np.hstack([rows, ensemble_of(poses)]), t)
    return float((kinetic + potential)[: rows.shape[1]].max() - np.fmin.reduce(potential))


def _mass(mechanism: Mechanism) -> float:
    return sum(part.mass for part in mechanism.parts) or 1.0


def _rounded(value: float) -> float:
    return float(f"{value:.2g}")
