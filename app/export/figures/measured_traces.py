"""A measurement in the form of a run's samples, so that the same figures show it."""

import numpy as np

from app.export.figures.traces import MeasuredTraces, TraceSegment
from app.measurement.alignment import measured_rates
from app.measurement.loading import LoadedMeasurement
from app.scene.scene import Scene
from physics.arrays import Array, ensemble_of
from physics.mechanisms.mechanism import Mechanism

MOST_SAMPLES = 20_000


def measured_traces(loaded: LoadedMeasurement, scene: Scene, until: float) -> MeasuredTraces:
    """The tip is placed with the scene's lengths."""
    measurement = loaded.measurement
    shown = np.flatnonzero((scene.t <= measurement.t) & (measurement.t <= until))
    shown = np.sort(np.random.default_rng(0).permutation(shown)[:MOST_SAMPLES])
    t = measurement.t[shown]
    q = measurement.q[shown]
    v = measured_rates(measurement)[shown]
    values = np.hstack([q, v, _tips(scene.mechanism, t, q, v)])[..., None]
    nothing = np.empty(0)
    segment = TraceSegment(1, np.zeros(1, np.intp), t, values, nothing, nothing, nothing)
    return MeasuredTraces(loaded.path.name, segment)


def _tips(mechanism: Mechanism, t: Array, q: Array, v: Array) -> Array:
    tips = np.full((len(t), 2), np.nan)
    whole = np.flatnonzero(np.isfinite(q).all(axis=1))
    if len(whole):
        for group in whole[:, None] if mechanism.depends_on_time else [whole]:
            rows = ensemble_of(q[group], v[group])
            tips[group] = mechanism.points(rows, t[group[0]], only=mechanism.parts[-1].end)[0].T
    return tips
