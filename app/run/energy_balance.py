"""The lead's energy account."""

from dataclasses import dataclass
from typing import Self

from app.run.timeline import Timeline
from physics.arrays import HEAT_ROW, WORK_ROW


@dataclass(frozen=True)
class EnergyBalance:
    """In joules. `error` is what the solver has gained or lost: zero for the true motion."""

    kinetic: float
    potential: float
    work: float
    heat: float
    error: float
    scale: float  # the depth of the potential plus the energy put in; the total itself can be zero
    depth: float

    @classmethod
    def of(cls, timeline: Timeline) -> Self:
        simulation, lead = timeline.simulation, timeline.sample_rows[:, :1]
        mechanism = simulation.scene.mechanism
        kinetic, potential = mechanism.energies(lead, timeline.time)[:, 0].tolist()
        work, heat = lead[[WORK_ROW, HEAT_ROW], 0].tolist()
        error = kinetic + potential - work + heat - simulation.first_energy
        scale = mechanism.rate_bounds.depth + max(simulation.most_put_in, work)
        return cls(kinetic, potential, work, heat, error, float(scale), mechanism.rate_bounds.depth)

    @property
    def total(self) -> float:
        return self.kinetic + self.potential

    @property
    def size(self) -> float:
        """Enough for every entry, and for the most that the kinetic energy can become as things stand."""
        entries = self.kinetic, self.potential, self.work, self.heat
        return max(self.depth, self.depth + self.total, *map(abs, entries)) or 1.0

    @property
    def relative_error(self) -> float:
        return abs(self.error) / self.scale if self.scale else 0.0
