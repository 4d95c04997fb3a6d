"""The whole stage, back to front."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from app.view.canvas import Canvas
from app.view.palette import palette_named, shade
from app.view.stage.bodies import Body, bodies_of, draw_bodies, draw_outline
from app.view.stage.camera import Camera
from app.view.stage.exposure import Exposure
from app.view.stage.marks import draw_marks
from app.view.stage.trails import draw_trail
from app.view.theme import theme_named
from app.world.world import World
from physics.arrays import even_sample

FEW = 8  # up to this many members are drawn as solid bodies, each with a trail
LIVE_RODS = 2000  # rods drawn in the window; each member has one for every part
GRIP = 10.0  # design units round a body in which the pointer still takes hold
NEAREST_GRIP = 0.15  # of the first link: closer to the pivot, a pull has no leverage


@dataclass(frozen=True)
class Grip:
    part: int
    fraction: float


def rods_drawn(world: World) -> int:
    """How many members have their rods drawn live. Every member's tip is."""
    return min(world.simulation.count, LIVE_RODS // len(world.mechanism.parts))


def draw_stage(canvas: Canvas, camera: Camera, world: World, lit: int | None = None) -> None:
    """Replace the canvas's picture. The part `lit` is under the pointer."""
    theme = theme_named(world.view.theme)
    if world.simulation.count <= FEW:
        canvas.clear(theme.background)
    else:
        exposure = _exposure(canvas.size)
        expose(exposure, camera, world, rods_drawn(world))
        exposure.develop(canvas, camera, theme)
    draw_solids(canvas, camera, world, lit)


def expose(exposure: Exposure, camera: Camera, world: World, rods: int, share: float = 1.0) -> None:
    """Add this instant's `share` of a frame's light, with the rods of that many members."""
    members = world.timeline.members
    members = world.timeline.scouts if members is None else members
    palette = palette_named(world.view.palette, theme_named(world.view.theme).ink)
    sample = members if rods >= members.shape[1] else members[:, even_sample(members.shape[1], rods)]
    exposure.add_rods(world.mechanism, sample, world.time, camera, palette, share)
    exposure.add_tips(world.mechanism, members, world.time, camera, palette, share)


def draw_solids(canvas: Canvas, camera: Camera, world: World, lit: int | None = None) -> None:
    """All that lies over the light: trails, bodies and marks."""
    canvas, theme, count = (
        canvas.in_units_of(camera.unit),
        theme_named(world.view.theme),
        world.simulation.count,
    )
    palette = palette_named(world.view.palette, theme.ink)
    solid = [_bodies(camera, world, scout) for scout in range(count if count <= FEW else 1)]
    tints = [shade(palette, 1 - scout / (count - 1)) if count > 1 else None for scout in range(len(solid))]
    if world.view.trails:
        for scout, (bodies, tint) in reversed(list(enumerate(zip(solid, tints, strict=True)))):
            if count > FEW:
                draw_trail(canvas, camera, world, scout, bodies[-1].end, theme.text, 1.6, 0.3)
            else:
                draw_trail(
                    canvas, camera, world, scout, bodies[-1].end, tint or palette, 3.5 if tint else 5.0
                )
    if count > FEW:
        draw_outline(canvas, theme, solid[0], lit)
    else:
        for scout in reversed(range(count)):
            draw_bodies(canvas, theme, solid[scout], tints[scout], None if scout else lit)
    draw_marks(canvas, camera, theme, world, solid[0])


def grip_at(camera: Camera, world: World, x: float, y: float) -> Grip | None:
    """What a press at this pixel takes hold of: a bob before a link, the nearest first."""
    pointer, grips = np.array([x, y]) / camera.unit, []
    for k, body in enumerate(_bodies(camera, world, 0)):
        along = body.end - body.start
        bob = body.part.shape == "rod" and body.part.centre >= NEAREST_GRIP
        knob, at = (body.centre, body.part.centre) if bob else (body.end, 1.0)
        if (gap := np.hypot(*(pointer - knob))) < body.girth + GRIP:
            grips.append((0, gap, k, at))
        fraction = float(np.clip((pointer - body.start) @ along / (along @ along + 1e-12), 0, 1))
        if (gap := np.hypot(*(pointer - body.start - fraction * along))) < GRIP + (0 if bob else body.girth):
            grips.append((1, gap, k, max(fraction, NEAREST_GRIP)))
    return Grip(*min(grips)[2:]) if grips else None


def _bodies(camera: Camera, world: World, scout: int) -> list[Body]:
    points = world.mechanism.points(world.timeline.scouts[:, scout : scout + 1], world.time)
    return bodies_of(world.mechanism, points[..., 0], camera)


@lru_cache(maxsize=2)
def _exposure(size: tuple[int, int]) -> Exposure:
    return Exposure(size)
