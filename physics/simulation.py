"""`simulate`: states at chosen times, for one start or many."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from physics.arrays import HEAT_ROW, WORK_ROW, Array, coordinates, ensemble_of, rates
from physics.errors import InvalidValue
from physics.forces.force import Force
from physics.forces.motors import Motors
from physics.integrate.methods import METHODS
from physics.integrate.solver import Solver, scouts_of
from physics.integrate.stepper import Stepper
from physics.mechanisms.description import LARGEST, SMALLEST
from physics.mechanisms.mechanism import Mechanism

# Beyond these a call would never return, or would exhaust any machine's memory.
MOST_STEPS = 10**12
MOST_NUMBERS = 2**32


@dataclass(frozen=True)
class Run:
    """Arrays over (times, ...) for one start, or (times, members, ...) for many. SI units and radians.

    `energy - work + heat` is constant, to within the solver's error.
    """

    t: Array
    q: Array
    v: Array
    kinetic: Array
    potential: Array
    work: Array
    heat: Array

    @property
    def energy(self) -> Array:
        return self.kinetic + self.potential


def simulate(
    mechanism: Mechanism,
    q: ArrayLike,
    v: ArrayLike | None = None,
    times: ArrayLike | None = None,
    *,
    method: str = "rk4",
    dt: float | Literal["auto"] = "auto",
    torque: ArrayLike | None = None,
) -> Run:
    """Follow the mechanism from the state (q, v) at t = 0, and return it at `times`.

    `q` and `v` have shape (coordinates,) or (members, coordinates); `v` defaults to rest. `times` must
    not decrease. `dt` is the step in seconds, and `torque` a constant torque for each joint's motor.

    Raises InvalidValue for a bad argument, and Runaway if the state stops being finite.
    """
    if not isinstance(mechanism, Mechanism):
        raise InvalidValue("mechanism", mechanism, "must be a mechanism, such as physics.DoublePendulum()")
    if not isinstance(method, str) or method not in METHODS:
        raise InvalidValue("method", method, f"must be one of {', '.join(METHODS)}")
    rows, single = starting_rows(mechanism, q, v)
    t = _times(times)
    if len(t) * rows.size > MOST_NUMBERS:
        raise InvalidValue("times", f"{len(t):,} times", f"too many to hold for {rows.shape[1]:,} members")
    motors: Sequence[Force] = ()
    if torque is not None:
        motors = [Motors(tuple(_numbers("torque", torque, [(mechanism.size,)])))]
    # The starts are arbitrary here, so the liveliest one joins the sample that sets the step.
    scouts = np.union1d(scouts_of(rows.shape[1]), mechanism.energies(rows).sum(axis=0).argmax())
    solver = Solver(Stepper(mechanism, METHODS[method], motors), rows, _step(dt), scouts=scouts)
    if t[-1] > MOST_STEPS * solver.dt:
        raise InvalidValue("times", float(t[-1]), f"takes over {MOST_STEPS:.0e} steps of {solver.dt:.3g} s")

    states, energies = np.empty((len(rows), len(t), rows.shape[1])), np.empty((2, len(t), rows.shape[1]))
    for k, time in enumerate(t.tolist()):
        states[:, k] = sample = solver.sample(time)
        energies[:, k] = mechanism.energies(sample, time)
    if single:
        states, energies = states[..., 0], energies[..., 0]
    q, v = np.moveaxis(coordinates(states), 0, -1), np.moveaxis(rates(states), 0, -1)
    return Run(t, q, v, energies[0], energies[1], states[WORK_ROW], states[HEAT_ROW])


def starting_rows(mechanism: Mechanism, q: ArrayLike, v: ArrayLike | None) -> tuple[Array, bool]:
    """A caller's starts as an ensemble, and whether they gave a single one."""
    shapes = [(mechanism.size,), (None, mechanism.size)]
    q = _numbers("q", q, shapes)
    v = np.zeros(mechanism.size) if v is None else _numbers("v", v, shapes)
    if q.ndim == v.ndim == 2 and len(q) != len(v) and 1 not in (len(q), len(v)):
        raise InvalidValue("v", f"{len(v)} members", f"must match the {len(q)} members of q")
    return ensemble_of(q, v), q.ndim == v.ndim == 1


def _numbers(key: str, given: ArrayLike, shapes: Sequence[tuple[int | None, ...]]) -> Array:
    """Finite floats in one of the shapes, where None stands for any length above 0."""
    try:
        if np.asarray(given).dtype.kind in "bcSU":
            raise TypeError
        array = np.array(given, np.float64)
    except (TypeError, ValueError, OverflowError):
        raise InvalidValue(key, given, "must be an array of real numbers") from None
    if not any(_fits(array.shape, shape) for shape in shapes):
        wanted = " or ".join(str(shape).replace("None", "n") for shape in shapes)
        raise InvalidValue(key, given if array.size < 10 else "...", f"has shape {array.shape}, not {wanted}")
    if not np.isfinite(array).all():
        raise InvalidValue(key, float(array[~np.isfinite(array)][0]), "must be finite")
    return array


def _fits(shape: tuple[int, ...], wanted: tuple[int | None, ...]) -> bool:
    return len(shape) == len(wanted) and all(
        a == b or (b is None and a > 0) for a, b in zip(shape, wanted, strict=True)
    )


def _times(times: ArrayLike | None) -> Array:
    if times is None:
        raise InvalidValue("times", None, "give the times to sample, such as numpy.linspace(0, 15, 1000)")
    t = _numbers("times", times, [(None,)])
    backwards = np.diff(t, prepend=0.0) < 0
    if backwards.any():
        raise InvalidValue("times", float(t[backwards][0]), "must start at 0 or later and never decrease")
    return t


def _step(dt: object) -> float | None:
    if isinstance(dt, str) and dt == "auto":
        return None
    if isinstance(dt, bool) or not isinstance(dt, Real) or not SMALLEST <= dt <= LARGEST:  # type: ignore[operator]
        raise InvalidValue(
            "dt", dt, f'must be "auto" or a number of seconds from {SMALLEST:g} to {LARGEST:g}'
        )
    return float(dt)
