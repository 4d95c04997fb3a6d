"""The poles of the mechanism about its target, without and with its controller."""

from dataclasses import dataclass

from app.instruments.instrument import Instrument, Work
from app.run.linearisation import linearisation_of
from app.scene.control import Control
from physics.control.linearisation import Linearisation
from physics.mechanisms.mechanism import Mechanism


@dataclass(frozen=True)
class PolesInstrument(Instrument[Linearisation]):
    mechanism: Mechanism
    control: Control
    t: float

    def work(self) -> Work[Linearisation]:
        yield linearisation_of(self.mechanism, self.control, self.t)

    @property
    def subject(self) -> object:
        """So that the plot stays while a slider moves."""
        return self.mechanism.name, self.mechanism.coordinates
