"""A compared run in motion. It follows the scene's own run when it is given time, and never changes it."""

from bisect import bisect_right
from math import floor, inf, nextafter
from typing import NamedTuple

from app.run.compared.script import STOPPAGES, beginning, check_not_blown_up, matching_edit, opening_edit
from app.run.playhead import Entry
from app.run.resumable import Unfinished, time_is_up
from app.run.scripted import ScriptedRun
from app.run.timeline import Timeline
from app.scene.compare import Comparison
from app.scene.start import TimedState
from physics.arrays import Array, ensemble_of
from physics.mechanisms.mechanism import Mechanism

CHECKS_PER_SECOND = 60  # for a blow-up, at fixed times, so that it is found at the same one in any process
LEAST_LEAP = 0.25  # seconds. Over less, going on is quicker than coming from a checkpoint.


class RunPose(NamedTuple):
    mechanism: Mechanism
    rows: Array
    t: float
    points: Array  # in metres, of shape (points, 2)


class ComparedRun:
    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self.label = comparison.label
        self.timeline: Timeline | None = None  # since it last began. None while it waits for the hand.
        self.pose: RunPose | None = None  # None once it has stopped
        self.fault: str | None = None  # why it has stopped
        self.behind = False  # whether it ran out of time when it last followed
        self._began_at: Entry | None = None
        self._followed: list[Entry] = []  # the own run's edits since then, as far as its timeline has been
        self._seeking: float | None = None

    def follow(self, run: ScriptedRun, lead: TimedState) -> None:
        """To the end of the scene's own run so far. Inside `stopping_when`, it may be left `behind`."""
        outcome = run.last_outcome
        self.behind = False
        try:
            if outcome.held:
                self.timeline = self.fault = None
                scene = beginning(self.comparison, outcome._replace(lead=lead))
                self._stand(scene.mechanism, ensemble_of(scene.q, scene.v), scene.t)
            else:
                self._catch_up(run, outcome.restarts[self.comparison])
        except Unfinished:
            self.behind = True
        except STOPPAGES as stoppage:
            self.fault = str(stoppage)
        if self.fault:
            self.pose = None
        elif timeline := self.timeline:
            self._stand(timeline.simulation.scene.mechanism, timeline.sample_rows, timeline.time)

    def _stand(self, mechanism: Mechanism, rows: Array, t: float) -> None:
        self.pose = RunPose(mechanism, rows, t, mechanism.points(rows, t)[..., 0])

    def _catch_up(self, run: ScriptedRun, first: int) -> None:
        """`first` edits had been made when it last began."""
        began_at = run.script[first - 1] if first else None
        if began_at is not self._began_at or not (self.timeline or self.fault):
            self._begin(run, first, began_at)
        if not (timeline := self.timeline):
            return
        self._seek(timeline, self._true_until(run, first))
        done = first + bisect_right(self._followed, timeline.time, key=lambda entry: entry.t)
        while not self.fault and (done < len(run.script) or timeline.time < run.until):
            entry = run.script[done] if done < len(run.script) else None
            _advance(timeline, entry.t if entry else run.until)
            del self._followed[done - first :]  # as the timeline has dropped what came after
            if entry and entry.t == timeline.time:
                self._edit(timeline, run, done)
                done += 1
            if time_is_up() and timeline.time < run.until:
                raise Unfinished

    def _begin(self, run: ScriptedRun, first: int, began_at: Entry | None) -> None:
        self.timeline = self.pose = self.fault = self._seeking = None
        self._began_at = began_at
        self._followed = []
        scene = beginning(self.comparison, run.outcome(first))
        timeline = Timeline(scene)
        if began_at:
            opening = opening_edit(scene, began_at)
            timeline.edit(opening.edit, *opening.arguments)
        self.timeline = timeline

    def _edit(self, timeline: Timeline, run: ScriptedRun, done: int) -> None:
        entry = run.script[done]
        try:
            if edit := matching_edit(self.comparison, run.outcome(done), entry):
                timeline.edit(edit.edit, *edit.arguments)
        except STOPPAGES as stoppage:
            self.fault = str(stoppage)
        self._followed.append(entry)

    def _true_until(self, run: ScriptedRun, first: int) -> float:
        """The latest time, up to the present, to which the edits it has followed are those of the script."""
        followed = self._followed
        shared = min(len(followed), len(run.script) - first)
        while shared and followed[shared - 1] is not run.script[first + shared - 1]:
            shared -= 1
        new = run.script[first + shared].t if first + shared < len(run.script) else run.until
        dropped = followed[shared].t if shared < len(followed) else inf
        return min(new, nextafter(dropped, 0))

    def _seek(self, timeline: Timeline, limit: float) -> None:
        """Back to the limit, or towards it through what it has already been through."""
        limit = min(limit, timeline.end)
        if not timeline.time <= limit <= timeline.time + LEAST_LEAP:
            # A seek that is under way keeps its goal, or it might never finish while the present moves on.
            self._seeking = limit if self._seeking is None else min(self._seeking, limit)
            timeline.seek(self._seeking)
            self.fault = None
        self._seeking = None


def _advance(timeline: Timeline, goal: float) -> None:
    """A short way. Raises Runaway if the run has blown up."""
    checks = timeline.time * CHECKS_PER_SECOND
    if abs(checks - round(checks)) < 1e-6:
        check_not_blown_up(timeline.simulation, timeline.sample_rows, timeline.time)
        if round(checks) % CHECKS_PER_SECOND == 0:
            timeline.check_energy()  # long steps would put it off, and no readout shows this run's error
    timeline.advance(min(goal, (floor(checks + 1e-6) + 1) / CHECKS_PER_SECOND))
