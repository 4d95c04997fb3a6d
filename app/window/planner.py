"""Keeping each swing-up in the window supplied with a plan.

A run that the user has disturbed brakes for a while, and its plan starts from where it will then be.
Any other run gets a plan from where it is, and time waits. So an untouched scene moves as in a command.
"""

from collections.abc import Callable
from functools import partial
from time import perf_counter

from app.jobs import Jobs
from app.run.balancing import has_fallen
from app.run.compared.runs import compared_scenes
from app.run.timeline import Timeline
from app.window.intent_queue import SHORT_WAIT
from app.window.plan_search import PlanSearch
from app.world.commands import DropPlan, FollowPlan
from app.world.commands.playback import FRAME_TICKS
from app.world.intents import Intent
from app.world.world import World
from physics.arrays import Array, rates
from physics.compiled.kernel import NotCompiled
from swinglab_language import N_, tr

MOST_ATTEMPTS = 3  # for a robot that is moving, with more braking before each


class Planner:
    """Runs are numbered as in `FollowPlan`. One search works at a time."""

    def __init__(self, jobs: Jobs, perform: Callable[[Intent], None]) -> None:
        self._jobs = jobs
        self._perform = perform
        self._searches: dict[int, PlanSearch] = {}
        self._failed_attempts: dict[int, int] = {}
        self._working = False
        self._waits_for_compared = False
        self._idle_at = perf_counter()

    @property
    def idle(self) -> bool:
        return not (self._searches or self._waits_for_compared)

    @property
    def draft(self) -> Array | None:
        """The poses of the best motion so far, for the scene's own run."""
        search = self._searches.get(0)
        return search.progress.poses if search and search.progress else None

    def notice(self, world: World) -> str | None:
        if not self._searches or perf_counter() < self._idle_at + SHORT_WAIT:
            return None
        search = next(iter(self._searches.values()))
        share = search.progress.fraction if search.progress else 0.0
        if world.paused:
            return tr("Planning a swing-up… {share:.0%}", share=share)
        if self.holds_time(world, 2 * FRAME_TICKS):
            return tr("Time waits while a swing-up is planned… {share:.0%}", share=share)
        return tr("Braking, and planning a new swing-up… {share:.0%}", share=share)

    def holds_time(self, world: World, ticks: int) -> bool:
        """Whether so many ticks would take a run past the time at which it needs its plan."""
        if world.paused:
            return False
        later = world.time_after(ticks)
        return self._waits_for_compared or any(later > each.needed_by for each in self._searches.values())

    def update(self, world: World, may_command: bool) -> None:
        """Once a frame, before its ticks."""
        # An edit during a visit to the past would drop the future.
        may_command &= not (world.paused and world.time < world.timeline.end)
        runs = self._planned_runs(world)
        for run in self._searches.keys() - runs.keys():
            self._forget(run)
        for run, timeline in runs.items():
            self._follow(run, timeline, may_command)
        self._start_next()
        if self.idle:
            self._idle_at = perf_counter()

    def stop(self) -> None:
        for run in list(self._searches):
            self._forget(run)
        self._waits_for_compared = False

    def _planned_runs(self, world: World) -> dict[int, Timeline]:
        """Those that need plans and are at the present. None does while the user is pulling or twisting."""
        simulation = world.simulation
        self._waits_for_compared = False
        if simulation.hand or simulation.motor_state.twist.way:
            return {}
        runs = {0: world.timeline} if simulation.scene.control.needs_plan else {}
        scenes = compared_scenes(simulation.scene)
        for number, (run, scene) in enumerate(zip(world.compared.runs, scenes, strict=True), 1):
            if not scene.control.needs_plan:
                continue
            try:
                world.compared.follow([run])
            except NotCompiled:  # `ComparedPace` has it compiled
                self._waits_for_compared = True
                continue
            if not run.timeline or run.fault:
                continue
            if not run.behind:
                runs[number] = run.timeline
            elif run.timeline.simulation.motor_state.plan_state.is_wanted:
                self._waits_for_compared = True
        return runs

    def _follow(self, run: int, timeline: Timeline, may_command: bool) -> None:
        simulation = timeline.simulation
        state = simulation.motor_state.plan_state
        search = self._searches.get(run)
        if search and not search.suits(simulation, timeline.time):
            self._forget(run)
            search = None
        if search and may_command:
            self._hand_over(run, search, timeline)
        elif state.is_wanted and not search:
            attempt = self._failed_attempts.pop(run, 0) + 1
            self._searches[run] = PlanSearch(simulation, timeline.time, attempt)
        elif state.plan and state.disturbed and may_command and has_fallen(timeline):
            self._perform(DropPlan(run))

    def _hand_over(self, run: int, search: PlanSearch, timeline: Timeline) -> None:
        if plan := search.plan:
            search.plan = None
            search.failure = N_("The plan was refused, so the motors brake.")  # unless the command works
            self._perform(FollowPlan(plan, run))
        elif search.failure and search.attempt < MOST_ATTEMPTS and rates(timeline.sample_rows)[:, 0].any():
            self._failed_attempts[run] = search.attempt
            self._perform(DropPlan(run))
        elif search.failure:
            self._perform(DropPlan(run, search.failure))

    def _forget(self, run: int) -> None:
        self._searches.pop(run).wanted = False

    def _start_next(self) -> None:
        search = next((each for each in self._searches.values() if not each.started), None)
        if search and not self._working:
            search.started = self._working = True
            self._jobs.start(search.run, self._ended, partial(self._crashed, search))

    def _ended(self, _: None) -> None:
        self._working = False

    def _crashed(self, search: PlanSearch, error: Exception) -> None:
        self._working = False
        search.failure = N_("The planner failed with {error}, so the motors brake.", error=repr(error))
