"""The lead's energy balance."""

from dataclasses import dataclass
from typing import Self

from app.run.readings import LeadEnergies
from app.run.simulation import Simulation
from app.run.timeline import Timeline
from physics.arrays import HEAT_ROW, WORK_ROW, Array


@dataclass(frozen=True)
class EnergyBalance:
    """In joules. `error` is what the solver has gained or lost: zero for the true motion."""

    kinetic: float
    potential: float
    work: float
    heat: float
    error: float
    scale: float  # the depth of the potential plus the energy put in; the total itself can be zero
    depth: float  # of the potential

    @classmethod
    def of(cls, timeline: Timeline) -> Self:
        return cls.at(timeline.simulation, timeline.sample_rows, timeline.time)

    @classmethod
    def at(cls, simulation: Simulation, rows: Array, t: float) -> Self:
        mechanism = simulation.scene.mechanism
        lead = rows[:, :1]
        kinetic, potential = LeadEnergies.of(mechanism, lead, t)
        work, heat = lead[[WORK_ROW, HEAT_ROW], 0].tolist()
        initial = simulation.initial_energies
        error = kinetic + potential - work + heat - (initial.kinetic + initial.potential)
        depth = mechanism.rate_bounds.depth
        scale = depth + max(simulation.most_energy_given, work)
        return cls(kinetic, potential, work, heat, error, float(scale), depth)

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
