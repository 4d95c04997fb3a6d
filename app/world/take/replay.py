"""A world following a take."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from app.errors import Failure
from app.run.simulation import Simulation
from app.world.commands import Move, PointAt
from app.world.motor_commands import Aim
from app.world.take.records import Checkpoint
from app.world.take.take import Take
from app.world.world import SUBTICKS_PER_SECOND, SUBTICKS_PER_TICK, TICKS_PER_SECOND, Command, World
from physics.arrays import Array


class Replay:
    """Seconds count from where the take begins. After NotCompiled, any call may be made again."""

    def __init__(self, take: Take) -> None:
        self.take, self.world = take, World(take.scene, take.paused)
        self.corrections, self.largest_correction = 0, 0.0
        self._first, self._done = take.first_tick, 0  # records
        self._part = 0  # how far into the next tick it has gone, out of SUBTICKS_PER_TICK
        self._cuts = [
            tick
            for tick, event in take.records
            if isinstance(event, Command) and not isinstance(event, Move | Aim | PointAt)
        ]

    @property
    def seconds(self) -> float:
        return (self.world.tick - self._first) / TICKS_PER_SECOND

    @property
    def finished(self) -> bool:
        return self._done == len(self.take.records)

    @property
    def corrected(self) -> str | None:
        """What to tell the user, if the replay has not been exact."""
        if not self.corrections:
            return None
        return (
            "This computer does not repeat the take bit for bit, so its checkpoints keep it on course "
            f"(corrections so far: {self.corrections:,}, the largest {self.largest_correction:.1g})"
        )

    def last_cut(self, seconds: float) -> float:
        """When, up to then, a command last changed the picture at a stroke."""
        before = bisect_right(self._cuts, self._place(seconds)[0])
        return max(0, self._cuts[before - 1] - self._first) / TICKS_PER_SECOND if before else 0.0

    def go(self, seconds: float, reached: Callable[[float], None] = lambda seconds: None) -> None:
        """Forwards, to any instant, even between ticks. It holds at the last record, if there is one."""
        goal, world = self._place(seconds), self.world
        if self.take.records:
            goal = min(goal, (self.take.last_tick, 0))
        self._settle()
        while world.tick < goal[0]:
            self._run_until(SUBTICKS_PER_TICK)
            world.tick, self._part = world.tick + 1, 0
            self._settle()
            if world.tick % TICKS_PER_SECOND == 0:
                reached(self.seconds)
        if (world.tick, self._part) < goal:
            self._run_until(goal[1])

    def _place(self, seconds: float) -> tuple[int, int]:
        return divmod(
            self._first * SUBTICKS_PER_TICK + round(seconds * SUBTICKS_PER_SECOND), SUBTICKS_PER_TICK
        )

    def _run_until(self, part: int) -> None:
        """A tick's parts are whole grains that add up to its own, so splitting it changes nothing."""
        world, speed = self.world, self.world.speed
        whole = round(speed * SUBTICKS_PER_TICK)
        if not world.paused:
            world.speed = (
                whole * part // SUBTICKS_PER_TICK - whole * self._part // SUBTICKS_PER_TICK
            ) / SUBTICKS_PER_TICK
            try:
                world.run(1)
            finally:
                world.speed = speed
        self._part = part

    def _settle(self) -> None:
        """Act on the records that are due."""
        world, records = self.world, self.take.records
        while self._done < len(records) and records[self._done].tick <= world.tick:
            event = records[self._done].event
            try:
                if isinstance(event, Command):
                    world.apply(event)
                    world.view = replace(world.view, **self.take.pinned)
                elif isinstance(event, Checkpoint):
                    self._keep_to(np.reshape(event.lead, world.lead.shape))
            except (ValueError, LookupError, ArithmeticError) as error:
                raise Failure(f"line {self._done + 2} of the take cannot be replayed: {error}") from None
            self._done += 1

    def _keep_to(self, lead: Array) -> None:
        timeline = self.world.timeline
        miss = float(np.abs(lead - self.world.lead).max())
        # An edit during a visit to the past would drop the future that the take may return to.
        if miss and timeline.time == timeline.end:
            timeline.edit(Simulation.shift, lead)
            self.corrections += 1
            self.largest_correction = max(self.largest_correction, miss)
