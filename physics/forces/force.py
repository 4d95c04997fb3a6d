"""What the stepper needs from a force, and what a force may ask of a mechanism."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from math import inf
from typing import NamedTuple, Protocol

from physics.arrays import Array, PerMember
from physics.calling import Routine
from physics.forces.memory import Memory
from physics.geometry import Geometry
from physics.switches import Switches


class RateBoundsLike(Protocol):
    """`RateBounds` explains each name."""

    poses: Array
    inverse_masses: Array

    def free_energy(self, rows: Array, t: float) -> float: ...
    def response(self, coupling: Array, rows: Array, t: float) -> float: ...


class MechanismLike(Geometry, Protocol):
    """`Mechanism` explains each name."""

    g: float
    point_count: int

    @property
    def nominal(self) -> "MechanismLike": ...
    @property
    def constants(self) -> Array: ...
    @property
    def rate_bounds(self) -> RateBoundsLike: ...

    def generalised(self, force: "Force", rows: Array, t: float = 0.0) -> Array: ...


class Demand(NamedTuple):
    """What a force asks of the automatic step."""

    gain: float = 0.0  # the most energy it can put in before the step is chosen again, in joules
    frequency: float = 0.0  # of the fastest oscillation it causes, per second
    decay: float = 0.0  # the rate of the fastest decay it causes, per second
    needs_trial_steps: bool = (
        False  # whether these fall short, so that trial steps must find the fastest rate
    )
    shortest: float = 0.0  # for a force that is slow to evaluate, the step below which accuracy gives way
    longest: float = inf  # for a force with corners, the step of a few members. More take a longer one


class Force(ABC):
    """Immutable data, constant between one edit and the next."""

    @property
    @abstractmethod
    def kernel(self) -> Routine: ...

    @property
    def memory(self) -> Memory | None:
        """What it remembers for each member. Only one of the forces on a mechanism may have any."""
        return None

    @abstractmethod
    def settings(self, mechanism: MechanismLike) -> Array:
        """The numbers that its kernel reads."""

    def member_settings(self, mechanism: MechanismLike) -> Sequence[PerMember]:
        """As `settings`, for a mechanism's own force, whose fields can differ between members."""
        return list(self.settings(mechanism).ravel())

    @abstractmethod
    def demand(self, mechanism: MechanismLike, rows: Array, t: float, horizon: float) -> Demand:
        """For these members, over the `horizon` seconds from t."""

    def switches(self, mechanism: MechanismLike) -> Switches | None:
        """The instants at which it jumps or has a corner, if there can be any."""
        return None
