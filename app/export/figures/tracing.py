"""Sampling a run for its figures, in memory that grows with neither its length nor its members."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from math import ceil, nextafter
from typing import NamedTuple

import numpy as np

from app.export.figures.traces import (
    FEW_MEMBERS,
    TIP_X,
    ComparedTraces,
    Traces,
    TraceSegment,
    figure_names,
    marked_members,
)
from app.run.compared.parts import ComparedParts, own_label
from app.run.outline import hanging_pose
from app.run.scripted import ScriptedRun
from app.run.simulation import Members, Simulation
from app.scene.caption import title_throughout
from app.scene.ensemble import Ensemble
from app.scene.scene import Scene
from app.view.varied_text import value_texts
from physics.arrays import WORK_ROW, Array, ensemble_of, even_sample, state_of
from physics.errors import energy_runaway
from physics.mechanisms.description import Coordinate

MOST_DRAWN = 1000  # members
MOST_NUMBERS = 18_000_000  # in all their samples
FEWEST_SAMPLES = 500
MOST_SAMPLES = 40_000
LONGEST_INTERVAL = 0.01  # seconds; short enough for whatever a hand does

# The most radians turned between two samples: for a smooth curve, and for a line to be true at all.
SMOOTH_TURN = 0.2
COARSE_TURN = 0.8


class MemberCounts(NamedTuple):
    total: int
    drawn: int


class TraceSample(NamedTuple):
    t: float
    scene: Scene
    counts: MemberCounts
    members: Members
    values: Array
    energies: Array
    torques: Array
    references: Array


class TimeGrid(NamedTuple):
    times: Array
    interval: float
    resolved: bool  # whether the interval is short enough for the fastest rate at the start


Follow = Callable[[Iterable[float]], Iterator[tuple[float, Simulation]]]  # through the given times


def trace(
    run: ScriptedRun,
    reached: Callable[[float], None] = lambda t: None,
    compared: Sequence[ComparedParts] = (),
) -> Traces:
    """Each run has an equal share of the times that `reached` is told."""

    def progress(number: int, t: float) -> None:
        start = run.scene.t
        reached(start + (number * run.seconds + t - start) / (1 + len(compared)))

    choose = partial(even_sample, most=MOST_DRAWN)
    traces = _trace(run, lambda times: run.follow(choose, times, partial(progress, 0)))
    assert traces
    traces = replace(traces, names=figure_names(run))
    others = tuple(_trace_compared(each, partial(progress, k)) for k, each in enumerate(compared, 1))
    return replace(traces, label=own_label(run), compared=others) if others else traces


def _trace_compared(run: ComparedParts, reached: Callable[[float], None]) -> ComparedTraces:
    parts = [_trace(part, partial(run.follow, part, reached=reached)) for part in run.parts]
    return ComparedTraces(run.label, tuple(filter(None, parts)), bool(run.faults))


def _trace(run: ScriptedRun, follow: Follow) -> Traces | None:
    """None if the run stops before its first sample."""
    ensembles = [entry.spawned_sample.scene.ensemble for entry in run.script if entry.spawned_sample] + [
        run.scene.ensemble
    ]
    grid = _time_grid(run, ensembles)
    # Each edit is sampled just before and just after, which shows what it changed.
    edit_times = {entry.t for entry in run.script if entry.edit is not Simulation.pull} - {run.scene.t}
    delay = run.scene.control.delay
    if run.scene.t < delay <= run.until:
        edit_times.add(delay)
    times = sorted({*grid.times.tolist(), *edit_times, *(nextafter(t, 0) for t in edit_times)})
    samples: list[TraceSample] = []
    for t, simulation in follow(times):
        sample = _sample(t, simulation)
        if t in edit_times and samples[-1].counts == sample.counts:
            samples.append(_gap(samples[-1], sample))
        samples.append(sample)
        has_arrived = simulation.reference and simulation.reference.has_arrived(t)
        step_start = simulation.motor_state.engaged.t if has_arrived else None

    if not samples:
        return None
    last = samples[-1]
    mechanism = last.scene.mechanism
    points = mechanism.points(ensemble_of(last.values[: mechanism.size, 0]), last.t)[..., 0]
    segments = [_segment(list(group)) for _, group in groupby(samples, lambda sample: sample.counts)]
    traces = Traces(
        title=title_throughout([sample.scene for sample in samples]),
        palette=run.scene.view.gradient,
        coordinates=mechanism.coordinates,
        hanging=tuple(hanging_pose(mechanism).tolist()),
        pose=points[[[part.start, part.end] for part in mechanism.parts if mechanism.has_bodies]],
        offsets=run.scene.ensemble.offsets if len(set(ensembles)) == 1 and not mechanism.variation else (),
        joined=last.t > run.scene.t and _can_join(segments, mechanism.coordinates, grid),
        segments=segments,
        step_start=None if step_start is None or _is_disturbed(run, step_start) else step_start,
    )
    scenes = {id(each.scene): each.scene for each in samples if each.counts.total > 1}  # hashing is slow
    spawned = {(scene.ensemble, scene.mechanism): scene for scene in scenes.values()}
    return _with_member_values(traces, *spawned.values()) if len(spawned) == 1 else traces


def _is_disturbed(run: ScriptedRun, since: float) -> bool:
    harmless = Simulation.spawn, Simulation.perturb
    return any(entry.t > since and entry.edit not in harmless for entry in run.script)


def _with_member_values(traces: Traces, scene: Scene) -> Traces:
    """If the members differ in a parameter, and its values between the marks follow from theirs."""
    count = traces.largest.count
    is_ordered = scene.ensemble.shape == "line" and not scene.ensemble.offsets
    if count != scene.ensemble.count or not (is_ordered or count <= FEW_MEMBERS):
        return traces
    members = marked_members(count)
    texts = value_texts(scene, members)
    values = {member: ", ".join(each.values[k] for each in texts) for k, member in enumerate(members)}
    return replace(traces, varied=", ".join(each.name for each in texts), member_values=values)


def _time_grid(run: ScriptedRun, ensembles: list[Ensemble]) -> TimeGrid:
    if not run.seconds:
        return TimeGrid(np.array([run.until]), 0.0, resolved=False)
    fastest_rate = _fastest_rate(run.scene)
    drawn = min(MOST_DRAWN, max(ensemble.count for ensemble in ensembles))
    numbers_per_sample = drawn * (2 * run.scene.mechanism.size + 2)
    if "torque" in figure_names(run):
        numbers_per_sample *= 2
    most = min(MOST_SAMPLES, MOST_NUMBERS // numbers_per_sample)
    wanted = run.seconds * max(1 / LONGEST_INTERVAL, fastest_rate / SMOOTH_TURN)
    if drawn <= 10:
        wanted *= 4  # a few members cost little, so they get finer curves
    steps = ceil(min(max(wanted, FEWEST_SAMPLES), most))
    interval = run.seconds / steps
    resolved = fastest_rate * interval <= 2 * COARSE_TURN  # the fastest rate is a generous bound
    places = np.arange(steps + 1.0)
    if not resolved:  # evenly spaced dots would alias a periodic motion, and show a slow one
        places[1:-1] += np.random.default_rng(0).uniform(-0.5, 0.5, steps - 1)
    times = run.scene.t + places / steps * run.seconds
    times[-1] = run.until
    return TimeGrid(times, interval, resolved)


def _fastest_rate(scene: Scene) -> float:
    """At the start, of the first member and the last."""
    ends = np.array([0, scene.ensemble.count - 1])
    rows = scene.ensemble.spawned(scene.mechanism, ensemble_of(scene.q, scene.v), ends)
    return scene.mechanism.rate_bounds.fastest_rate(rows, scene.t)


def _can_join(segments: list[TraceSegment], coordinates: Sequence[Coordinate], grid: TimeGrid) -> bool:
    """Whether a line through the lead's samples is true to its motion.

    The fastest rate at the start is only a bound, far too high for a chain and too low once motors
    have done work.
    """
    t = np.concatenate([segment.t for segment in segments])
    states = np.concatenate([segment.values[:, : 2 * len(coordinates), 0] for segment in segments])
    q, v = np.split(states, 2, axis=1)
    angular_rates = v * [coordinate.is_angle for coordinate in coordinates]
    high_rate = np.nanquantile(np.abs(angular_rates).max(axis=1), 0.95)
    changes = np.diff(q, axis=0)
    unexplained = changes - (v[1:] + v[:-1]) / 2 * np.diff(t)[:, None]
    smooth = np.nansum(np.abs(unexplained)) <= 0.03 * np.nansum(np.abs(changes))
    return bool((grid.resolved or smooth) and high_rate * grid.interval <= COARSE_TURN)


def _sample(t: float, simulation: Simulation) -> TraceSample:
    mechanism = simulation.scene.mechanism
    rows = simulation.chosen(t)
    tips = mechanism.points(rows, t, only=mechanism.parts[-1].end)[0]
    if simulation.writing and t < simulation.writing.start:
        tips[:] = np.nan  # the way to the first waypoint is no part of the drawing
    energies = np.append(mechanism.energies(rows[:, :1], t), rows[WORK_ROW:, 0])
    if not np.abs(energies).max() < 1e300:
        raise energy_runaway(t)
    counts = MemberCounts(simulation.count, rows.shape[1])
    values = np.vstack([state_of(rows), tips])
    has_motors = simulation.motors or simulation.motor_state.twist.way
    torques = simulation.chosen_torques(t) if has_motors else np.zeros((mechanism.size, 1))
    references = _references(t, simulation, rows)
    return TraceSample(t, simulation.scene, counts, simulation.members, values, energies, torques, references)


def _references(t: float, simulation: Simulation, rows: Array) -> Array:
    mechanism = simulation.scene.mechanism
    reference = simulation.reference
    if reference is None:
        return np.full((mechanism.size + 2, 1), np.nan)
    references = np.full((mechanism.size + 2, rows.shape[1]), np.nan)
    followed = slice(TIP_X, None) if reference.of_tip else slice(TIP_X)
    references[followed] = reference.near(np.array([t]), reference.followed(mechanism, rows, t)[None])[0].T
    return references


def _gap(before: TraceSample, after: TraceSample) -> TraceSample:
    """NaN for each value that an edit changed, which breaks the line of that curve alone."""

    def unchanged(old: Array, new: Array) -> Array:
        return np.where(np.isclose(old, new, rtol=1e-9, atol=1e-12), new, np.nan)

    values = unchanged(before.values, after.values)
    energies = unchanged(before.energies, after.energies)
    return after._replace(values=values, energies=energies)


def _segment(samples: list[TraceSample]) -> TraceSegment:
    return TraceSegment(
        count=samples[0].counts.total,
        members=samples[0].members,
        t=np.array([sample.t for sample in samples]),
        values=np.stack([sample.values for sample in samples]),
        energies=np.stack([sample.energies for sample in samples]),
        torques=np.stack(np.broadcast_arrays(*(sample.torques for sample in samples))),
        references=np.stack(np.broadcast_arrays(*(sample.references for sample in samples))),
    )
