"""Stepping a copy of the crowd towards the next frame while this one is drawn.

It is only a guess at what comes next. An edit or a rewind makes it useless, and it is dropped.
"""

from concurrent.futures import Future, wait
from typing import NamedTuple

from app.run.playhead import Playhead, Position
from app.world.world import World
from physics.compiled import threads


class Guess(NamedTuple):
    ensemble: Playhead  # that it started from
    goal: Position
    stepped: Future[Playhead]


class Lookahead:
    def __init__(self) -> None:
        self._guess: Guess | None = None

    def start(self, world: World, ticks: int) -> None:
        """The crowd must be at the present."""
        ensemble = world.timeline.ensemble
        if not ensemble or world.paused or self._guess or threads.THREADS == 1:
            return
        goal = Position(ensemble.position.edits, world.time_after(ticks))

        def step() -> Playhead:
            ahead = ensemble.copy()
            ahead.go((), goal)
            return ahead

        self._guess = Guess(ensemble, goal, threads.submit(step))

    def collect(self, world: World, patience: float) -> bool:
        """Hand the timeline the guess if it was right. False if it is not ready in `patience` seconds."""
        guess, timeline = self._guess, world.timeline
        right = guess and guess.ensemble is timeline.ensemble and guess.goal.edits == timeline.edit_count
        if guess and right and guess.goal.t <= timeline.time:
            if wait([guess.stepped], patience).not_done:
                return False
            if not guess.stepped.exception():  # a Runaway is met again, and told, by the crowd itself
                timeline.ensemble = guess.stepped.result()
        self._guess = None
        return True
