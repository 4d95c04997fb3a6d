"""The public instruments: each checks its arguments and runs to the end.

They share `simulate`'s `method` and `dt`. Each raises InvalidValue for a bad argument, NotApplicable
where it has nothing to say, and Runaway if the state stops being finite.
"""

from dataclasses import replace
from math import pi
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from physics.arrays import Array
from physics.capacity import FLOAT_BYTES, check_fits
from physics.chaos.divergence import Burst, Divergence, follow_divergence, seek_burst
from physics.chaos.divergence_rates import DivergenceRates
from physics.chaos.dynamics import Dynamics, finished
from physics.chaos.flips import FlipTimes
from physics.chaos.lyapunov import Spectrum, follow_spectrum
from physics.chaos.maps import Map, MapQuantity, check_map_energy, refine
from physics.chaos.patch import Patch
from physics.chaos.poincare import Section, follow_section, with_companions
from physics.chaos.trust import Trust, follow_trust
from physics.control.controller import Controller
from physics.degrees import warn_of_degrees
from physics.errors import InvalidValue
from physics.integrate.methods import METHODS
from physics.mechanisms.description import LARGEST, SMALLEST
from physics.mechanisms.mechanism import Mechanism, check_mechanism
from physics.simulation import warn_of_energy, why_too_long
from physics.starts import starting_rows
from swinglab_language import tr

Step = float | Literal["auto"]

MOST_ORBITS = 10_000
LONGEST_SIDE = 16384
WHOLE_TURN = (-pi, pi)


def divergence(
    mechanism: Mechanism, q: ArrayLike, v: ArrayLike | None = None, *,
    until: float, method: str = "rk4", dt: Step = "auto", control: Controller | None = None,
) -> Divergence:  # fmt: skip
    """How the members of `q` and `v`, of shape (members, coordinates), separate from the first one."""
    dynamics = _dynamics(mechanism, method, dt, control)
    rows, _ = starting_rows(mechanism, q, v)
    dynamics = replace(dynamics, count=rows.shape[1])
    return finished(follow_divergence(dynamics, rows, reachable(dynamics, rows, until)))


def spread_for_burst(
    mechanism: Mechanism, q: ArrayLike, v: ArrayLike | None = None, *,
    at: float, method: str = "rk4", dt: Step = "auto",
) -> Burst:  # fmt: skip
    """The `spread`, in every coordinate, of the line of copies whose burst `time` is nearest to `at`."""
    dynamics = _dynamics(mechanism, method, dt)
    lead = _one_start(mechanism, q, v)
    search = seek_burst(dynamics, lead, reachable(dynamics, lead, at, "at"))
    return finished(burst for burst in search if burst is not None)


def trust_horizon(
    mechanism: Mechanism, q: ArrayLike, v: ArrayLike | None = None, *,
    until: float, distance: float, method: str = "rk4", dt: Step = "auto", control: Controller | None = None,
) -> Trust:  # fmt: skip
    """How long `simulate` keeps every point within `distance` metres of the true motion, up to `until`."""
    dynamics = _dynamics(mechanism, method, dt, control)
    lead = _one_start(mechanism, q, v)
    distance = _positive("distance", distance)
    return finished(follow_trust(dynamics, lead, distance, reachable(dynamics, lead, until)))


def lyapunov_spectrum(
    mechanism: Mechanism, q: ArrayLike, v: ArrayLike | None = None, *,
    until: float, method: str = "rk4", dt: Step = "auto", control: Controller | None = None,
) -> Spectrum:  # fmt: skip
    """All the `exponents` of the motion from one start, with their `uncertainty`."""
    dynamics = _dynamics(mechanism, method, dt, control)
    lead = _one_start(mechanism, q, v)
    return finished(follow_spectrum(dynamics, lead, reachable(dynamics, lead, until)))


def poincare_section(
    mechanism: Mechanism, q: ArrayLike, v: ArrayLike | None = None, *,
    until: float, orbits: int = 1, method: str = "rk4", dt: Step = "auto",
) -> Section:  # fmt: skip
    """The crossings of q1 = 0 (mod 2 pi) with v1 > 0. Orbit 0 is this start's; all share its energy.

    A custom system that cannot be at q1 = 0 is cut at q2 = 0 with v2 > 0, and the result's `drawn` is 0.
    """
    dynamics = _dynamics(mechanism, method, dt)
    lead = _one_start(mechanism, q, v)
    rows = with_companions(dynamics, lead, _whole("orbits", orbits, MOST_ORBITS))
    return finished(follow_section(dynamics, rows, reachable(dynamics, rows, until)))


def flip_map(
    mechanism: Mechanism, size: tuple[int, int], *, until: float,
    q1: tuple[float, float] = WHOLE_TURN, q2: tuple[float, float] = WHOLE_TURN,
    method: str = "rk4", dt: Step = "auto",
) -> Map:  # fmt: skip
    """For `size` = (width, height) starts from rest, the seconds until a link passes over the top, or inf."""
    return _whole_map(FlipTimes, _dynamics(mechanism, method, dt), size, q1, q2, until)


