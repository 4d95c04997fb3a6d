"""Following some members of a run, along the very paths that they take among all the others."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from app.scene.scene import Scene
from app.world.playhead import Entry, Playhead, Position
from app.world.simulation import Simulation
from physics.arrays import WORK_ROW, Array
from physics.integrate.solver import scouts_of

Members: TypeAlias = NDArray[np.intp]
Choice: TypeAlias = Callable[[int], Members]  # which members to follow, of so many; the lead comes first


@dataclass(frozen=True)
class Run:
    """A start and the edits made on the way."""

    scene: Scene
    until: float
    script: Sequence[Entry] = ()

    def follow(
        self, choose: Choice, times: Iterable[float], reached: Callable[[float], None] = lambda t: None
    ) -> Iterator[tuple[float, "Sampled"]]:
        """The simulation at each time, after any edits made then."""
        playhead, done = Playhead(simulation := Sampled(self.scene, choose), Position(0, 0.0)), 0
        for t in times:
            while done < len(self.script) and self.script[done].t <= t:
                done += 1
            while not playhead.stride(self.script, Position(done, t)):
                reached(playhead.position.t)
            reached(t)
            yield t, simulation


class Sampled(Simulation):
    """Holds the chosen members beside the scouts, so a sample of a million costs what a thousand do."""

    def __init__(self, scene: Scene, choose: Choice) -> None:
        self._choose = choose
        super().__init__(scene, everyone=False)

    def chosen(self, t: float) -> Array:
        """A copy of the rows of `members` at t."""
        return self.sample(t).take(self._columns, axis=1)

    def _scatter(self) -> None:
        super()._scatter()
        self._spawned = 1 if self.hand else self.scene.ensemble.count
        self._chosen = self._choose(self._spawned)
        scouts = scouts_of(self._spawned)
        others = np.setdiff1d(self._chosen, scouts)
        rows = np.repeat(self._rows[:, :1], len(others), axis=1)
        rows[:WORK_ROW] += self.scene.ensemble.displacements(self.scene.mechanism, others)
        # Twins stay last, where `perturb` adds them.
        self._rows = np.hstack([self._rows[:, : len(scouts)], rows, self._rows[:, len(scouts) :]])
        self._held = np.append(scouts, others)

    def _resume(self) -> None:
        super()._resume()
        twins = np.arange(self._spawned, self.count)
        held = np.append(self._held, twins)
        order = held.argsort()
        self.members: Members = np.append(self._chosen, twins)
        self._columns = order[held.searchsorted(self.members, sorter=order)]
        self.solver.scouts = order[held.searchsorted(self.scouts, sorter=order)]
