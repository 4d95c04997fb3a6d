"""Dry friction at each joint: Coulomb's law, with sticking.

A joint that moves feels the full torque c against its own rate u. Near rest, friction gives whatever torque
up to c makes du/dt = -rate u. So a joint that friction can hold does not creep, and yet the torque has no
jump, which no step could follow. The joints are coupled, so all their torques are found together.

It reads the sum of the other forces, so it must come after them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from physics.arrays import Array, PerMember
from physics.calling import HEAT, Model, Stage, call_equation, force
from physics.compiled.kernel import inline
from physics.compiled.lanes import Lanes, Numbers, Rows, all_below, maximum, minimum, splat, where_below
from physics.compiled.memory import as_numbers, scratch, shared, skip
from physics.forces.force import Demand, Force, MechanismLike

# Where each setting stands. The torques are followed by `Mechanism.joints`.
RATE, TORQUES = range(2)

AT_REST = 1e-100  # a rate is not brought below this, since subnormal numbers are slow
ROUNDING = 1e-9  # the share by which a held joint may exceed its torque, so that rounding starts no cycle

# For each joint.
WHOLE_SWEEPS = 2
MOST_SWEEPS = 1000

# Of the step, times the rate. A shorter step gains nothing, since the model's own error is then the larger.
SHORTEST_STEP = 0.3
LONGEST_STABLE_STEP = 2.0


class JointStates(NamedTuple):
    """Each has a row for every joint."""

    low: Rows  # the bounds of its torque
    high: Rows
    wanted: Rows  # the acceleration that brings it to rest
    held: Rows  # 1 if it has that acceleration, and 0 if its torque is at a bound
    inputs: Rows  # that acceleration, or that bound
    torque: Rows


@inline
def _clip(value: Lanes, low: Lanes, high: Lanes) -> Lanes:
    return minimum(maximum(value, low), high)


@inline
def _exchange(table: Rows, n: int, k: int, chosen: Lanes) -> None:
    """In y = T x + b, held as the n rows of [T b], exchange x[k] with y[k] for the members chosen by a 1."""
    own = skip(table, k * (n + 1))
    inverse = 1.0 / own[k]
    for i in range(n):
        if i != k:
            row = skip(table, i * (n + 1))
            entry = row[k]
            share = where_below(0.0, chosen, entry * inverse, 0.0)
            for j in range(n + 1):
                row[j] -= share * own[j]
            row[k] = where_below(0.0, chosen, share, entry)
    scale = where_below(0.0, chosen, -inverse, 1.0)
    own[k] = where_below(0.0, chosen, -1.0, own[k])
    for j in range(n + 1):
        own[j] *= scale


@inline
def _output(table: Rows, n: int, k: int, inputs: Rows) -> Lanes:
    row = skip(table, k * (n + 1))
    total = row[n]
    for j in range(n):
        total += row[j] * inputs[j]
    return total


@inline
def _fill_response(joints: Numbers, model: Model, at: Stage, table: Rows) -> None:
    """The joints' own accelerations, as a function of their friction torques."""
    n = model.size
    width = n + 1
    terms = scratch(2 + (2 + n) * n)
    call_equation(model.terms, as_numbers(model.constants), at, terms)
    for i in range(n):
        for j in range(n):
            table[i * width + j] = terms[2 + (2 + i) * n + j]
        table[i * width + n] = terms[2 + i] + terms[2 + n + i] - at.force[i]
    for k in range(n):
        _exchange(table, n, k, splat(1.0))
    # A joint's angle is its coordinate plus shares of earlier ones, so this can be done in place.
    for k in range(n - 1, 0, -1):
        for j in range(k):
            share = shared(joints[k * n + j])
            if share != 0.0:
                for i in range(width):
                    table[k * width + i] += share * table[j * width + i]
                for i in range(n):
                    table[i * width + k] += share * table[i * width + j]


