"""What the stepper needs from a force."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from physics.arrays import Array
from physics.compiled.kernel import Callback

if TYPE_CHECKING:
    from physics.mechanisms.mechanism import Mechanism


class Demand(NamedTuple):
    """What a force asks of the automatic step."""

    gain: float = 0.0  # the most energy it can put in before the step is chosen again, in joules
    frequency: float = 0.0  # of the fastest oscillation it causes, per second
    decay: float = 0.0  # the rate of the fastest decay it causes, per second
    rehearse: bool = False  # whether these fall short, so that the motion must be tried out to find its pace
    shortest: float = 0.0  # for a force that is slow to evaluate, the step below which accuracy gives way


class Force(ABC):
    """Immutable data, constant between one edit and the next."""

    kernel: ClassVar[Callback]

    @abstractmethod
    def settings(self, mechanism: "Mechanism") -> Array:
        """The numbers that its kernel reads."""

    @abstractmethod
    def demand(self, mechanism: "Mechanism", rows: Array, t: float, horizon: float) -> Demand:
        """For these members, over the `horizon` seconds from t."""
