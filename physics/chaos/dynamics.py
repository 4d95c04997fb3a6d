"""What every instrument is given: a mechanism, the forces on it, and how to step it."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from math import pi
from typing import NamedTuple, Self, TypeVar

import numpy as np

from physics.arrays import HEAT_ROW, WORK_ROW, Array, ensemble_of
from physics.errors import NotApplicable
from physics.forces.force import Force
from physics.integrate.energy_watch import Report
from physics.integrate.methods import METHODS, RK4
from physics.integrate.solver import Solver
from physics.integrate.stepper import FORGETS, Stepper
from physics.mechanisms.mechanism import Mechanism
from physics.switches import PROBE_TIMES, usual_margin
from swinglab_language import tr

T = TypeVar("T")

# Member-stages between one yield and the next: a few milliseconds.
WORK_PER_YIELD = 1_500_000

PROBED_SWITCHES = 8
LATEST_PROBE = 1e4  # seconds


class _EnergyExchange(NamedTuple):
    work: bool
    heat: bool


@dataclass(frozen=True)
class Dynamics:
    mechanism: Mechanism
    forces: tuple[Force, ...] = ()
    method: str = "rk4"
    dt: float | None = None  # None is automatic
    count: int = 1  # the size of ensemble that the automatic step is chosen for
    report: Report | None = field(default=None, compare=False)  # is told if the energy balance breaks

    @cached_property
    def stepper(self) -> Stepper:
        return Stepper(self.mechanism, METHODS[self.method], self.forces)

    def solver(self, rows: Array, start: float = 0.0) -> Solver:
        """On a copy of the rows."""
        return Solver(self.stepper, rows.copy(), self.dt, start, count=self.count, report=self.report)

    def without_memory(self) -> Self:
        """Raises NotApplicable if a force has memory, since instruments take q and v for the whole state."""
        if any(force.memory for force in self.forces):
            raise NotApplicable(tr(FORGETS))
        return self

    def time_scale(self, rows: Array, t: float = 0.0) -> float:
        """The seconds in which these members can turn a radian, at their very fastest."""
        rate = self.mechanism.rate_bounds.fastest_rate(rows, t)
        return 1 / rate if rate > 0 else 1.0

    @cached_property
    def scales(self) -> Array:
        """The size of each of q and v that counts as 1, so that angles, lengths and rates can be added."""
        mechanism = self.mechanism
        frequency = (abs(mechanism.g) / mechanism.reach) ** 0.5 or 1.0
        return np.concatenate([mechanism.scales, mechanism.scales * frequency])

    @property
    def driven(self) -> bool:
        """Whether a motor, a hand or a moving support can put energy in."""
        return self._exchange.work

    @property
    def damped(self) -> bool:
        return self._exchange.heat

    @cached_property
    def _exchange(self) -> _EnergyExchange:
        """Whether trial steps show any work, and any heat. That asks nothing of a force's type."""
        mechanism = self.mechanism
        poses = mechanism.rate_bounds.poses
        rates = np.random.default_rng(0).normal(size=poses.shape) * self.scales[mechanism.size :]
        rows = ensemble_of(poses, rates)
        stepper = Stepper(mechanism, RK4, self.forces)
        energies = mechanism.energies(rows)
        work = heat = False
        for t in (*PROBE_TIMES, *_between_switches(stepper)):
            after = np.empty_like(rows)
            stepper.step(rows, 1e-6 * self.time_scale(rows), origin=t, out=after)
            work |= bool(after[WORK_ROW].any())
            work |= not np.array_equal(mechanism.energies(rows, t), energies, equal_nan=True)
            heat |= bool(after[HEAT_ROW].any())
        return _EnergyExchange(work, heat)


def _between_switches(stepper: Stepper) -> list[float]:
    """A time after each of the first switches, so that a pulse or a late force cannot hide either."""
    times = [0.0]
    while stepper.switches and len(times) <= PROBED_SWITCHES:
        switch = stepper.switches.first(times[-1] + usual_margin(times[-1]), LATEST_PROBE)
        if not switch:
            break
        times.append(switch.t)
    return [(a + b) / 2 for a, b in pairwise([*times, times[-1] + 1])][1:]


def wrapped(angles: Array) -> Array:
    """Into [-pi, pi]. Angles already there keep their bits."""
    return angles - 2 * pi * np.round(angles / (2 * pi))


def finished(results: Iterable[T]) -> T:
    """Run an instrument to its end, and return its last result."""
    return deque(results, maxlen=1)[0]
