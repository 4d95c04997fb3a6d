"""The normal modes about the stable equilibrium nearest to the scene's start."""

from dataclasses import dataclass

from app.instruments.instrument import Instrument, Work
from app.run.modes import modes_of
from app.scene.scene import Scene
from physics.linear.modes import Modes


@dataclass(frozen=True)
class ModesInstrument(Instrument[Modes]):
    scene: Scene

    def work(self) -> Work[Modes]:
        yield modes_of(self.scene)

    @property
    def subject(self) -> object:
        """So that the pictures stay while a slider moves."""
        return self.scene.mechanism.name, self.scene.mechanism.coordinates
