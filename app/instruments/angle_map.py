"""The animated map: each pixel is the mechanism released from rest there, and holds its present angles."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import inf, pi, sqrt

import numpy as np
from numpy.typing import NDArray

from app.instruments.instrument import Instrument, Signal, Work
from app.run.build import SceneDynamics
from app.world.world import World
from physics.arrays import Array, coordinates
from physics.chaos.divergence_rates import DivergenceRates
from physics.chaos.dynamics import WORK_PER_YIELD, Dynamics
from physics.chaos.maps import PILOT_SECONDS
from physics.chaos.patch import Patch, grid_rows
from physics.integrate.solver import Solver

STEPS_PER_TURN = 256  # to which the angles are rounded
BAND_PIXELS = 20_000  # stepped together
LIVE_PIXELS = 40_000  # of a moving map; a paused one has every pixel
LONGEST_JUMP = 0.25  # simulated seconds between the results of a map that is catching up

AngleCells = NDArray[np.uint16]


def angle_cells(q1: Array, q2: Array) -> AngleCells:
    """Both angles in one number: the steps of q2 times STEPS_PER_TURN, plus those of q1."""
    first, second = (
        np.rint(q * (STEPS_PER_TURN / (2 * pi))).astype(np.intp) % STEPS_PER_TURN for q in (q1, q2)
    )
    cells: AngleCells = (second * STEPS_PER_TURN + first).astype(np.uint16)
    return cells


class AngleMap:
    """`cells` holds the angles at the time `t`, top row first. Raises NotApplicable if there is no map."""

    def __init__(self, dynamics: SceneDynamics, patch: Patch) -> None:
        self.dynamics = dynamics
        self.patch = patch
        self.t = dynamics.start
        width, height = patch.size
        self.cells: AngleCells = np.zeros((height, width), np.uint16)
        self._stepping = map_dynamics(dynamics)
        self._bands: dict[int, Solver] = {}

    def go(self, t: float) -> Iterator[None]:
        """In short pieces of work. The way to an earlier time is from the release again."""
        if t < self.t:
            self._bands.clear()
        self.t = t
        q1 = self.patch.q1
        q2 = self.patch.q2[::-1]
        rows = max(1, BAND_PIXELS // len(q1))
        for top in range(0, len(q2), rows):
            if top not in self._bands:
                starts = grid_rows(q1, q2[top : top + rows])
                self._bands[top] = self._stepping.solver(starts, self.dynamics.start)
            solver = self._bands[top]
            while not solver.step_towards(t, 2 * WORK_PER_YIELD):
                yield
            self.cells[top : top + rows] = angle_cells(*coordinates(solver.rows_at(t))).reshape(-1, len(q1))
            yield


def map_dynamics(dynamics: SceneDynamics) -> Dynamics:
    """With the checks and the step of the other maps, so that a pixel moves as it does in them."""
    return DivergenceRates(dynamics.throughout(), PILOT_SECONDS, start=dynamics.start).dynamics


@dataclass(frozen=True, eq=False)
class AngleGrid:
    patch: Patch
    cells: AngleCells  # they cover the patch, but may be fewer than its pixels
    t: float


@dataclass(frozen=True)
class MovingMapInstrument(Instrument[AngleGrid]):
    """Few enough pixels to keep up with the run."""

    dynamics: SceneDynamics
    patch: Patch
    world: World

    @property
    def subject(self) -> object:
        return None  # any old map is shown until the new one begins

    def work(self) -> Work[AngleGrid]:
        width, height = self.patch.size
        shrink = min(1.0, sqrt(LIVE_PIXELS / (width * height)))
        size = max(1, round(shrink * width)), max(1, round(shrink * height))
        angles = AngleMap(self.dynamics, replace(self.patch, size=size))
        shown = -inf
        while True:
            while (now := self.world.time) == shown:
                yield Signal.WAITING
            reached = angles.t if now >= angles.t else self.dynamics.start
            shown = min(now, reached + LONGEST_JUMP)
            yield from angles.go(shown)
            yield AngleGrid(self.patch, angles.cells.copy(), shown)


@dataclass(frozen=True)
class StillMapInstrument(Instrument[AngleGrid]):
    """Every pixel, at one time."""

    dynamics: SceneDynamics
    patch: Patch
    t: float

    def work(self) -> Work[AngleGrid]:
        angles = AngleMap(self.dynamics, self.patch)
        yield from angles.go(self.t)
        yield AngleGrid(self.patch, angles.cells, self.t)
