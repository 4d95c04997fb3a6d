"""The poles of a mechanism under its controller, about the pose in which the two come to rest.

The controller's own kernel is differentiated, so the poles are those of the law as it really acts.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from physics.arrays import Array
from physics.control.controller import Controller
from physics.errors import NotApplicable
from physics.kinematics import dragged
from physics.linear.feedback import Feedback
from physics.linear.holding import root_near
from physics.linear.poles import Poles
from physics.linear.sampling import sampled_poles
from physics.linear.state_space import imbalance_at, state_space
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import N_


class ClosedLoop(NamedTuple):
    q: Array
    poles: Poles


def closed_loop(control: Controller, mechanism: Mechanism, near: Array, t: float) -> ClosedLoop:
    """For a law with feedback, whose target stands still. Raises NotApplicable."""
    n = mechanism.size
    driven = control.driven(n)
    if not driven:
        raise NotApplicable(N_("no joint has a motor"))
    if control.uses("point"):
        near = _pose_at_point(control, mechanism, near, t)
    ki = control.per_joint("ki", n) if control.uses("ki") else np.zeros(n)
    integrating = [k for k in driven if ki[k]]
    law = "pd" if control.law == "pid" else control.law  # without its integrals
    steady = replace(control, law=law, limit=None, rate=None, latency=0.0, noise=0.0)
    q = _rest_pose(steady, mechanism, near, t, integrating)

    pose = tuple(q.tolist())
    plant = state_space(mechanism, pose, tuple(range(n)), t)
    if (np.abs(plant.torque) >= control.limits(n))[driven].any():
        raise NotApplicable(N_("a motor is at its limit"))
    closed = state_space(mechanism, pose, tuple(range(n)), t, applied=(steady,))
    if not (integrating or control.sampling):
        return ClosedLoop(q, closed.eigenvalues)

    gains = np.linalg.solve(plant.B[n:], (closed.A - plant.A)[n:])
    integrands = np.hstack([-ki[:, None] * mechanism.joints, np.zeros((n, n))])[integrating]
    gains = np.hstack([gains, np.eye(n)[:, integrating]])
    loop = Feedback(plant.A, plant.B[:, driven], gains[driven].astype(float), integrands)
    if sampling := control.sampling:
        return ClosedLoop(q, sampled_poles(loop, sampling.rate, sampling.latency))
    return ClosedLoop(q, loop.poles)


def _pose_at_point(control: Controller, mechanism: Mechanism, near: Array, t: float) -> Array:
    if mechanism.size > 2:
        raise NotApplicable(N_("many poses put the tip in the same place"))
    return near if control.point is None else dragged(mechanism, control.point, near, t=t).q


def _rest_pose(
    steady: Controller, mechanism: Mechanism, near: Array, t: float, integrating: list[int]
) -> Array:
    """An integral brings its joint to the target. At any other joint the torques must balance."""
    imbalance = imbalance_at(mechanism, near, t, applied=(steady,))
    start = near / imbalance.scales
    joints = mechanism.joints
    with np.errstate(all="ignore"):
        stiffness = imbalance.usual_stiffness(start[None], imbalance.stiffness(start[None]))[0] or 1.0

    def residual(poses: Array) -> Array:
        left: Array = imbalance(poses) @ np.linalg.inv(joints)
        left[:, integrating] = stiffness * (poses - start) @ joints[integrating].T
        return left

    pose = root_near(residual, start)
    if pose is None:
        raise NotApplicable(N_("the motors balance no pose near the target"))
    return pose * imbalance.scales
