"""A finished run, to be followed again by any choice of its members."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from app.run.outcome import Outcome
from app.run.playhead import Entry, Playhead, Position
from app.run.simulation import Choice, Simulation
from app.scene.scene import Scene
from physics.integrate.energy_watch import Report


@dataclass(frozen=True)
class ScriptedRun:
    """A start and the edits made on the way. It is safe on any thread."""

    scene: Scene
    until: float
    script: Sequence[Entry] = ()
    report: Report | None = None  # is told if the energy balance breaks

    @property
    def seconds(self) -> float:
        return self.until - self.scene.t

    @property
    def last_outcome(self) -> Outcome:
        return self.outcome(len(self.script))

    def outcome(self, edits: int) -> Outcome:
        """After so many of them."""
        return self.script[edits - 1].outcome if edits else Outcome.at_start(self.scene)

    def follow(
        self, choose: Choice, times: Iterable[float], reached: Callable[[float], None] = lambda t: None
    ) -> Iterator[tuple[float, Simulation]]:
        """The simulation at each time, after any edits made then."""
        playhead = Playhead(Simulation(self.scene, choose, self.report), Position(0, self.scene.t))
        for t in times:
            while not playhead.step_towards(self.script, Position.at(self.script, t)):
                reached(playhead.position.t)
            reached(t)
            yield t, playhead.simulation
        playhead.simulation.solver.check_energy(playhead.position.t)
