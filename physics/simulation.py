"""`simulate`: states at chosen times, for one start or many."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Real
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from physics.arrays import WORK_ROW, Array, coordinates, rates
from physics.capacity import FLOAT_BYTES, check_fits
from physics.checks import real_numbers
from physics.control.controller import Controller
from physics.control.paths import Quintic
from physics.control.reference import reference_of
from physics.control.sampled_function import SampledFunction
from physics.control.settings import checked_rate
from physics.errors import InvalidValue, warn
from physics.forces.function import ControlFunction, FunctionForce
from physics.forces.stateful import StateWatch
from physics.integrate.energy_watch import StepFault
from physics.integrate.function_stepper import FunctionStepper
from physics.integrate.methods import METHODS, Method
from physics.integrate.solver import Solver, sample_for
from physics.integrate.splitting_stepper import SplittingStepper
from physics.integrate.stepper import Stepper
from physics.mechanisms.description import LARGEST, SMALLEST
from physics.mechanisms.joint_limits import target_warning
from physics.mechanisms.mechanism import Mechanism
from physics.run import Run
from physics.starts import check_samples_fit, members_text, starting_rows, varied_start
from swinglab_language import tr

# Beyond these a call would never return, or would exhaust any machine's memory.
MOST_STEPS = 10**12
MOST_NUMBERS = 2**32

# Seconds from 0. Beyond it, neighbouring floats lie further apart than a short step.
LATEST_START = 1e7


def simulate(
    mechanism: Mechanism,
    q: ArrayLike,
    v: ArrayLike | None = None,
    times: ArrayLike | None = None,
    *,
    t0: float = 0.0,
    method: str = "rk4",
    dt: float | Literal["auto"] = "auto",
    control: Controller | ControlFunction | None = None,
    vary: Mapping[str, ArrayLike] | None = None,
    rate: float | None = None,
) -> Run:
    """Follow the mechanism from the state (q, v) at the time `t0`, and return it at `times`.

    `q` and `v` have shape (coordinates,) or (members, coordinates); `v` defaults to rest. `times` are on
    the same clock as `t0`, and must not decrease. `dt` is the step in seconds. `control` drives the joints'
    motors: a Controller, or a function (t, q, v) -> a torque for each joint. That is called for each member
    at every stage, trial stages included, so it must keep no state. What it raises is passed on.
    With a `rate` in Hz, the control is sampled and its torque is held. A function is then called once a
    sample, in order, and may keep state. Every member but the first calls a copy of its own.
    `vary` gives parameters a value for each member, as in {"m2": [1, 2, 3]}.

    Raises InvalidValue for a bad argument or a run too large for memory, and Runaway if the state stops
    being finite.
    """
    if not isinstance(method, str) or method not in METHODS:
        raise InvalidValue("method", method, tr("must be one of {choices}", choices=", ".join(METHODS)))
    t0 = _start_time(t0)
    t = _times(times, t0)
    if vary is None:
        rows, single = starting_rows(mechanism, q, v, t0, len(t))
    else:
        mechanism, rows = varied_start(mechanism, q, v, t0, len(t), vary)
        single = False
    if len(t) * rows.size > MOST_NUMBERS:
        reason = tr("are too many to hold for {members:,} members", members=rows.shape[1])
        raise InvalidValue("times", tr("{count:,} times", count=len(t)), reason)
    if isinstance(control, Controller):
        control = control.planned(mechanism, coordinates(rows)[:, 0], rates(rows)[:, 0], t0)
    driver = _sampled(control, checked_rate(rate), rows, t0) if rate is not None else control
    if callable(driver):
        driver = StateWatch(driver, fixed_step=_step(dt) is not None)
    stepper = _stepper(mechanism, METHODS[method], driver, float(t[-1]), _step(dt))
    _check_memory_fits(stepper, rows.shape[1])
    # The starts are arbitrary here, so the one with most energy joins the sample that sets the step.
    sample = np.union1d(sample_for(mechanism, rows, t0), mechanism.energies(rows, t0).sum(axis=0).argmax())
    solver = Solver(stepper, rows, _step(dt), t0, sample_columns=sample, report=warn_of_energy)
    if too_long := why_too_long(t[-1] - t0, solver.dt):
        raise InvalidValue("times", float(t[-1]), too_long)

    states = np.empty((len(rows), len(t), rows.shape[1]))
    energies = np.empty((2, len(t), rows.shape[1]))
    torques = None if control is None else _room_for_torques(len(t), rows.shape[1], mechanism.size)
    for k, time in enumerate(t.tolist()):
        if isinstance(driver, SampledFunction):
            driver.drive(solver, time)
        states[:, k] = present = solver.rows_at(time)
        energies[:, k] = mechanism.energies(present, time)
        del present  # it may be a copy, whose memory the next one needs
        if torques is not None:
            torques[k] = solver.torques_at(time).T
    if isinstance(driver, StateWatch):
        driver.warn_of_state()
    if isinstance(driver, SampledFunction):
        driver.warn_of_shared_state()
    solver.check_energy(float(t[-1]))
    if single:
        states = states[..., 0]
        energies = energies[..., 0]
        torques = None if torques is None else torques[:, 0]
    q = np.moveaxis(coordinates(states), 0, -1)
    v = np.moveaxis(rates(states), 0, -1)
    work, heat = states[WORK_ROW:]
    reference = reference_of(driver, mechanism)
    return Run(t, q, v, energies[0], energies[1], work, heat, mechanism, torques, reference)


def _room_for_torques(samples: int, members: int, size: int) -> Array:
    needed = FLOAT_BYTES * samples * members * (3 * size + 4)  # with the states, which are still empty
    check_samples_fit(needed, samples, members)
    return np.empty((samples, members, size))


def warn_of_energy(fault: StepFault) -> None:
    warn(str(fault))


def why_too_long(t: float, dt: float) -> str | None:
    """Why a run of `t` seconds in steps of `dt` would never return, or None if it would."""
    if t > MOST_STEPS * dt:
        return tr("takes over {most:.0e} steps of {dt:.3g} s", most=MOST_STEPS, dt=dt)
    return None


def _sampled(control: object, rate: float, rows: Array, t0: float) -> Controller | SampledFunction:
    if callable(control):
        return SampledFunction(control, rate, rows, t0)
    if not isinstance(control, Controller):
        raise InvalidValue("rate", rate, tr("needs a control to sample: a Controller or a function"))
    if control.rate not in (None, rate):
        raise InvalidValue(
            "rate", rate, tr("differs from the Controller's own rate of {rate:g} Hz", rate=control.rate)
        )
    return replace(control, rate=rate)


def _check_memory_fits(stepper: Stepper, members: int) -> None:
    """It is held twice while a state between two steps is found."""
    if stepper.memory:
        needed = 2 * FLOAT_BYTES * members * stepper.memory.row_count(stepper.mechanism.size)
        check_fits(needed, "q", members_text(members), tr("use fewer members, or a shorter latency"))


def _stepper(
    mechanism: Mechanism, method: Method, control: object, until: float, dt: float | None
) -> Stepper:
    if control is None:
        return Stepper(mechanism, method)
    if isinstance(control, Controller):
        control.warn_of_degrees(mechanism)
        _warn_of_target(mechanism, control)
        for caution in control.cautions(mechanism):
            warn(caution)
        return Stepper(mechanism, method, [control])
    if isinstance(control, SampledFunction):
        return Stepper(mechanism, method, [control.force])
    if isinstance(control, StateWatch):
        force = FunctionForce(control, control.spare, mechanism.size, until)
        if dt is None:
            return SplittingStepper(mechanism, method, force, control)
        return FunctionStepper(mechanism, method, [force])
    raise InvalidValue(
        "control", control, tr("must be a physics.Controller or a function (t, q, v) -> torques")
    )


def _warn_of_target(mechanism: Mechanism, control: Controller) -> None:
    target = control.target.end if isinstance(control.target, Quintic) else control.target
    is_pose = control.uses("target") and isinstance(target, tuple) and len(target) == mechanism.size
    if is_pose and (reason := target_warning(mechanism, np.array(target))):
        warn(f"target: {reason}")  # not translated


def _start_time(given: float) -> float:
    t0 = float(real_numbers("t0", given, [()]))
    if abs(t0) > LATEST_START:
        raise InvalidValue("t0", given, tr("must be within {most:g} s of 0", most=LATEST_START))
    return t0


def _times(times: ArrayLike | None, t0: float) -> Array:
    if times is None:
        raise InvalidValue("times", None, tr("give the times to sample, such as numpy.linspace(0, 15, 1000)"))
    t = real_numbers("times", times, [(None,)])
    backwards = np.diff(t, prepend=t0) < 0
    if backwards.any():
        reason = tr("must start at {t0:.15g} or later and never decrease", t0=t0)
        raise InvalidValue("times", float(t[backwards][0]), reason)
    return t


def _step(dt: object) -> float | None:
    if isinstance(dt, str) and dt == "auto":
        return None
    if isinstance(dt, bool) or not isinstance(dt, Real) or not SMALLEST <= dt <= LARGEST:  # type: ignore[operator]
        reason = tr(
            'must be "auto" or a number of seconds from {least:g} to {most:g}', least=SMALLEST, most=LARGEST
        )
        raise InvalidValue("dt", dt, reason)
    return float(dt)
