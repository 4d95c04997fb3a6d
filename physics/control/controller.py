"""`Controller`: a control law for the joints' motors, as a force."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from physics.arrays import Array, ensemble_of
from physics.calling import Routine
from physics.checks import real_numbers
from physics.control.impedance import ImpedanceLaw
from physics.control.joint_laws import JointLaw
from physics.control.law import Law
from physics.control.lqr import LqrLaw
from physics.control.paths import Circle, Quintic, Waypoints
from physics.control.pid import PidLaw
from physics.control.settings import ControlSettings
from physics.control.swing_up.law import SwingUpLaw
from physics.control.swing_up.planning import plan_for
from physics.degrees import warn_of_degrees_in_pose
from physics.forces.force import Demand, Force, MechanismLike
from physics.forces.memory import Memory
from physics.mechanisms.mechanism import Mechanism, check_mechanism
from physics.switches import Switches

LAW_CLASSES: dict[str, type[Law]] = {
    "none": JointLaw,
    "torque": JointLaw,
    "gravity": JointLaw,
    "pd": JointLaw,
    "pid": PidLaw,
    "pd-gravity": JointLaw,
    "computed-torque": JointLaw,
    "lqr": LqrLaw,
    "impedance": ImpedanceLaw,
    "swing-up": SwingUpLaw,
}


@dataclass(frozen=True)
class Controller(ControlSettings, Force):
    """A control law for the motors.

    The laws are none, torque, gravity, pd, pid, pd-gravity, computed-torque, lqr, impedance and swing-up.
    `target` is a pose in the mechanism's coordinates, a Quintic, a Circle or Waypoints. The law impedance
    pulls the tip to `point`, or along such a path. The gains `kp`, `ki` and `kd`, the constant `torque` and
    the motors' `limit` are each one number, or one for each joint. The law lqr finds its own gain from
    `state_weights` and `torque_weights`. `passive` lists the joints that have no motor, counted from 1.

    The controller's model is `model_mass` times as heavy as the mechanism. It lacks any payload, dry
    friction and stops.

    With a `rate` in Hz, it reads the state at 0, 1/rate ... and holds its torque, which reaches the motors
    `latency` seconds later. `noise` is the standard deviation of each reading, and `seed` picks it.

    The law swing-up follows a `plan` to the target, which lasts `duration` if that is given. See `planned`.
    """

    @property
    def kernel(self) -> Routine:
        return LAW_CLASSES[self.law].kernel

    @property
    def memory(self) -> Memory | None:
        integrates = LAW_CLASSES[self.law].integrates
        sampling = self.sampling
        return Memory(integrates, sampling) if integrates or sampling else None

    def planned(
        self, mechanism: Mechanism, q: ArrayLike, v: ArrayLike | None = None, t0: float = 0.0
    ) -> Self:
        """With a `plan` from the state (q, v) at the time `t0`, if it is a swing-up that has none yet.

        Raises NotApplicable if no motion is found.
        """
        check_mechanism(mechanism)
        if self.law != "swing-up" or self.plan is not None:
            return self
        v = np.zeros(mechanism.size) if v is None else v
        return replace(self, plan=plan_for(self, mechanism, q, v, t0))

    def reference(self, mechanism: MechanismLike, times: ArrayLike) -> Array:
        """The target's q, v and dv/dt at the times: shape (3, times, coordinates)."""
        self.warn_of_degrees(mechanism)
        return self.law_for(mechanism).spline().at(real_numbers("times", times, [(None,)]))

    def ideal_error(
        self, mechanism: MechanismLike, q: ArrayLike, v: ArrayLike, times: ArrayLike, start: float = 0.0
    ) -> Array:
        """The reference less q, as computed torque with a true model and no limit would leave it.

        From the state (q, v) at the time `start`, each joint's error follows e'' + kd e' + kp e = 0.
        Shape (times, coordinates).
        """
        state = [real_numbers(key, each, [(mechanism.size,)]) for key, each in (("q", q), ("v", v))]
        warn_of_degrees_in_pose("q", state[0], mechanism)
        error, rate = (self.reference(mechanism, [start])[:2, 0] - state) @ mechanism.joints.T
        t = np.maximum(real_numbers("times", times, [(None,)]) - start, 0)[:, None]
        decay = self.per_joint("kd", mechanism.size) / 2
        # Half the gap between the roots: imaginary if it oscillates, and just off 0 at critical damping.
        split = np.sqrt(decay**2 - self.per_joint("kp", mechanism.size) + 0j) + 1e-100
        slow = np.exp((split - decay) * t)
        fast = np.expm1(-2 * split * t)
        curve = slow * (error * (1 + fast / 2) - (rate + decay * error) * fast / (2 * split))
        return np.asarray(curve.real @ np.linalg.inv(mechanism.joints).T)

    def torques(self, mechanism: MechanismLike, q: ArrayLike, v: ArrayLike, t: float = 0.0) -> Array:
        """What each joint's motor gives at one state, or at states of shape (members, coordinates).

        It is the law's answer to that very state, with an integral of 0.
        """
        self.warn_of_degrees(mechanism)
        warn_of_degrees_in_pose("q", q, mechanism)
        generalised = mechanism.generalised(self, ensemble_of(q, v), t)
        return np.linalg.solve(mechanism.joints.T, generalised).T.reshape(np.shape(q)).astype(float)

    def warn_of_degrees(self, mechanism: MechanismLike) -> None:
        """Only with a mechanism is it known which entries of the target are angles."""
        match self.target:
            case Quintic(start, end):
                warn_of_degrees_in_pose("start", start, mechanism)
                warn_of_degrees_in_pose("end", end, mechanism)
            case Circle(near=near) if near is not None:
                warn_of_degrees_in_pose("near", near, mechanism)
            case Waypoints(start=start) if start is not None:
                warn_of_degrees_in_pose("start", start, mechanism)
            case tuple(pose):
                warn_of_degrees_in_pose("target", pose, mechanism)

    def cautions(self, mechanism: MechanismLike) -> list[str]:
        """Why the law may not do what is expected of it on this mechanism."""
        return self.law_for(mechanism).cautions()

    def law_for(self, mechanism: MechanismLike) -> Law:
        return LAW_CLASSES[self.law](self, mechanism)

    def settings(self, mechanism: MechanismLike) -> Array:
        self.check_noise(mechanism.size)
        return self.law_for(mechanism).settings()

    def demand(self, mechanism: MechanismLike, rows: Array, t: float, horizon: float) -> Demand:
        if self.sampling:  # a torque that is held has no stiffness
            return Demand(needs_trial_steps=True)
        return self.law_for(mechanism).demand(rows, t)

    def switches(self, mechanism: MechanismLike) -> Switches | None:
        return None if self.sampling else self.law_for(mechanism).switches()
