"""The curves in a fit's figures, in the model's coordinates."""

from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from physics.arrays import Array, ensemble_of
from physics.errors import NotApplicable
from physics.fitting.result import Fit, State
from physics.fitting.states import predicted, state_at
from physics.mechanisms.linkage import Linkage
from physics.mechanisms.mechanism import Mechanism
from physics.mechanisms.two_links import A, TwoLinks

MOST_SWINGS = 10  # in an overlay; more could not be told apart
MOST_TRAVEL = 10 * np.pi  # from the start, in radians or reaches; more would flatten the swings
FEWEST_ENERGIES = 20
RUN_SAMPLES = 1500
NUDGE = 1e-4  # of a window, for a rate by central differences


class OverlayCurves(NamedTuple):
    t: Array
    measured: Array
    fitted: Array  # each window from its own start
    run_t: Array
    run: Array  # from the first window's start, and never corrected


class FitEnergies(NamedTuple):
    """Each is from a short stretch of the record. A linkage has none when it hangs at rest."""

    t: Array
    measured: Array
    expected_t: Array
    expected: Array  # from the model's friction and the recorded torques. NaN breaks it at a gap.
    divisor: str  # empty if they are in joules
    unit: str


def overlay_curves(fit: Fit) -> OverlayCurves:
    """Of the first swings."""
    t = fit.measurement.t
    measured = fit.measurement.q - fit.offset
    fitted = measured - fit.residuals
    start = fit.windows[0].start
    end = _after_swings(t, fitted / fit.mechanism.scales, fit.span[1])
    shown = (start.t <= t) & (t <= end)
    run_t = np.linspace(start.t, end, RUN_SAMPLES)
    return OverlayCurves(t[shown], measured[shown], fitted[shown], run_t, predicted(fit, start, run_t))


def energy_curves(fit: Fit) -> FitEnergies:
    mechanism = fit.mechanism
    starts = _measured_states(fit)
    measured = [_energy(mechanism, each.t, each.q, each.v) for each in starts]
    expected = [(starts[0].t, measured[0])]
    for k, (start, following) in enumerate(pairwise(starts)):
        t = following.t
        if t - start.t > 1.5 * fit.window:
            expected += [(t, np.nan), (t, measured[k + 1])]
        else:
            gain = _energy_reached(fit, start, t) - measured[k]
            expected.append((t, expected[-1][1] + gain))
    expected_t, energies = np.transpose(expected)
    size, divisor, unit = _divisor(fit)
    times = np.array([each.t for each in starts])
    return FitEnergies(times, np.array(measured) / size, expected_t, energies / size, divisor, unit)


def _measured_states(fit: Fit) -> list[State]:
    """The windows' starts, or those of shorter stretches if the windows are too few for a curve."""
    starts = [window.start for window in fit.windows]
    if len(starts) >= FEWEST_ENERGIES or not fit.fits:
        return starts
    times, length = np.linspace(*fit.span, FEWEST_ENERGIES, endpoint=False, retstep=True)
    states = []
    for t in times:
        with suppress(NotApplicable):
            states.append(state_at(fit, t, before=0.0, after=float(length)))
    return max(starts, states, key=len)


def _after_swings(t: Array, q: Array, last: float) -> float:
    """When any coordinate has swung to and fro `MOST_SWINGS` times or gone far, or else `last`."""
    from scipy.signal import find_peaks

    ends = [last]
    for column in q.T:
        known = np.isfinite(column)
        if known.any():
            height = min(0.1, 0.05 * np.ptp(column[known]))
            peaks, _ = find_peaks(column[known], prominence=height, wlen=10_000)
            ends += t[known][peaks[MOST_SWINGS:][:1]].tolist()
            far = abs(column[known] - column[known][0]) > MOST_TRAVEL
            ends += t[known][far][:1].tolist()
    return min(ends)


def _energy_reached(fit: Fit, start: State, t: float) -> float:
    nudge = NUDGE * (t - start.t)
    before, q, after = predicted(fit, start, np.array([t - nudge, t, t + nudge]))
    return _energy(fit.mechanism, t, q, (after - before) / (2 * nudge))


def _energy(mechanism: Mechanism, t: float, q: Array, v: Array) -> float:
    energy, at_rest = mechanism.energies(ensemble_of([q, mechanism.hanging], [v, 0 * v]), t).sum(axis=0)
    return float(energy - at_rest if isinstance(mechanism, Linkage) else energy)


def _divisor(fit: Fit) -> tuple[float, str, str]:
    """Its size, its name and the energy's unit."""
    mechanism = fit.mechanism
    if _has_scale(fit):
        return 1.0, "", "J"
    if isinstance(mechanism, TwoLinks):
        return float(mechanism.constants[A]), "A", "1/s²"
    inertia = mechanism.mass_matrices(ensemble_of(mechanism.hanging))[0, 0, 0]
    return float(inertia), "M₁₁", "1/s²" if mechanism.coordinates[0].is_angle else "m²/s²"


def _has_scale(fit: Fit) -> bool:
    """Heavier links would swing just the same, so joules need torques, or known values that fix a mass."""
    torque = fit.measurement.torque
    if not fit.undetermined or (torque is not None and np.nan_to_num(torque).any()):
        return True
    return any(
        fit.units[name].startswith(("kg", "N")) and abs(value) > 3 * error
        for name, (value, error) in fit.parameters.items()
    )
