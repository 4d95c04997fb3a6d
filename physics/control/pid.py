"""PID at the joints: tau = torque + kp e + I + kd de/dt, where dI/dt = ki e.

I is kept as a torque, so a change of ki causes no jump. While a motor is asked for more than its limit, I
stops growing. It slows down over a narrow band of the excess, since a sudden stop would chatter.
"""

import numpy as np

from physics.arrays import Array
from physics.calling import MEMORY, Model, Stage, force
from physics.compiled.lanes import Numbers, Rows, maximum, minimum
from physics.compiled.memory import scratch, skip
from physics.control.joint_laws import JointLaw
from physics.control.law import drive_within_limits, law_settings, row_times
from physics.control.paths import spline_at
from physics.forces.force import Demand

# Seconds. The integral has stopped once the excess is as much as it would gain in this time.
STOPPING_TIME = 0.01


@force
def apply_pid(settings: Numbers, model: Model, at: Stage, power: Rows) -> None:
    n = model.size
    joints = skip(settings, n)
    constant = law_settings(settings, n)
    kp = skip(constant, n)
    ki = skip(constant, 2 * n)
    kd = skip(constant, 3 * n)
    spline = skip(constant, 4 * n)

    error = scratch(n)
    rate_error = scratch(n)
    torque = scratch(n)
    for j in range(n):
        q, v, _ = spline_at(spline, n, j, at.t)
        error[j] = q - at.q[j]
        rate_error[j] = v - at.v[j]
    for k in range(n):
        e = row_times(joints, k, error, n)
        asked = constant[k] + kp[k] * e + kd[k] * row_times(joints, k, rate_error, n)
        if ki[k]:
            asked += power[MEMORY + k]
        torque[k] = asked
        excess = asked - maximum(minimum(asked, settings[k]), -settings[k])
        growth = ki[k] * e
        slowed = growth - excess / STOPPING_TIME
        power[MEMORY + k] = maximum(minimum(slowed, maximum(growth, 0.0)), minimum(growth, 0.0))
    drive_within_limits(settings, torque, n, at, power)


class PidLaw(JointLaw):
    kernel = apply_pid
    integrates = True

    def own_settings(self) -> Array:
        return np.concatenate([*map(self.per_joint, ("torque", "kp", "ki", "kd")), self.spline().packed()])

    def demand(self, rows: Array, t: float) -> Demand:
        demand = super().demand(rows, t)
        joints = self.mechanism.joints
        coupling = joints.T @ (self.per_joint("ki")[:, None] * joints)
        frequency = max(demand.frequency, self.mechanism.rate_bounds.response(coupling, rows, t) ** (1 / 3))
        may_stop = self.given.limit is not None
        return demand._replace(frequency=frequency, decay=max(demand.decay, may_stop / STOPPING_TIME))
