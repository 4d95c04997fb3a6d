"""Sampling a run for its figures, in memory that grows with neither its length nor its members."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from math import ceil, nextafter
from typing import NamedTuple

import numpy as np

from app.export.figures.traces import Traces, TraceSegment
from app.run.scripted import ScriptedRun
from app.run.simulation import Members, Simulation
from app.scene.ensemble import Ensemble
from app.scene.scene import Scene
from physics.arrays import WORK_ROW, Array, ensemble_of, even_sample
from physics.errors import energy_runaway
from physics.mechanisms.description import Coordinate

MOST_DRAWN = 1000  # members
MOST_NUMBERS = 18_000_000  # in all their samples
FEWEST_SAMPLES, MOST_SAMPLES = 500, 40_000
LONGEST_INTERVAL = 0.01  # seconds; short enough for whatever a hand does
# Radians turned between two samples at the fastest: for a smooth curve, and for a line to be true at all.
SMOOTH, COARSE = 0.2, 0.8


class TraceSample(NamedTuple):
    t: float
    crowd: tuple[int, int]  # how many members there are, and how many are drawn
    members: Members
    values: Array
    ledger: Array


def trace(run: ScriptedRun, reached: Callable[[float], None] = lambda t: None) -> Traces:
    ensembles = [each.birth.scene.ensemble for each in run.script if each.birth] + [run.scene.ensemble]
    regular, interval, resolved = _sample_times(run, ensembles)
    # Edits are looked at from both sides, which shows what they moved.
    edited = {each.t for each in run.script if each.t > 0 and each.edit is not Simulation.pull}
    times = sorted({*regular.tolist(), *edited, *(nextafter(t, 0) for t in edited)})
    moments: list[TraceSample] = []
    for t, simulation in run.follow(partial(even_sample, most=MOST_DRAWN), times, reached):
        moment = _moment(t, simulation)
        if t in edited and moments[-1].crowd == moment.crowd:
            moments.append(_gap(moments[-1], moment))
        moments.append(moment)

    mechanism = simulation.scene.mechanism
    points = mechanism.points(simulation.chosen(run.until), run.until)[..., 0]
    segments = [_segment(list(same)) for _, same in groupby(moments, lambda each: each.crowd)]
    return Traces(
        title=simulation.scene.title,
        palette=run.scene.view.palette,
        coordinates=mechanism.coordinates,
        hanging=tuple(mechanism.hanging.tolist()),
        offsets=run.scene.ensemble.offsets if len(set(ensembles)) == 1 else (),
        pose=points[[[part.start, part.end] for part in mechanism.parts]],
        joined=bool(run.until and _joinable(segments, mechanism.coordinates, interval, resolved)),
        segments=segments,
    )


def _sample_times(run: ScriptedRun, ensembles: list[Ensemble]) -> tuple[Array, float, bool]:
    """The times, the interval between them, and whether the pace at the start says that it will do."""
    if not run.until:
        return np.zeros(1), 0.0, False
    pace, drawn = _pace(run.scene), min(MOST_DRAWN, max(each.count for each in ensembles))
    most = min(MOST_SAMPLES, MOST_NUMBERS // (drawn * (2 * run.scene.mechanism.size + 2)))
    # A few members cost little, so they get finer curves.
    wanted = run.until * max(1 / LONGEST_INTERVAL, pace / SMOOTH) * (4 if drawn <= 10 else 1)
    steps = ceil(min(max(wanted, FEWEST_SAMPLES), most))
    places, interval = np.arange(steps + 1.0), run.until / steps
    resolved = pace * interval <= 2 * COARSE  # the pace is a generous bound
    if not resolved:  # evenly spaced dots would beat with a periodic motion, and show a slow one
        places[1:-1] += np.random.default_rng(0).uniform(-0.5, 0.5, steps - 1)
    return places / steps * run.until, interval, resolved


def _pace(scene: Scene) -> float:
    rows = ensemble_of(scene.q, scene.v).repeat(2, axis=1)
    rows[:WORK_ROW] += scene.ensemble.displacements(scene.mechanism, [0, scene.ensemble.count - 1])
    return scene.mechanism.rate_bounds.fastest_rate(rows, 0.0)


def _joinable(
    segments: list[TraceSegment], kinds: Sequence[Coordinate], interval: float, foreseen: bool
) -> bool:
    """Whether a line through the lead's samples is true to its motion.

    The pace at the start is only a bound, far too high for a chain and too low once motors have worked.
    """
    t = np.concatenate([each.t for each in segments])
    q, v = np.split(np.concatenate([each.values[:, : 2 * len(kinds), 0] for each in segments]), 2, axis=1)
    spin = np.nanquantile(np.abs(v * [each.is_angle for each in kinds]).max(axis=1), 0.95)
    moves = np.diff(q, axis=0)
    unexplained = moves - (v[1:] + v[:-1]) / 2 * np.diff(t)[:, None]
    smooth = np.nansum(np.abs(unexplained)) <= 0.03 * np.nansum(np.abs(moves))
    return bool((foreseen or smooth) and spin * interval <= COARSE)


def _moment(t: float, simulation: Simulation) -> TraceSample:
    mechanism, rows = simulation.scene.mechanism, simulation.chosen(t)
    tips = mechanism.points(rows, t, only=mechanism.parts[-1].end)[0]
    ledger = np.append(mechanism.energies(rows[:, :1], t), rows[WORK_ROW:, 0])
    if not np.abs(ledger).max() < 1e300:
        raise energy_runaway(t)
    crowd = simulation.count, rows.shape[1]
    return TraceSample(t, crowd, simulation.members, np.vstack([rows[:WORK_ROW], tips]), ledger)


def _gap(before: TraceSample, after: TraceSample) -> TraceSample:
    """NaN for each value that an edit changed, which lifts the pen on that curve alone."""

    def kept(old: Array, new: Array) -> Array:
        return np.where(np.isclose(old, new, rtol=1e-9, atol=1e-12), new, np.nan)

    return after._replace(values=kept(before.values, after.values), ledger=kept(before.ledger, after.ledger))


def _segment(moments: list[TraceSample]) -> TraceSegment:
    t, crowds, members, values, ledger = zip(*moments, strict=True)
    return TraceSegment(crowds[0][0], members[0], np.array(t), np.stack(values), np.stack(ledger))
