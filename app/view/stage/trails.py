"""Trails that taper and fade, from the history in metres and seconds."""

import numpy as np
from numpy.typing import NDArray

from app.run.history import Jump
from app.view.canvas import Canvas
from app.view.palette import SHADES
from app.view.stage.camera import Camera
from app.view.theme import Colour
from app.world.world import World
from physics.arrays import Array

SMOOTH_BELOW = 9.0  # design units: longer segments are subdivided


def draw_trail(
    canvas: Canvas, camera: Camera, world: World, member: int, tip: Array,
    colour: Colour | NDArray[np.float32], width: float, opacity: float = 1.0,
) -> None:  # fmt: skip
    """The path of one scout's tip, up to where it is now. A palette as `colour` runs along it."""
    now, seconds = world.time, world.view.trail_seconds
    past = world.timeline.history.between(now - seconds, now)
    jumps = np.flatnonzero(past["jump"] >= (Jump.COPIES if member else Jump.EVERYONE))
    past = past[jumps[-1] :] if len(jumps) else past
    past = past[: len(past) - int(len(past) > 0 and past["t"][-1] == now)]
    path = np.vstack([camera.units(*past["tips"][:, :, member].T), tip])
    track = np.column_stack([path, 1 - (now - np.append(past["t"], now)) / seconds])
    for _ in range(3):
        if (
            len(track) < 4
            or len(track) > 3000
            or not np.abs(np.diff(track[:, :2], axis=0)).max() > SMOOTH_BELOW
        ):
            break
        track = _subdivided(track)
    fresh = track[:, 2].clip(0, 1)
    paint = colour if isinstance(colour, tuple) else colour[(fresh**1.5 * (SHADES - 1)).astype(int), :3]
    canvas.polyline(track[:, 0], track[:, 1], width * (0.2 + 0.8 * fresh**1.5), paint, opacity * fresh**0.8)


def _subdivided(track: Array) -> Array:
    """With a point between each pair, on the cubic through its four neighbours."""
    middles = (track[:-1] + track[1:]) / 2
    middles[1:-2] += (track[1:-3] + track[2:-2] - track[:-4] - track[3:-1]) / 16
    finer = np.empty((2 * len(track) - 1, track.shape[1]))
    finer[::2], finer[1::2] = track, middles
    return finer
