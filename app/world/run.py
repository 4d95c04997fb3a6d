"""A finished run, to be followed again by any sample of its members."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from app.scene.scene import Scene
from app.world.playhead import Entry, Playhead, Position
from app.world.simulation import Choice, Simulation


@dataclass(frozen=True)
class Run:
    """A start and the edits made on the way. It is safe on any thread."""

    scene: Scene
    until: float
    script: Sequence[Entry] = ()

    def follow(
        self, choose: Choice, times: Iterable[float], reached: Callable[[float], None] = lambda t: None
    ) -> Iterator[tuple[float, Simulation]]:
        """The simulation at each time, after any edits made then."""
        playhead = Playhead(Simulation(self.scene, choose), Position(0, 0.0))
        for t in times:
            while not playhead.stride(self.script, Position.at(self.script, t)):
                reached(playhead.position.t)
            reached(t)
            yield t, playhead.simulation
