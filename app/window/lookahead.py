"""Stepping a copy of the ensemble towards the next frame while this one is drawn.

It is only a prediction. An edit or a rewind makes it useless, and it is dropped.
"""

from concurrent.futures import Future, wait
from typing import NamedTuple

from app.jobs import in_kernel_pool
from app.run.playhead import Playhead, Position
from app.run.timeline import Timeline
from app.world.world import World
from physics.compiled import threads


class Prediction(NamedTuple):
    origin: Playhead  # the ensemble that it started from
    goal: Position
    stepped: Future[Playhead]

    def holds_for(self, timeline: Timeline) -> bool:
        same_run = self.origin is timeline.ensemble and self.goal.edits == timeline.edit_count
        return same_run and self.goal.t <= timeline.time


class Lookahead:
    def __init__(self) -> None:
        self._prediction: Prediction | None = None

    def start(self, world: World, ticks: int) -> None:
        """The ensemble must be at the present."""
        ensemble = world.timeline.ensemble
        if not ensemble or world.paused or self._prediction or threads.THREADS == 1:
            return
        goal = Position(ensemble.position.edits, world.time_after(ticks))

        def step() -> Playhead:
            ahead = ensemble.copy()
            ahead.go((), goal)
            return ahead

        self._prediction = Prediction(ensemble, goal, in_kernel_pool(step))

    def collect(self, world: World, timeout: float) -> bool:
        """Give the timeline the prediction if it holds. False if it is not ready within the timeout."""
        prediction = self._prediction
        if prediction and prediction.holds_for(world.timeline):
            if wait([prediction.stepped], timeout).not_done:
                return False
            if not prediction.stepped.exception():  # the ensemble itself meets the error again, and tells it
                world.timeline.ensemble = prediction.stepped.result()
        self._prediction = None
        return True
