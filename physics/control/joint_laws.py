"""The laws that act on the joints' errors.

With e the reference less the state, measured at the joints, and `model` the model's mass factor:

    torque             tau = torque
    gravity            tau = torque + model g
    pd                 tau = torque + kp e + kd de/dt
    pd-gravity         tau = torque + kp e + kd de/dt + model g
    computed-torque    tau = torque + model (M (a_d + kp e + kd de/dt) + h + g)
"""

from math import sqrt

import numpy as np

from physics.arrays import Array
from physics.calling import Model, Stage, call_equation, force
from physics.compiled.lanes import Numbers, Rows, splat
from physics.compiled.memory import scratch, skip
from physics.control.law import Law, drive_within_limits, law_settings, nominal_model, row_times
from physics.control.paths import spline_at
from physics.forces.force import Demand

# Where each setting stands. The torques are followed by three matrices and the spline.
MODEL_MASS, COMPUTED, TORQUE = range(3)


@force
def apply_joint_law(settings: Numbers, model: Model, at: Stage, power: Rows) -> None:
    n = model.size
    s = law_settings(settings, n)
    stiffness = skip(s, TORQUE + n)
    damping = skip(stiffness, n * n)
    to_joints = skip(stiffness, 2 * n * n)
    spline = skip(stiffness, 3 * n * n)

    error = scratch(n)
    rate_error = scratch(n)
    wanted = scratch(n)  # dv/dt
    torque = scratch(n)
    terms = scratch(2 + (2 + n) * n)
    h = skip(terms, 2)
    g = skip(terms, 2 + n)
    m = skip(terms, 2 + 2 * n)

    for j in range(n):
        q, v, a = spline_at(spline, n, j, at.t)
        error[j] = q - at.q[j]
        rate_error[j] = v - at.v[j]
        wanted[j] = splat(a)
    for k in range(n):
        feedback = row_times(stiffness, k, error, n) + row_times(damping, k, rate_error, n)
        wanted[k] += feedback
        torque[k] = splat(s[TORQUE + k]) if s[COMPUTED] else s[TORQUE + k] + feedback
    if s[MODEL_MASS]:
        known = nominal_model(settings, model)
        call_equation(known.terms, known.constants, at, terms)
        if s[COMPUTED]:
            for k in range(n):
                total = g[k] + h[k]
                for j in range(n):
                    total += m[k * n + j] * wanted[j]
                g[k] = total
        for k in range(n):
            torque[k] += s[MODEL_MASS] * row_times(to_joints, k, g, n)
    drive_within_limits(settings, torque, n, at, power)


class JointLaw(Law):
    kernel = apply_joint_law

    def own_settings(self) -> Array:
        given = self.given
        computed = given.law == "computed-torque"
        model_mass = given.model_mass if given.uses("model_mass") else 0.0
        inverse = np.linalg.inv(self.mechanism.joints)
        # The gains act on the joints' errors. Computed torque needs the result as a dv/dt.
        gains = [inverse @ gain if computed else gain for gain in self._gains()]
        torque = self.per_joint("torque") * given.uses("torque")
        matrices = np.ravel([*gains, inverse.T])
        return np.concatenate([[model_mass, computed], torque, matrices, self.spline().packed()])

    def demand(self, rows: Array, t: float) -> Demand:
        mechanism = self.mechanism
        if self.given.law == "computed-torque":
            kp, kd = (self.given.model_mass * self.per_joint(key).max() for key in ("kp", "kd"))
        else:
            couplings = [mechanism.joints.T @ gain for gain in self._gains()]
            kp, kd = (mechanism.rate_bounds.response(each, rows, t) for each in couplings)
        return Demand(frequency=sqrt(kp), decay=kd, needs_trial_steps=self.given.law != "none")

    def _gains(self) -> list[Array]:
        """From the errors in q and in v to each joint's feedback."""
        joints = self.mechanism.joints
        return [self.per_joint(key)[:, None] * joints * self.given.uses(key) for key in ("kp", "kd")]
