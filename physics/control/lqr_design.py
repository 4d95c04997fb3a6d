"""The design of a linear-quadratic regulator, on the controller's model, and why it can be refused."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from physics.arrays import Array
from physics.checks import real_numbers
from physics.control.settings import ControlSettings
from physics.errors import InvalidValue, NotApplicable
from physics.linear.holding import balanced_pose
from physics.linear.periodic import periodic_angles
from physics.linear.poles import pole_text
from physics.linear.riccati import Mode, OptimalGain, optimal_gain, unreachable_mode, unweighted_mode
from physics.linear.state_space import StateSpace, state_space
from physics.mechanisms.description import SMALLEST
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import sentences, tr

WEAK_EFFECT = 1e-3  # of the motors on a mode, as a share of the greatest


@dataclass(frozen=True, eq=False)
class LqrDesign:
    """The driven joints give their `torque`, less K (x - target). x is q and then v."""

    target: Array
    torque: Array  # that holds the target, for every joint
    K: Array
    S: Array  # the cost to go is x' S x
    wraps: NDArray[np.bool_]  # the coordinates whose errors leave out whole turns
    model: StateSpace


@lru_cache(maxsize=32)
def design_lqr(given: ControlSettings, mechanism: Mechanism) -> LqrDesign:
    """Raises InvalidValue if the motors cannot hold the target, or cannot stabilise it."""
    n = mechanism.size
    driven = given.driven(n)
    if not driven:
        raise InvalidValue(
            "passive", given.passive, tr("every joint is passive, and LQR needs at least one motor")
        )
    if not isinstance(given.target, tuple):
        raise InvalidValue("target", given.target, tr("LQR holds one pose, and cannot follow a path"))
    if given.model_mass < SMALLEST:
        raise InvalidValue("model_mass", given.model_mass, tr("LQR needs a model that has some mass"))
    target = real_numbers("target", given.target, [(n,)])
    try:
        model = state_space(mechanism.nominal, tuple(target.tolist()), tuple(driven), 0.0, given.model_mass)
    except NotApplicable as refusal:
        raise InvalidValue("target", target.tolist(), str(refusal)) from None
    _check_held(given, mechanism, model, target)
    gain = _gain(given, mechanism, model)
    torque = np.where(np.isin(range(n), driven), model.torque, 0.0)
    return LqrDesign(target, torque, gain.K, gain.S, periodic_angles(mechanism, target), model)


def torque_text(mechanism: Mechanism, joint: int, torque: float, digits: int = 4) -> str:
    return f"{torque:z.{digits}g} {'N·m' if mechanism.coordinates[joint].is_angle else 'N'}"


def _check_held(given: ControlSettings, mechanism: Mechanism, model: StateSpace, target: Array) -> None:
    n = mechanism.size
    driven = given.driven(n)
    if model.unheld:
        joint = model.unheld[0]
        needed = torque_text(mechanism, joint, model.torque[joint])
        reason = tr(
            "the motors cannot hold this pose: joint {k} is passive, and would need {torque}",
            k=joint + 1,
            torque=needed,
        )
        held = balanced_pose(mechanism.nominal, target, [k for k in range(n) if k not in driven])
        if held is not None:
            pose = ", ".join(f"{each:z.6g}" for each in held)
            reason = sentences(reason, tr("They can hold [{pose}]", pose=pose))
        raise InvalidValue("target", target.tolist(), reason)
    limits = given.limits(n)
    for joint in driven:
        if not limits[joint]:
            reason = tr(
                "the motor at joint {k} gives nothing; raise its limit, or make the joint passive",
                k=joint + 1,
            )
            raise InvalidValue("limit", given.limit, reason)
        if abs(model.torque[joint]) >= limits[joint]:
            needed = torque_text(mechanism, joint, abs(model.torque[joint]))
            reason = tr(
                "the motors cannot hold the target: joint {k} needs more than {torque}",
                k=joint + 1,
                torque=needed,
            )
            raise InvalidValue("limit", given.limit, reason)


def _gain(given: ControlSettings, mechanism: Mechanism, model: StateSpace) -> OptimalGain:
    state_weights, torque_weights = given.weights(mechanism.size)
    if mode := unreachable_mode(model):
        reason = tr(
            "the motors cannot stabilise the target: they have no effect on {mode}",
            mode=_named(mode, mechanism),
        )
        raise InvalidValue("passive", given.passive, reason)
    if mode := unweighted_mode(model, state_weights):
        reason = tr("LQR would leave alone {mode}; give it a weight above 0", mode=_named(mode, mechanism))
        raise InvalidValue("state_weights", given.state_weights, reason)
    if gain := optimal_gain(model, state_weights, torque_weights):
        return gain
    if mode := unreachable_mode(model, WEAK_EFFECT):
        named = _named(mode, mechanism)
        reason = tr(
            "the motors cannot stabilise the target: they have almost no effect on {mode}", mode=named
        )
        raise InvalidValue("passive", given.passive, reason)
    reason = tr("no gain could be found to enough digits; bring the state and torque weights closer in size")
    raise InvalidValue("state_weights", given.state_weights, reason)


def _named(mode: Mode, mechanism: Mechanism) -> str:
    names = ", ".join(mechanism.coordinates[k].name for k in mode.coordinates)
    return tr("the mode of {names} whose pole is {pole} per second", names=names, pole=pole_text(mode.pole))
