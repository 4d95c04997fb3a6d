"""How an ensemble's members are shown: a few as solid bodies, or many as light."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from app.run.simulation import Members
from app.view.palette import Palette, palette_on_stage, shade
from app.view.stage.grid import MOST_CELLS, cell_members, in_grid
from app.view.theme import Colour, theme_of
from app.world.nouns import counted
from app.world.world import World
from physics.arrays import Array
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import tr, tr_count

FEW = 8  # up to this many members are drawn as solid bodies, each with a trail
MOST_SOLID_CELLS = 64  # in a grid


class MemberRows(NamedTuple):
    rows: Array
    members: Members


class CellRows(NamedTuple):
    rows: Array
    members: Members
    cells: Members  # that they stand in


def present_members(world: World) -> MemberRows:
    """All of them, or only the sample while the others catch up."""
    rows = world.timeline.ensemble.rows
    if rows is None:
        return MemberRows(world.timeline.sample_rows, world.simulation.sample_members)
    return MemberRows(rows, _every_member(rows.shape[1]))


def cell_rows(world: World) -> CellRows:
    """What a grid shows. While the hand has gathered the copies, every cell shows the lead."""
    wanted = cell_members(world)
    cells = np.arange(len(wanted))
    rows, members = present_members(world)
    if len(members) == 1:
        wanted = np.zeros_like(wanted)
    elif len(members) < world.simulation.count:
        return CellRows(rows, members, wanted.searchsorted(members))
    return CellRows(rows.take(wanted, axis=1), wanted, cells)


def members_text(world: World) -> str:
    """How many there are, and how many of them are shown."""
    text = counted(world.mechanism, world.simulation.count)
    if compared := len(world.compared.runs):
        if world.simulation.count == 1:
            return tr_count("{count} run", "{count} runs", 1 + compared)
        return tr("{members} and {count} compared", members=text, count=compared)
    return tr("{count:,} of {members}", count=MOST_CELLS, members=text) if grid_is_sampled(world) else text


def grid_is_sampled(world: World) -> bool:
    return in_grid(world) and world.simulation.count > MOST_CELLS


@lru_cache(maxsize=1)
def _every_member(count: int) -> Members:
    return np.arange(count)


def drawn_as_light(world: World) -> bool:
    if in_grid(world):
        return len(cell_members(world)) > MOST_SOLID_CELLS
    return world.simulation.count > FEW


def member_palette(world: World) -> Palette:
    return palette_on_stage(world.view)


def solid_tints(world: World) -> list[Colour | None]:
    """One for each member that is drawn solid. A lone one has none, and keeps the theme's colours."""
    count = world.simulation.count
    tints: list[Colour | None] = few_tints(world, count) if 1 < count <= FEW else [None]
    if world.compared.runs:
        tints[0] = theme_of(world.view).of_run(0)
    return tints


def few_tints(world: World, count: int) -> list[Colour | None]:
    """The lead has the brightest."""
    return [shade(member_palette(world), 1 - member / (count - 1)) for member in range(count)]


def members_in_line(world: World) -> int:
    """How many of the members, from the lead on, each started next to the one before."""
    ensemble = world.simulation.scene.ensemble
    if ensemble.shape != "line" or (ensemble.offsets and np.ptp(np.sign(np.diff([0.0, *ensemble.offsets])))):
        return 0
    return min(ensemble.count, world.simulation.count)


def tip_points(mechanism: Mechanism) -> list[int]:
    """That of the last body, and of each other that has no link to show where it is."""
    *others, last = mechanism.parts
    return [part.end for part in others if part.start == part.end] + [last.end]
