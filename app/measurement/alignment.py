"""Where a simulation starts beside a measurement, and the clock that they share."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.polynomial.polynomial import polyfit

from app.scene.edits import read_overrides
from app.scene.scene import Scene
from app.scene.start import TimedState, write_start
from app.scene.text.names import folded
from physics.arrays import Array
from physics.errors import NotApplicable
from physics.fitting.measurement import Measurement
from physics.forces.recorded import TorqueTable
from swinglab_language import tr

LATEST_START = 1000.0  # seconds; a later one is a time of day, or of a logger that has long been on

# A state comes from a cubic through the samples within this many seconds, or through the nearest few.
NEARBY = 0.03
FEWEST_SAMPLES = 6
DEGREE = 3

# A start agrees with the measured one within these, in radians or reaches, and the same a second.
SAME_POSE = 0.1
SAME_RATE = 2.0


def on_scene_clock(measurement: Measurement) -> Measurement:
    """The file's own times, unless a scene could not well start at the first."""
    first = measurement.t[0]
    return measurement if 0 <= first <= LATEST_START else replace(measurement, t=measurement.t - first)


def measured_state(measurement: Measurement, t: float) -> TimedState:
    """At the first sample from `t` on that has enough neighbours, or else at the last such sample."""
    whole = np.flatnonzero(np.isfinite(measurement.q).all(axis=1))
    times = measurement.t[whole]
    if len(times) < FEWEST_SAMPLES:
        raise NotApplicable(
            tr(
                "A start needs at least {fewest} rows in which every joint was measured.",
                fewest=FEWEST_SAMPLES,
            )
        )
    spans = times[FEWEST_SAMPLES - 1 :] - times[: 1 - FEWEST_SAMPLES]
    usable = np.flatnonzero(spans <= 2 * np.median(spans))
    middle = usable[min(int(times[usable].searchsorted(t - 1e-9)), len(usable) - 1)]

    offsets = times - times[middle]
    radius = max(NEARBY, np.partition(abs(offsets), FEWEST_SAMPLES - 1)[FEWEST_SAMPLES - 1])
    near = abs(offsets) <= radius
    q, v = polyfit(offsets[near], measurement.q[whole[near]], DEGREE)[:2]
    if measurement.v is not None:
        recorded = measurement.v[whole[middle]]
        v = np.where(np.isfinite(recorded), recorded, v)
    return TimedState(float(times[middle]), tuple(q.tolist()), tuple(v.tolist()))


def measured_rates(measurement: Measurement) -> Array:
    """The recorded ones, or else central differences, which never reach across a gap."""
    t, q = measurement.t, measurement.q
    rates = np.full(q.shape, np.nan)
    if len(t) > 2:
        step = int(np.clip(NEARBY / 6 / np.median(np.diff(t)), 1, (len(t) - 1) // 2))
        spans = (t[2 * step :] - t[: -2 * step])[:, None]
        slopes = (q[2 * step :] - q[: -2 * step]) / spans
        rates[step:-step] = np.where(spans <= 2 * np.median(spans), slopes, np.nan)
    return rates if measurement.v is None else np.where(np.isfinite(measurement.v), measurement.v, rates)


def started_at_measurement(scene: Scene, measurement: Measurement) -> Scene:
    """At the measured state, at the scene's own time if the record has it.

    A start that already agrees is kept, since a fitted one is the more exact.
    """
    is_within = scene.t < measurement.t[-1]
    state = measured_state(measurement, scene.t if is_within else 0.0)
    if _agrees(scene, state):
        return scene
    return scene.edited("start", write_start(state, scene.mechanism))


def with_recorded_torques(scene: Scene, measurement: Measurement) -> Scene:
    """They act unless the scene has motors of its own. Unknown ones are 0."""
    if measurement.torque is None:
        return scene
    return replace(scene, recorded=TorqueTable(measurement.t, np.nan_to_num(measurement.torque)))


def sets_start(overrides: Sequence[str]) -> bool:
    """Whether they give a pose or a rate, which then comes before the measured one."""
    keys = [folded(key) for key, _ in read_overrides(overrides)]
    return any(key.partition(".")[0] == "start" and key != "start.t" for key in keys)


def _agrees(scene: Scene, state: TimedState) -> bool:
    scales = scene.mechanism.scales
    pose_gap = abs(np.subtract(scene.q, state.q)) / scales
    rate_gap = abs(np.subtract(scene.v, state.v)) / scales
    allowed_rate_gap = SAME_RATE + 0.2 * np.max(np.abs(state.v) / scales)  # a cubic misjudges a fast swing
    is_close = pose_gap.max() < SAME_POSE and rate_gap.max() < allowed_rate_gap
    return bool(is_close and abs(scene.t - state.t) < 1e-6)
