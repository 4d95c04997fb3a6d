"""Poincare sections: where orbits cross q1 = 0 (mod 2 pi) with v1 > 0, in the plane of q2 and p2.

With p = M v, the energy there is U + p2^2 / (2 M22) + v1^2 det M / (2 M22). So at a given energy each
point (q2, p2) names one state with v1 > 0, and the picture never folds over itself.

A custom system that cannot be at q1 = 0, as where q1 is a radius, is cut at q2 = 0 instead. The two
coordinates then trade places: here q2 and p2 always belong to the one that is drawn.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import pi
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from physics.arrays import Array, coordinates, ensemble_of, rates
from physics.chaos.crossings import CrossingStepper, Gate
from physics.chaos.dynamics import WORK_PER_YIELD, Dynamics, wrapped
from physics.custom.system import Custom
from physics.errors import NotApplicable
from physics.integrate.solver import Solver
from physics.mechanisms.mechanism import SINGULAR, Mechanism
from swinglab_language import tr

OUTLINE_POINTS = 1025
SLIDER_RANGE = 4  # in reaches: a slider that nothing holds back is shown this far each way

# Multiples of these fill the unit square evenly, however many are taken: powers of the plastic number.
EVEN_STRIDES = np.array([0.7548776662466927, 0.5698402909980532])


@dataclass(frozen=True)
class Section:
    """A row for each crossing, with angles in [-pi, pi]. Each orbit's crossings come in order of time."""

    orbit: NDArray[np.intp]
    t: Array
    q: Array
    v: Array
    p2: Array
    reached: float  # the time that the orbits have been followed to
    drawn: int = 1  # the column of q whose momentum p2 is


class _SectionTerms(NamedTuple):
    potential: Array  # infinite where no orbit can be
    mass: Array  # a matrix for each pose, with the cut coordinate first


@lru_cache(maxsize=8)
def cut_of(mechanism: Mechanism) -> int:
    """The index of the coordinate that is 0 on the section."""
    if not isinstance(mechanism, Custom):
        return 0
    for cut in range(2):
        if np.isfinite(_terms(mechanism, cut, _sweep(mechanism, 1 - cut)).potential).any():
            return cut
    first, second = (each.name for each in mechanism.coordinates)
    raise NotApplicable(
        tr(
            "a Poincaré section is taken at {first} = 0 or {second} = 0, and at "
            "both the mass matrix is singular or a formula is not finite; measure a "
            "coordinate from a pose that the motion passes",
            first=first,
            second=second,
        )
    )


def crossing_rule(mechanism: Mechanism) -> str:
    cut = cut_of(mechanism)
    period = " (mod 2π)" if mechanism.coordinates[cut].is_angle else ""
    return tr("q{k} = 0{period} with v{k} > 0", k=cut + 1, period=period)


def check_section(dynamics: Dynamics) -> None:
    """Raises NotApplicable unless the orbits keep to one energy, and that makes the section a plane."""
    size = dynamics.mechanism.size
    if size != 2:
        raise NotApplicable(
            tr(
                "with no periodic drive, a Poincaré section needs two "
                "coordinates, and this mechanism has {size}",
                size=size,
            )
        )
    if dynamics.damped:
        raise NotApplicable(
            tr(
                "a Poincaré section needs a periodic drive or constant energy, but "
                "friction or travel stops take energy out of this system"
            )
        )
    if dynamics.driven:
        raise NotApplicable(
            tr(
                "a Poincaré section needs a periodic drive or constant energy, but a "
                "motor or a force changes the energy of this system"
            )
        )


def follow_section(dynamics: Dynamics, rows: Array, until: float, start: float = 0.0) -> Iterator[Section]:
    """An orbit for each member, from the time `start` on. `until` may be infinite."""
    check_section(dynamics)
    mechanism = dynamics.mechanism
    is_angle = np.array([each.is_angle for each in mechanism.coordinates])
    cut = cut_of(mechanism)
    drawn = 1 - cut
    gate = Gate(np.eye(2)[cut].tolist(), 0.0, 2 * pi if is_angle[cut] else 0.0)
    stepper = CrossingStepper(mechanism, dynamics.stepper.method, dynamics.forces, [gate], rising_only=True)
    every_member = np.arange(rows.shape[1])
    solver = Solver(stepper, rows.copy(), dynamics.dt, start, every_member, dynamics.count, dynamics.report)
    table = _CrossingTable()
    while solver.time < until:
        end = min(until, solver.time + WORK_PER_YIELD * solver.dt) + 1.5 * solver.dt
        solver.step_towards(end, WORK_PER_YIELD)
        crossings = stepper.crossings
        in_time = crossings.t <= until
        states = crossings.rows[:, in_time]
        q, v = coordinates(states).T, rates(states).T
        p2 = (mechanism.mass_matrices(states)[:, drawn] * v).sum(axis=1)
        table.add(crossings.member[in_time], crossings.t[in_time], np.where(is_angle, wrapped(q), q), v, p2)
        yield table.section(min(solver.time, until), drawn)
    solver.check_energy()


class _CrossingTable:
    """It grows into new arrays, since the sections already handed out are views of the old ones."""

    def __init__(self) -> None:
        self._orbits = np.empty(1024, np.intp)
        self._table = np.empty((1024, 6))
        self._count = 0

    def add(self, orbit: NDArray[np.intp], t: Array, q: Array, v: Array, p2: Array) -> None:
        end = self._count + len(t)
        if end > len(self._table):
            self._orbits = np.resize(self._orbits, 2 * end)
            self._table = np.resize(self._table, (2 * end, 6))
        self._orbits[self._count : end] = orbit
        self._table[self._count : end] = np.column_stack([t, q, v, p2])
        self._count = end

    def section(self, reached: float, drawn: int) -> Section:
        orbits = self._orbits[: self._count]
        table = self._table[: self._count]
        return Section(orbits, table[:, 0], table[:, 1:3], table[:, 3:5], table[:, 5], reached, drawn)