@inline
def _switch_if_wrong(table: Rows, n: int, k: int, states: JointStates) -> bool:
    """Let joint k stick if it slides the wrong way, or slide if it needs too much. True if any member did."""
    low, high, wanted, held, inputs, torque = states
    output = _output(table, n, k, inputs)
    excess = output - wanted[k]
    room = where_below(excess, 0.0, high[k] - inputs[k], inputs[k] - low[k])
    sticks = where_below(0.0, minimum(room, abs(excess)), 1.0, 0.0)
    bounded = _clip(output, low[k], high[k])
    slips = where_below(ROUNDING * abs(bounded), abs(output - bounded), 1.0, 0.0)
    switches = where_below(0.0, held[k], slips, sticks)
    torque[k] = where_below(0.0, held[k], bounded, inputs[k])
    if all_below(switches, 0.5):
        return False
    inputs[k] = where_below(0.0, switches, where_below(0.0, held[k], bounded, wanted[k]), inputs[k])
    held[k] = abs(held[k] - switches)
    _exchange(table, n, k, switches)
    return True


@inline
def _solve(table: Rows, n: int, states: JointStates) -> None:
    """Each torque gives the wanted acceleration, or else is at the bound that comes nearest to it.

    Whole sweeps are quick, but can cycle. Starting again after each switch is Murty's method, which cannot.
    In both, a member takes the same way whatever its neighbours do.
    """
    for sweep in range(MOST_SWEEPS * n):
        settled = True
        for k in range(n):
            if _switch_if_wrong(table, n, k, states):
                settled = False
                if sweep >= WHOLE_SWEEPS * n:
                    break
        if settled:
            return


@force
def apply_dry_friction(s: Numbers, model: Model, at: Stage, power: Rows) -> None:
    n = model.size
    joints = skip(s, TORQUES + n)
    table = scratch(n * (n + 1))
    speeds = scratch(n)
    states = JointStates(scratch(n), scratch(n), scratch(n), scratch(n), scratch(n), scratch(n))
    low, high, wanted, held, inputs, torque = states
    _fill_response(joints, model, at, table)
    for k in range(n):
        speed = splat(0.0)
        for j in range(k + 1):
            speed += joints[k * n + j] * at.v[j]
        speeds[k] = speed
        wanted[k] = where_below(abs(speed), AT_REST, 0.0, -s[RATE] * speed)
        # The bounds close as a joint gains speed. Otherwise friction would turn round before the joint does.
        most = splat(s[TORQUES + k])
        braking = wanted[k] / table[k * (n + 1) + k]
        low[k] = _clip(braking - most, -most, most)
        high[k] = _clip(braking + most, -most, most)
        held[k] = splat(0.0)
        inputs[k] = where_below(0.0, speed, low[k], high[k])
    _solve(table, n, states)
    for k in range(n):
        power[HEAT] -= torque[k] * speeds[k]
        for j in range(k + 1):
            at.force[j] += joints[k * n + j] * torque[k]


@dataclass(frozen=True)
class DryFriction(Force):
    torques: tuple[PerMember, ...]  # the most at each joint
    rate: PerMember  # at which the last of a joint's speed dies away, per second

    kernel = apply_dry_friction

    def settings(self, mechanism: MechanismLike) -> Array:
        return np.array(self.member_settings(mechanism), float)

    def member_settings(self, mechanism: MechanismLike) -> list[PerMember]:
        return [self.rate, *self.torques, *mechanism.joints.ravel()]

    def demand(self, mechanism: MechanismLike, rows: Array, t: float, horizon: float) -> Demand:
        rate = float(np.max(self.rate))
        return Demand(decay=2 * rate, shortest=SHORTEST_STEP / rate)

    @property
    def longest_step(self) -> float:
        """Beyond it, a joint trembles and creeps instead of sticking."""
        return LONGEST_STABLE_STEP / float(np.max(self.rate))


def without_dry_friction(forces: Sequence[Force]) -> list[Force]:
    return [each for each in forces if not isinstance(each, DryFriction)]
