"""The period of a drive, from a system's formulas and from its motors' path."""

from collections.abc import Mapping
from fractions import Fraction
from math import isclose, isfinite, lcm

import numpy as np

from physics.arrays import Array
from physics.chaos.dynamics import Dynamics
from physics.control.controller import Controller
from physics.control.paths import Circle
from physics.custom.system import Custom
from physics.errors import NotApplicable
from swinglab_language import tr

# Several drives count as one if they repeat together within this many periods of the slowest.
MOST_REPEATS = 32
SAME_PERIOD = 1e-9


class NoDrivePeriod(NotApplicable):
    """The forces do not repeat in time, as far as their formulas show."""


def has_drive(dynamics: Dynamics) -> bool:
    """Whether the equations of motion hold the time, even if they do not repeat."""
    return len(_periods(dynamics, {})) > 0 or not _repeats(dynamics)


def drive_period(dynamics: Dynamics) -> float:
    """In seconds. Raises NoDrivePeriod."""
    _check_repeats(dynamics)
    return _common_period(_periods(dynamics, {})[:, 0].tolist())


def drive_periods(dynamics: Dynamics, name: str, values: Array) -> Array:
    """For each of these values of a parameter. Raises NoDrivePeriod."""
    if not changes_period(dynamics, name, values):
        return np.full(len(values), drive_period(dynamics))
    _check_repeats(dynamics)
    common = []
    for value, periods in zip(values, _periods(dynamics, {name: values}).T.tolist(), strict=True):
        try:
            common.append(_common_period(periods))
        except NoDrivePeriod as refusal:
            reason = tr("at {name} = {value:.6g} {reason}", name=name, value=value, reason=refusal)
            raise NoDrivePeriod(reason) from None
    return np.array(common)


def changes_period(dynamics: Dynamics, name: str, values: Array) -> bool:
    """Whether any of these values of a parameter gives a drive another period than it has now."""
    return bool((_periods(dynamics, {name: values}) != _periods(dynamics, {})).any())


def _periods(dynamics: Dynamics, changes: Mapping[str, Array]) -> Array:
    """Shape (drives, members), where the members differ by the `changes` to the parameters."""
    mechanism = dynamics.mechanism
    values = [changes.get(name, value) for name, value in mechanism.values.items()]
    parameters = np.array(np.broadcast_arrays(*values))
    parameters = parameters.reshape(len(parameters), -1)
    found = [
        np.full(parameters.shape[1], force.target.period)
        for force in dynamics.forces
        if isinstance(force, Controller) and force.uses("path") and isinstance(force.target, Circle)
    ]
    if isinstance(mechanism, Custom):
        found += list(mechanism.system_equations.periods(parameters, parameters))  # q gives only the shape
    return np.abs(found).reshape(-1, parameters.shape[1])


def _repeats(dynamics: Dynamics) -> bool:
    return not isinstance(dynamics.mechanism, Custom) or dynamics.mechanism.system_equations.repeats


def _check_repeats(dynamics: Dynamics) -> None:
    if not _repeats(dynamics):
        raise NoDrivePeriod(
            tr("the formulas use t in a way that does not repeat, so the drive has no period")
        )


def _common_period(periods: list[float]) -> float:
    if not periods:
        raise NoDrivePeriod(
            tr("this needs a periodic drive, such as a force F*cos(w*t), and the system has none")
        )
    running = sorted({each for each in periods if isfinite(each) and each}, reverse=True)
    if not running:
        raise NoDrivePeriod(tr("the drive's frequency is 0, so it has no period"))
    longest, *others = running
    repeats = 1
    for period in others:
        ratio = Fraction(longest / period).limit_denominator(MOST_REPEATS)
        repeats = lcm(repeats, ratio.denominator)
        if repeats > MOST_REPEATS or not isclose(ratio, longest / period, rel_tol=SAME_PERIOD):
            raise NoDrivePeriod(
                tr(
                    "the drives have periods of {first:.6g} s and {second:.6g} s, and do not repeat together",
                    first=longest,
                    second=period,
                )
            )
    return repeats * longest
