"""A world following a take."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from app.errors import Failure
from app.run.footprint import IN_WINDOW, Footprint
from app.run.simulation import Simulation
from app.world.commands import Aim, Move, PointAt, RestartController, Torques
from app.world.take.records import Checkpoint
from app.world.take.take import Take
from app.world.world import SUBTICKS_PER_SECOND, SUBTICKS_PER_TICK, TICKS_PER_SECOND, Command, World
from physics.arrays import Array
from swinglab_language import tr

CLOSE = 0.02  # relative or absolute: more than another computer's rounding makes between two checkpoints


class TakeTime(NamedTuple):
    """An instant of the performance, which may lie between two ticks."""

    tick: int
    subticks: int  # into the next tick, out of SUBTICKS_PER_TICK


class Replay:
    """Seconds are the take's own. A call that is NotCompiled or Unfinished can be repeated."""

    def __init__(self, take: Take, footprint: Footprint = IN_WINDOW) -> None:
        self.take = take
        self.world = World(take.scene, take.paused, footprint)
        self.corrections = 0
        self.largest_correction = 0.0
        self.passed_wall = False  # whether the take has a pose that a wall now prevents
        self._first_tick = take.first_tick
        self._done = 0  # records
        self._subticks = 0  # how far into the next tick it has gone
        self._tick_start = self.world.time  # the simulated time at which that tick began
        self._cuts = [
            tick
            for tick, event in take.records
            if isinstance(event, Command)
            and not isinstance(event, Move | Aim | PointAt | Torques | RestartController)
        ]

    @property
    def seconds(self) -> float:
        return self.take.start + (self.world.tick - self._first_tick) / TICKS_PER_SECOND

    @property
    def finished(self) -> bool:
        return self._done == len(self.take.records)

    @property
    def correction_message(self) -> str | None:
        """What to tell the user, if the replay has not been exact."""
        if self.passed_wall:
            return tr(
                "This take posed the mechanism beyond a wall. A pose now stops there, so the replay differs"
            )
        if not self.corrections:
            return None
        return tr(
            "This computer does not repeat the take bit for bit, so its checkpoints are used to "
            "correct the replay (corrections so far: {count:,}, the largest {largest:.1g})",
            count=self.corrections,
            largest=self.largest_correction,
        )

    def last_cut(self, seconds: float) -> float:
        """When, up to then, a command last changed the picture all at once."""
        cuts = bisect_right(self._cuts, self._time_at(seconds).tick)
        if not cuts:
            return self.take.start
        return max(0, self._cuts[cuts - 1] - self._first_tick) / TICKS_PER_SECOND

    def go(self, seconds: float, reached: Callable[[float], None] = lambda seconds: None) -> None:
        """Forwards, to any instant, even between ticks. It holds at the last record, if there is one."""
        world = self.world
        goal = self._time_at(seconds)
        if self.take.records:
            goal = min(goal, TakeTime(self.take.last_tick, 0))
        self._apply_due_records()
        while world.tick < goal.tick:
            self._run_within_tick(SUBTICKS_PER_TICK)
            world.tick += 1
            self._subticks = 0
            self._apply_due_records()
            if world.tick % TICKS_PER_SECOND == 0:
                reached(self.seconds)
        if TakeTime(world.tick, self._subticks) < goal:
            self._run_within_tick(goal.subticks)

    def _time_at(self, seconds: float) -> TakeTime:
        subticks = self._first_tick * SUBTICKS_PER_TICK + round(
            (seconds - self.take.start) * SUBTICKS_PER_SECOND
        )
        return TakeTime(*divmod(subticks, SUBTICKS_PER_TICK))

    def _run_within_tick(self, subticks: int) -> None:
        """The parts of a tick add up to exactly its own simulated time, so splitting it changes nothing."""
        world = self.world
        if not self._subticks:
            self._tick_start = world.time
        if not world.paused:
            speed = world.speed
            # These three are in subticks of simulated time.
            whole_tick = round(speed * SUBTICKS_PER_TICK)
            start = whole_tick * self._subticks // SUBTICKS_PER_TICK
            stop = whole_tick * subticks // SUBTICKS_PER_TICK
            world.speed = (stop - start) / SUBTICKS_PER_TICK
            try:
                world.run(1)
            finally:
                world.speed = speed
            if world.fault and world.time > self._tick_start:
                self._undo_tick()
        self._subticks = subticks

    def _undo_tick(self) -> None:
        """A run that blows up stops where the tick began, however the tick was split."""
        self.world.timeline.seek(self._tick_start)
        self.world.timeline.advance(self._tick_start)  # which drops what came after

    def _apply_due_records(self) -> None:
        world = self.world
        records = self.take.records
        while self._done < len(records) and records[self._done].tick <= world.tick:
            event = records[self._done].event
            try:
                if isinstance(event, Command):
                    world.apply(event)
                    world.view = replace(world.view, **self.take.pinned)
                elif isinstance(event, Checkpoint):
                    self._correct_to(np.reshape(event.lead, world.lead.shape))
            except (ValueError, LookupError, ArithmeticError) as error:
                line = self.take.line_numbers[self._done]
                raise Failure(
                    tr("line {line} of the take cannot be replayed: {error}", line=line, error=error)
                ) from None
            self._done += 1

    def _correct_to(self, lead: Array) -> None:
        timeline = self.world.timeline
        # Poses once went through walls. Following such a checkpoint would bring its huge energy back.
        if self.world.simulation.met_wall and not np.allclose(lead, self.world.lead, CLOSE, CLOSE):
            self.passed_wall = True
            return
        error = float(np.abs(lead - self.world.lead).max())
        # An edit during a visit to the past would drop the future that the take may return to.
        if error and timeline.time == timeline.end:
            timeline.edit(Simulation.shift, lead)
            self.corrections += 1
            self.largest_correction = max(self.largest_correction, error)
