"""What the colour of each member means: `view.colour_by`.

A shade depends only on the world, and its scale changes only at an edit. So colours hold steady, and are the
same after a rewind and in any process.
"""

from collections.abc import Callable
from functools import lru_cache
from math import pi, tau
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from app.run.outline import hanging_pose
from app.run.scales import top_energy, top_speed
from app.run.segment import Segment
from app.run.simulation import Members, Simulation
from app.run.timeline import Timeline
from app.scene.text.writing import short
from app.scene.view import View
from app.view.palette import SHADES
from physics.arrays import Array, coordinates, rates
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import tr

Shades = NDArray[np.uint8]  # rows of the palette

MOST_FLIPS = 16
NUDGE = 1e-5  # of the time that the fastest tip takes to cross the reach


class Coloured(Protocol):
    """A World, or an earlier instant of one."""

    @property
    def view(self) -> View: ...
    @property
    def timeline(self) -> Timeline: ...
    @property
    def time(self) -> float: ...
    @property
    def simulation(self) -> Simulation: ...
    @property
    def mechanism(self) -> Mechanism: ...


class ColourLegend(NamedTuple):
    meaning: str
    low: str
    high: str


class Colouring(NamedTuple):
    shares: Callable[[Coloured, Array, Members], Array]  # from 0 to 1, given some members' rows
    legend: Callable[[Coloured], ColourLegend]


def member_shades(world: Coloured, rows: Array, members: Members) -> Shades:
    """Of these members, which are evenly spread through the ensemble."""
    if world.view.colour_by == "index":
        return _index_shades(len(members))
    shares = COLOURINGS[world.view.colour_by].shares(world, rows, members)
    return np.asarray(np.fmax(np.fmin(shares, 1), 0) * (SHADES - 1) + 0.5).astype(np.uint8)


def colour_legend(world: Coloured) -> ColourLegend | None:
    colouring = COLOURINGS.get(world.view.colour_by)
    return colouring.legend(world) if colouring else None


@lru_cache(maxsize=2)
def _index_shades(count: int) -> Shades:
    return np.linspace(0, SHADES - 1, count).astype(np.uint8)


def _speed_shares(world: Coloured, rows: Array, members: Members) -> Array:
    mechanism = world.mechanism
    top = top_speed(world.simulation)
    dt = NUDGE * mechanism.reach / top
    moved = rows.copy()
    coordinates(moved)[:] += dt * rates(rows)
    tip = mechanism.parts[-1].end
    x, y = (mechanism.points(moved, world.time + dt, tip) - mechanism.points(rows, world.time, tip))[0]
    return np.asarray(np.sqrt(x * x + y * y) / (dt * top))


def _angle_shares(world: Coloured, rows: Array, members: Members) -> Array:
    """From straight down to straight up by either side, so that a whole turn has no seam."""
    last = world.mechanism.parts[-1]
    points = world.mechanism.points(rows, world.time)
    x, y = points[last.end] - points[last.start] if last.start != last.end else points[last.end]
    return np.asarray(np.arctan2(np.abs(x), -y, dtype=np.float32) / pi)


def _energy_shares(world: Coloured, rows: Array, members: Members) -> Array:
    """The kinetic energy. Without friction the total differs between copies by little more than rounding."""
    return np.asarray(world.mechanism.term_rows(rows, world.time, range(1))[0] / top_energy(world.simulation))


def _flip_shares(world: Coloured, rows: Array, members: Members) -> Array:
    """A flip back undoes a flip. Their number grows as a random walk does, so the scale takes its root."""
    at_spawn = _turns_at_spawn(world.timeline.segment, members.tobytes())
    flips = np.abs(_turns(world.mechanism, coordinates(rows)) - at_spawn).sum(axis=0)
    return np.asarray(np.sqrt(flips / MOST_FLIPS))


def _turns(mechanism: Mechanism, q: Array) -> Array:
    """How often each angle has passed the direction opposite to hanging: shape (angles, members)."""
    swings = q - hanging_pose(mechanism)[:, None]
    for k, coordinate in enumerate(mechanism.coordinates):
        if coordinate.relative:
            swings[k] += swings[k - 1]
    return np.asarray(np.rint(swings[[each.is_angle for each in mechanism.coordinates]] / tau))


@lru_cache(maxsize=1)
def _turns_at_spawn(segment: Segment, member_bytes: bytes) -> Array:
    spawn = segment.at_spawn()
    simulation = spawn.simulation
    mechanism = simulation.scene.mechanism
    ensemble = simulation.scene.ensemble
    members = np.frombuffer(member_bytes, np.intp)
    copies = np.where(members < ensemble.count, members, 0)  # a twin starts beside the lead
    offsets = ensemble.displacements(mechanism, copies)[: mechanism.size]
    return _turns(mechanism, coordinates(simulation.rows_at(spawn.position.t))[:, :1] + offsets)


COLOURINGS = {
    "speed": Colouring(
        _speed_shares,
        lambda world: ColourLegend(tr("speed of the tip"), "0", f"{short(top_speed(world.simulation))}+ m/s"),
    ),
    "angle": Colouring(
        _angle_shares, lambda _: ColourLegend(tr("angle of the last link"), tr("down"), tr("up"))
    ),
    "energy": Colouring(
        _energy_shares,
        lambda world: ColourLegend(tr("kinetic energy"), "0", f"{short(top_energy(world.simulation))}+ J"),
    ),
    "flips": Colouring(
        _flip_shares, lambda _: ColourLegend(tr("flips minus flips back"), "0", f"{MOST_FLIPS}+")
    ),
}
