"""`linearise`: the linear system about a pose, its poles, and those that a controller gives it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from physics.arrays import Array
from physics.checks import real_numbers
from physics.control.closed_loop import ClosedLoop, closed_loop
from physics.control.controller import Controller
from physics.control.lqr_design import design_lqr, torque_text
from physics.control.swing_up.law import SwingUpLaw
from physics.control.swing_up.tracking import weights_of
from physics.degrees import warn_of_degrees_in_pose
from physics.errors import InvalidValue, NotApplicable
from physics.linear.poles import Poles
from physics.linear.state_space import StateSpace, smooth_forces, state_space
from physics.mechanisms.mechanism import Mechanism, check_mechanism
from swinglab_language import N_, tr

SAME_POSE = 1e-3  # in scales


@dataclass(frozen=True, eq=False)
class Linearisation:
    """dx/dt = A x + B u, in SI units and radians. x is (q less this pose, v).

    u is what each driven joint gives beyond its holding `torque`. Under LQR, u = -K x.
    """

    q: Array
    driven: tuple[int, ...]  # the joint of each column of B, counted from 1
    torque: Array  # what each joint needs to hold the pose, even a passive one
    A: Array
    B: Array
    eigenvalues: Poles  # of A, the least stable first
    K: Array | None
    closed_loop_eigenvalues: Poles | None
    notes: tuple[str, ...]  # what a reader must know, such as that dry friction is left out; marked for `tr`

    def as_dict(self) -> dict[str, Any]:
        """As lists and floats, ready for JSON. An eigenvalue is [its real part, its imaginary part]."""
        return {key: _listed(value) for key, value in vars(self).items()}


def linearise(
    mechanism: Mechanism, q: ArrayLike | None = None, t: float = 0.0, *, control: Controller | None = None
) -> Linearisation:
    """About the pose q at rest: by default the controller's target, or else the hanging pose.

    `control` says which joints are passive, and closes the loop if its law has feedback.
    Raises NotApplicable where a force has a jump or a corner at the pose.
    """
    check_mechanism(mechanism)
    if not isinstance(control, Controller | None):
        raise InvalidValue("control", control, tr("must be a physics.Controller"))
    control = control or Controller("none")
    control.settings(mechanism)  # which refuses what a run would refuse
    control = _near_target(control, mechanism)
    t = float(real_numbers("t", t, [()]))
    pose = _pose(mechanism, q, control)
    driven = tuple(control.driven(mechanism.size))
    system = state_space(mechanism, tuple(pose.tolist()), driven, t)
    notes = [*_notes(mechanism, system, t)]
    poles = None
    if control.uses("kp") or control.uses("state_weights"):
        try:
            closed = _closed_loop(control, mechanism, pose, t)
        except NotApplicable as refusal:
            notes.append(
                N_("There are no closed-loop poles, since {reason}.", reason=refusal.with_traceback(None))
            )
        else:
            poles = closed.poles
            notes += _closed_loop_notes(control, mechanism, closed, pose)
    return Linearisation(
        q=pose,
        driven=tuple(k + 1 for k in driven),
        torque=system.torque.copy(),
        A=system.A.copy(),
        B=system.B.copy(),
        eigenvalues=system.eigenvalues.copy(),
        K=design_lqr(control, mechanism).K.copy() if control.uses("state_weights") else None,
        closed_loop_eigenvalues=poles,
        notes=tuple(notes),
    )


def pose_text(mechanism: Mechanism, q: Array, digits: int) -> str:
    named = zip(mechanism.coordinates, q, strict=True)
    return ", ".join(f"{each.name} = {value:z.{digits}g} {each.unit}" for each, value in named)


def _near_target(control: Controller, mechanism: Mechanism) -> Controller:
    """A swing-up ends by balancing with LQR."""
    law = control.law_for(mechanism)
    if not isinstance(law, SwingUpLaw):
        return control
    states, torques = weights_of(law.rig)
    return replace(
        control, law="lqr", state_weights=states, torque_weights=torques, model_mass=1.0, plan=None
    )


def _pose(mechanism: Mechanism, q: ArrayLike | None, control: Controller) -> Array:
    shape = [(mechanism.size,)]
    target = real_numbers("target", control.target, shape) if isinstance(control.target, tuple) else None
    if q is None:
        control.warn_of_degrees(mechanism)
        return mechanism.hanging.astype(float) if target is None else target
    pose = real_numbers("q", q, shape)
    if control.uses("target") and target is not None and not np.array_equal(pose, target):
        raise InvalidValue("q", q, tr("differs from the controller's target; leave it out"))
    warn_of_degrees_in_pose("q", pose, mechanism)
    return pose


def _closed_loop(control: Controller, mechanism: Mechanism, pose: Array, t: float) -> ClosedLoop:
    if not isinstance(control.target, tuple | None):
        raise NotApplicable(N_("the target moves"))
    return closed_loop(control, mechanism, pose, t)


def _notes(mechanism: Mechanism, system: StateSpace, t: float) -> Iterator[str]:
    if system.unheld:
        joint = system.unheld[0]
        needed = torque_text(mechanism, joint, system.torque[joint])
        yield N_(
            "This pose is no equilibrium: joint {k} is passive, and would need "
            "{torque}. So the poles do not show whether it is stable.",
            k=joint + 1,
            torque=needed,
        )
    elif system.needs_torque:
        yield N_("This pose is no equilibrium by itself. The poles are those under the torque that holds it.")
    if system.changes_with_time:
        yield N_(
            "The system depends on time, and is frozen at {t:g} s. So "
            "the poles do not show whether it is stable.",
            t=t,
        )
    if len(smooth_forces(mechanism)) < len(mechanism.own_forces):
        yield N_("Dry friction is left out.")


def _closed_loop_notes(
    control: Controller, mechanism: Mechanism, closed: ClosedLoop, pose: Array
) -> Iterator[str]:
    if np.abs((closed.q - pose) / mechanism.scales).max() > SAME_POSE:
        balanced = pose_text(mechanism, closed.q, 3)
        yield N_("The closed loop is about {pose}, where the torques balance.", pose=balanced)
    if sampling := control.sampling:
        yield N_(
            "It is sampled at {rate:g} Hz, and each pole z is given as {rate:g} ln z.", rate=sampling.rate
        )


def _listed(value: Array | Poles | tuple[object, ...] | None) -> object:
    if not isinstance(value, np.ndarray):
        return None if value is None else list(value)
    return ((np.c_[value.real, value.imag] if np.iscomplexobj(value) else value) + 0.0).tolist()