def divergence_map(
    mechanism: Mechanism, size: tuple[int, int], *, until: float,
    q1: tuple[float, float] = WHOLE_TURN, q2: tuple[float, float] = WHOLE_TURN,
    method: str = "rk4", dt: Step = "auto",
) -> Map:  # fmt: skip
    """For `size` = (width, height) starts from rest, the mean rate per second at which a twin diverges."""
    return _whole_map(DivergenceRates, _dynamics(mechanism, method, dt), size, q1, q2, until)


def patch_between(size: tuple[int, int], q1: tuple[float, float], q2: tuple[float, float]) -> Patch:
    """The patch with these edges, checked."""
    width, height = (_whole("size", side, LONGEST_SIDE) for side in _pair("size", size))
    for key, edges in ("q1", q1), ("q2", q2):
        low, high = _pair(key, edges)
        if not (_is_real(low) and _is_real(high) and -LARGEST <= low < high <= LARGEST):
            raise InvalidValue(key, edges, tr("must be two finite angles, with the lower one first"))
    centre = (q1[0] + q1[1]) / 2, (q2[0] + q2[1]) / 2
    patch = Patch((width, height), centre, (q1[1] - q1[0], q2[1] - q2[0]))
    for key, edges, span, least in zip(("q1", "q2"), (q1, q2), patch.span, patch.narrowest, strict=True):
        if span < least:
            reason = tr(
                "must span {least:.2g} rad or more, for float64 to tell the pixels apart", least=least
            )
            raise InvalidValue(key, edges, reason)
    return patch


def reachable(dynamics: Dynamics, rows: Array, until: float, key: str = "until", start: float = 0.0) -> float:
    """A time to run to, refused if no machine would ever get there."""
    until = _positive(key, until)
    _within_reach(key, until - start, dynamics.solver(rows, start).dt)
    return until


def checked_quantity(
    kind: type[MapQuantity], dynamics: Dynamics, until: float, patch: Patch | None = None, start: float = 0.0
) -> MapQuantity:
    quantity = kind(dynamics, _positive("until", until), patch, start)
    _within_reach("until", until, quantity.dt)
    return quantity


def _whole_map(
    kind: type[MapQuantity], dynamics: Dynamics, size: tuple[int, int],
    q1: tuple[float, float], q2: tuple[float, float], until: float,
) -> Map:  # fmt: skip
    patch = patch_between(size, q1, q2)
    warn_of_degrees("q1", np.array(q1, float))
    warn_of_degrees("q2", np.array(q2, float))
    width, height = patch.size
    # The first, coarse pass is enlarged on a copy of the whole map.
    advice = tr("use fewer pixels, or `swinglab map`")
    check_fits(2 * FLOAT_BYTES * width * height, "size", patch.size, advice)
    quantity = checked_quantity(kind, dynamics, until, patch)
    check_map_energy(dynamics, quantity.dt, patch, until)
    return finished(refine(quantity, patch.q1, patch.q2))


def _dynamics(mechanism: Mechanism, method: str, dt: Step, control: Controller | None = None) -> Dynamics:
    check_mechanism(mechanism)
    if not isinstance(control, Controller | None):
        raise InvalidValue("control", control, tr("must be a physics.Controller"))
    if not isinstance(method, str) or method not in METHODS:
        raise InvalidValue("method", method, tr("must be one of {choices}", choices=", ".join(METHODS)))
    if control:
        control.warn_of_degrees(mechanism)
    forces = (control,) if control else ()
    automatic = isinstance(dt, str) and dt == "auto"
    return Dynamics(
        mechanism, forces, method, None if automatic else _positive("dt", dt), report=warn_of_energy
    ).without_memory()


def _one_start(mechanism: Mechanism, q: ArrayLike, v: ArrayLike | None) -> Array:
    rows, _ = starting_rows(mechanism, q, v)
    if rows.shape[1] > 1:
        amount = tr("{count:,} members", count=rows.shape[1])
        raise InvalidValue("q", amount, tr("must be a single start"))
    return rows


def _within_reach(key: str, t: float, dt: float) -> None:
    if reason := why_too_long(t, dt):
        raise InvalidValue(key, t, reason)


def _is_real(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _positive(key: str, value: Any) -> float:
    if not _is_real(value) or not SMALLEST <= value <= LARGEST:
        raise InvalidValue(
            key, value, tr("must be a number from {least:g} to {most:g}", least=SMALLEST, most=LARGEST)
        )
    return float(value)


def _whole(key: str, value: Any, most: int) -> int:
    if not _is_real(value) or not isinstance(value, Integral) or not 1 <= int(value) <= most:
        raise InvalidValue(key, value, tr("must be a whole number from 1 to {most:,}", most=most))
    return int(value)


def _pair(key: str, value: Any) -> Any:
    if not isinstance(value, tuple | list | np.ndarray) or np.shape(np.array(value, object)) != (2,):
        raise InvalidValue(key, value, tr("must be a pair of numbers"))
    return value