class Shell:
    """The energy shell: the states on the section that have one energy."""

    def __init__(self, dynamics: Dynamics, energy: float) -> None:
        check_section(dynamics)
        self.mechanism = dynamics.mechanism
        self.energy = energy
        self.drawn = 1 - cut_of(self.mechanism)
        q2 = self._within_reach(_sweep(self.mechanism, self.drawn))
        self.least_energy = float(self._terms(q2).potential.min())
        if not np.isfinite(self.least_energy):
            raise NotApplicable(
                tr("a Poincaré section is taken at q1 = 0, where this potential is not finite")
            )
        if energy <= self.least_energy:
            raise NotApplicable(
                tr(
                    "with {energy:.6g} J the mechanism never crosses q{k} = 0, "
                    "because that needs more than {least:.6g} J",
                    energy=energy,
                    k=2 - self.drawn,
                    least=self.least_energy,
                )
            )
        for _ in range(3):  # narrow the sweep, since at a low energy the region is tiny
            (inside,) = np.nonzero(self._terms(q2).potential < energy)
            if not len(inside):
                raise NotApplicable(
                    tr("with {energy:.6g} J the section has no room for an orbit", energy=energy)
                )
            first = max(inside[0] - 1, 0)
            last = min(inside[-1] + 1, len(q2) - 1)
            q2 = np.linspace(q2[first], q2[last], OUTLINE_POINTS)
        self.q2: Array = q2

    @cached_property
    def p2(self) -> Array:
        """The allowed region lies between -p2 and p2, for each of `q2`."""
        return self.widest(self.q2)

    def widest(self, q2: Array) -> Array:
        potential, mass = self._terms(q2)
        return np.sqrt(2 * mass[:, 1, 1] * np.maximum(self.energy - potential, 0))

    def states(self, q2: ArrayLike, p2: ArrayLike) -> Array:
        """The ensemble that these points name. Raises NotApplicable for one outside the allowed region."""
        q2, p2 = np.broadcast_arrays(np.atleast_1d(q2).astype(float), np.asarray(p2, float))
        potential, mass = self._terms(q2)
        spare = 2 * mass[:, 1, 1] * (self.energy - potential) - p2**2
        if not (spare >= 0).all():
            raise NotApplicable(
                tr("that point lies outside the region allowed at {energy:.6g} J", energy=self.energy)
            )
        v1 = np.sqrt(spare / np.linalg.det(mass))
        v2 = (p2 - mass[:, 0, 1] * v1) / mass[:, 1, 1]
        order = [1 - self.drawn, self.drawn]
        q = np.column_stack([np.zeros_like(q2), q2])
        v = np.column_stack([v1, v2])
        return ensemble_of(q[:, order], v[:, order])

    def spread(self, count: int) -> Array:
        """Starts that cover the region evenly by area. Asking for more keeps the earlier ones."""
        across, up = ((0.5 + np.arange(1, count + 1)[:, None] * EVEN_STRIDES) % 1).T
        area = np.cumsum(self.p2)
        q2 = self.q2[np.searchsorted(area, across * area[-1], side="right")]
        return self.states(q2, (2 * up - 1) * self.widest(q2))

    def _terms(self, q2: Array) -> _SectionTerms:
        return _terms(self.mechanism, 1 - self.drawn, q2)

    def _within_reach(self, q2: Array) -> Array:
        """A length keeps to its own side of a pose that it cannot pass, so a radius stays positive."""
        if self.mechanism.coordinates[self.drawn].is_angle or not isinstance(self.mechanism, Custom):
            return q2
        possible = np.isfinite(self._terms(q2).potential)
        interval = np.cumsum(~possible)[possible]  # the same number for poses with no gap between them
        distance = np.abs(q2[possible] - self.mechanism.hanging[self.drawn])
        own = np.flatnonzero(possible)[interval == interval[distance.argmin()]]
        return q2[max(own[0] - 1, 0) : own[-1] + 2]


def _sweep(mechanism: Mechanism, k: int) -> Array:
    half = pi if mechanism.coordinates[k].is_angle else SLIDER_RANGE * mechanism.reach
    return np.linspace(-1, 1, OUTLINE_POINTS) * half


def _terms(mechanism: Mechanism, cut: int, q2: Array) -> _SectionTerms:
    order = [cut, 1 - cut]
    rows = ensemble_of(np.column_stack([np.zeros_like(q2), q2])[:, order])
    potential = mechanism.energies(rows)[1]
    mass = mechanism.mass_matrices(rows)[:, order][:, :, order]
    if not isinstance(mechanism, Custom):
        return _SectionTerms(potential, mass)
    scales = mechanism.scales[order]
    with np.errstate(all="ignore"):
        (a, b), (_, d) = (mass * np.outer(scales, scales)).transpose(1, 2, 0)
        invertible = a * d - b * b > SINGULAR * (a * d + SINGULAR * (a + d) ** 2)
    possible = np.isfinite(potential) & invertible
    potential = np.where(possible, potential, np.inf)
    return _SectionTerms(potential, np.where(possible[:, None, None], mass, np.eye(2)))


def with_companions(dynamics: Dynamics, lead: Array, orbits: int) -> Array:
    """The lead, then starts spread over the section at its energy, `orbits` in all."""
    if orbits == 1:
        return lead[:, :1]
    energy = float(dynamics.mechanism.energies(lead[:, :1]).sum())
    return np.hstack([lead[:, :1], Shell(dynamics, energy).spread(orbits - 1)])
