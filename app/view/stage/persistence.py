"""Light that lingers: `view.persistence`.

It follows the timeline on a playhead of its own, at fixed instants of simulated time. So it does not depend
on the frame rate or on the frames that were drawn before, and can be made again whenever it is outdated.
"""

from bisect import bisect_left
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from math import floor
from typing import NamedTuple

import numpy as np

from app.run.playhead import Position
from app.run.resumable import WORK_PER_PIECE
from app.run.simulation import Members, Simulation
from app.run.timeline import Timeline
from app.scene.limits import MOST_MEMBERS
from app.scene.view import View
from app.view.light.light import Layer
from app.view.stage.camera import Camera
from app.view.stage.colouring import Shades, member_shades
from app.view.stage.grid import MOST_CELLS, Grid, cell_members, grid_of
from app.view.stage.leaps import leaps
from app.view.stage.members import FEW, member_palette, tip_points
from app.view.stage.streaks import StreakRaster, Streaks
from app.world.world import World
from physics.arrays import Array, even_sample
from physics.errors import Runaway
from physics.mechanisms.mechanism import Mechanism

RATE = 240  # instants in a simulated second
REMEMBERED = 2.0  # times the persistence: older light cannot be seen
SHORTEST = 0.05  # seconds
LONGEST_FRAME = 0.25  # simulated seconds. A longer leap is caught up with over several frames.
LONE_SHADE = 200

MustStop = Callable[[], bool]


class PastInstant(NamedTuple):
    view: View
    timeline: Timeline
    time: float
    simulation: Simulation
    mechanism: Mechanism


class StreakRun:
    """Some members' streaks, from when the copies were made or else from as long ago as can be seen."""

    def __init__(self, world: World, raster: StreakRaster, grid: Grid | None, most_members: int) -> None:
        persistence = max(world.view.persistence, SHORTEST)
        self._remembered = REMEMBERED * persistence
        choose = cache(partial(even_sample, most=MOST_CELLS if grid else most_members))
        self._grid = grid
        self._playhead = world.timeline.playhead_before(world.time - self._remembered, choose)
        self._segment = world.timeline.segment
        self._tips: Array | None = None
        self.time = self._playhead.position.t
        self.streaks = Streaks(raster, member_palette(world), persistence, self.time)

    def leads_to(self, world: World) -> bool:
        """Whether the present still follows from where it stands, with the same copies."""
        then, now = self._segment, world.timeline.segment
        edits, t = self._playhead.position
        if now.origin is not then.origin or t > world.time or edits > len(now.script):
            return False
        if edits and now.script[edits - 1] is not then.script[edits - 1]:
            return False
        if edits < len(now.script) and now.script[edits].t < t:
            return False
        return now.edits_at_spawn == then.edits_at_spawn

    def catch_up(self, world: World, must_stop: MustStop) -> None:
        self._segment = world.timeline.segment
        if self.time < (oldest := world.time - self._remembered):
            self._tips = None
            self.time = floor(oldest * RATE) / RATE if oldest - self.time > 1 / RATE else self.time
        while (self._tips is None or self.time < world.time) and not must_stop():
            t = self.time if self._tips is None else min(_next_instant(self.time), world.time)
            script = self._segment.script
            # Edits made at t itself come after it, since they may not have been made yet.
            edits = max(self._playhead.position.edits, bisect_left(script, t, key=lambda entry: entry.t))
            if self._playhead.step_towards(script, Position(edits, t), WORK_PER_PIECE):
                self._add(world, t)

    def _add(self, world: World, t: float) -> None:
        simulation = self._playhead.simulation
        mechanism = simulation.scene.mechanism
        rows = simulation.chosen(t)
        tips = mechanism.points(rows, t)[tip_points(mechanism)]
        if self._tips is not None:
            past = PastInstant(world.view, world.timeline, t, simulation, mechanism)
            before = self._tips
            if new_twins := tips.shape[2] - before.shape[2]:  # they start beside the lead
                before = np.concatenate([before, before[..., :1].repeat(new_twins, axis=2)], axis=2)
            if not mechanism.has_bodies:
                before = np.where(leaps(mechanism, (tips - before)[0]), tips, before)
            members = simulation.members
            shades = _shades(past, rows, members, solid=world.simulation.count <= FEW)
            self.streaks.add(before, tips, shades, self.time, t, self._cells_of(world, members))
        self._tips = tips
        self.time = t

    def _cells_of(self, world: World, members: Members) -> Grid | None:
        if not self._grid:
            return None
        cells = cell_members(world).searchsorted(members)
        return replace(self._grid, pivots=self._grid.pivots.take(cells, axis=1, mode="clip"))


def _shades(past: PastInstant, rows: Array, members: Members, solid: bool) -> Shades:
    """Solid bodies count their colours from the other end of the palette."""
    shades = member_shades(past, rows, members)
    if past.view.colour_by != "index" or not solid:
        return shades
    return shades[::-1].copy() if len(shades) > 1 else np.array([LONE_SHADE], np.uint8)


def _next_instant(t: float) -> float:
    return (floor(t * RATE + 1e-6) + 1) / RATE


class Persistence:
    """`time_limit` is called for each picture, and gives a function that says when to leave the rest."""

    def __init__(
        self, most_members: int = MOST_MEMBERS, time_limit: Callable[[], MustStop] = lambda: lambda: False
    ) -> None:
        self._most_members = most_members
        self._time_limit = time_limit
        self._run: StreakRun | None = None
        self._look: object = None
        self._stand_in: Streaks | None = None  # on the last camera's raster, until the new one has caught up
        self._last_time = 0.0

    def layer(self, world: World, camera: Camera, size: tuple[int, int]) -> Layer | None:
        """None if no light lingers."""
        view = world.view
        if not view.persistence:
            return None
        raster = StreakRaster.covering(camera, size, world.mechanism.greatest_reach)
        run = self._current_run(world, raster, grid_of(camera, world))
        # It gains on the present even when it is out of time, or it might never get there.
        passed = world.time - self._last_time
        at_least = run.time + 1.5 * passed if passed < LONGEST_FRAME else run.time
        self._last_time = world.time
        out_of_time = self._time_limit()
        with suppress(Runaway):  # the run's own playheads report it
            run.catch_up(world, lambda: run.time >= at_least and out_of_time())
        if run.time >= world.time:
            self._stand_in = None
        return (self._stand_in or run.streaks).layer(camera, view.exposure)

    def _current_run(self, world: World, raster: StreakRaster, grid: Grid | None) -> StreakRun:
        view = world.view
        colours = view.colour_by, member_palette(world).tobytes(), world.simulation.count > FEW
        look = view.persistence, colours, grid and grid.pivots.tobytes()
        run = self._run
        if not (run and look == self._look and run.leads_to(world)):
            self._stand_in = None
        elif run.streaks.raster == raster:
            return run
        else:
            self._stand_in = self._stand_in or run.streaks
        self._look = look
        self._run = StreakRun(world, raster, grid, self._most_members)
        return self._run
