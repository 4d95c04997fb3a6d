"""Time-varying LQR along a motion, which ends in the LQR that balances at the target."""

from dataclasses import replace

import numpy as np

from physics.arrays import Array
from physics.control.lqr_design import LqrDesign, design_lqr
from physics.control.plan import Plan
from physics.control.settings import ControlSettings
from physics.control.swing_up.motions import Trajectory
from physics.control.swing_up.rig import Rig

# In the rig's own units, beside a weight of 1 on each torque. Stiffer gains hardly forgive a wrong model
# more, and forgive latency and noise less.
POSITION_WEIGHT = 0.03
SPEED_WEIGHT = 0.03

RICCATI_STEPS = 4  # between knots
DIGITS = 9  # that a plan keeps, so that it is short as text


def balance_of(given: ControlSettings, rig: Rig) -> LqrDesign:
    """Raises InvalidValue if the motors cannot hold or stabilise the target."""
    states, torques = weights_of(rig)
    balance = ControlSettings("lqr", given.target, limit=given.limit, passive=given.passive)
    if rig.driven.tolist() == given.driven(rig.size) != []:  # otherwise the design says what is wrong
        balance = replace(balance, state_weights=states, torque_weights=torques)
    return design_lqr(balance, rig.model)


def plan_of(motion: Trajectory, rig: Rig, balance: LqrDesign) -> Plan:
    """The motion must end at rest at the target."""
    n = rig.size
    knots = len(motion.states)
    accelerations = rig.accelerations(motion.states, motion.torques)
    accelerations[-1] = 0
    torques = np.zeros((knots, n))
    torques[:, rig.driven] = motion.torques
    gains = np.zeros((knots, n, 2 * n))
    tables = np.hstack([motion.states, accelerations]), torques, gains.reshape(knots, -1)
    plan = Plan(0.0, motion.duration, *map(_rounded, tables))
    gains[:, rig.driven] = _gains(plan, rig, balance)
    return replace(plan, gains=_rounded(gains.reshape(knots, -1)))


def weights_of(rig: Rig) -> tuple[Array, Array]:
    """The diagonals of Q and R, in SI units."""
    return np.repeat([POSITION_WEIGHT, SPEED_WEIGHT], rig.size) / rig.state_units**2, rig.torques**-2.0


def _gains(plan: Plan, rig: Rig, balance: LqrDesign) -> Array:
    """The Riccati equation, solved backwards. Each short step is exact for its mean A and B."""
    from scipy.linalg import expm

    times = np.linspace(plan.begin, plan.end, RICCATI_STEPS * (len(plan.times) - 1) + 1)
    states = np.hstack(list(plan.spline.at(times)[:2]))
    torques = np.transpose([np.interp(times, plan.times, plan.feedback[:, joint]) for joint in rig.driven])
    units = rig.state_units
    a, b = rig.linearised(states, torques, units)
    a = a * units / units[:, None]
    b = b * rig.torques / units[:, None]
    q = np.broadcast_to(np.diag(weights_of(rig)[0] * units**2), a.shape)
    hamiltonians = np.block([[a, -b @ b.swapaxes(1, 2)], [-q, -a.swapaxes(1, 2)]])
    costs = [balance.S * np.outer(units, units)]
    for flow in expm((times[0] - times[1]) * (hamiltonians[1:] + hamiltonians[:-1]) / 2)[::-1]:
        state, costate = np.split(flow @ np.vstack([np.eye(len(units)), costs[-1]]), 2)
        cost = np.linalg.solve(state.T, costate.T)
        costs.append((cost + cost.T) / 2)
    gains = b.swapaxes(1, 2) @ np.array(costs[::-1]) * rig.torques[:, None] / units
    return np.asarray(gains[::RICCATI_STEPS])


def _rounded(table: Array) -> list[list[float]]:
    return [[float(f"{each:.{DIGITS}g}") for each in row] for row in table.tolist()]
