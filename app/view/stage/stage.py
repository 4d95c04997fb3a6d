"""The whole stage, back to front."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from app.view.canvas import Canvas
from app.view.palette import palette_named, shade
from app.view.stage.bodies import PlacedBody
from app.view.stage.camera import Camera
from app.view.stage.exposure import Exposure
from app.view.stage.marks import draw_marks
from app.view.stage.solids import bodies_of, draw_bodies, draw_outline
from app.view.stage.trails import draw_trail
from app.view.theme import Colour, theme_named
from app.world.world import World
from physics.arrays import Array, even_sample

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
    count = world.simulation.count
    if count > FEW and world.view.draw == "tips":
        return 0
    return min(count, LIVE_RODS // len(world.mechanism.parts))


def live_rods(world: World) -> NDArray[np.intp]:
    return even_sample(_members(world).shape[1], rods_drawn(world))


def draw_stage(canvas: Canvas, camera: Camera, world: World, lit: int | None = None) -> None:
    """Replace the canvas's picture. The part `lit` is under the pointer."""
    theme = theme_named(world.view.theme)
    if world.simulation.count <= FEW:
        canvas.clear(theme.background)
    else:
        exposure = _exposure(canvas.size)
        expose(exposure, camera, world, live_rods(world))
        exposure.develop(canvas, camera, theme)
    draw_trails(canvas, camera, world)
    draw_solids(canvas, camera, world, solids_of(camera, world), lit)
    draw_lead_marks(canvas, camera, world)


def expose(
    exposure: Exposure, camera: Camera, world: World, rods: slice | NDArray[np.intp], share: float = 1.0
) -> None:
    """Add this instant's `share` of a frame's light, with the rods of the members picked."""
    members, view = _members(world), world.view
    shot, brightness = (world.time, camera, _palette(world)), share * view.exposure
    if view.draw != "tips":
        exposure.add_rods(world.mechanism, members[:, rods], *shot, brightness)
    if view.draw != "rods":
        exposure.add_tips(world.mechanism, members, *shot, brightness, view.bloom)


def solids_of(camera: Camera, world: World) -> list[list[PlacedBody]]:
    """The bodies of each member that is drawn solid, the lead first."""
    return [_bodies(camera, world, member) for member in range(len(_tints(world)))]


def draw_trails(canvas: Canvas, camera: Camera, world: World) -> None:
    if not world.view.trails:
        return
    canvas, theme = canvas.in_units_of(camera.unit), theme_named(world.view.theme)
    for member, tint in reversed(list(enumerate(_tints(world)))):
        tip = _bodies(camera, world, member)[-1].end
        if world.simulation.count > FEW:
            draw_trail(canvas, camera, world, member, tip, theme.text, 1.6, 0.3)
        else:
            draw_trail(canvas, camera, world, member, tip, tint or _palette(world), 3.5 if tint else 5.0)


def draw_solids(
    canvas: Canvas, camera: Camera, world: World, solids: list[list[PlacedBody]], lit: int | None = None
) -> None:
    canvas, theme = canvas.in_units_of(camera.unit), theme_named(world.view.theme)
    if world.simulation.count > FEW:
        draw_outline(canvas, theme, solids[0], lit)
        return
    for member, (bodies, tint) in reversed(list(enumerate(zip(solids, _tints(world), strict=False)))):
        draw_bodies(canvas, theme, bodies, tint, None if member else lit)


def draw_lead_marks(canvas: Canvas, camera: Camera, world: World) -> None:
    theme = theme_named(world.view.theme)
    draw_marks(canvas.in_units_of(camera.unit), camera, theme, world, _bodies(camera, world, 0))


def grip_at(camera: Camera, world: World, x: float, y: float) -> Grip | None:
    """What a press at this pixel takes hold of: a bob before a link, the nearest first."""
    if world.view.draw == "map":
        return None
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


def _members(world: World) -> Array:
    members = world.timeline.ensemble_rows
    return world.timeline.sample_rows if members is None else members


def _palette(world: World) -> NDArray[np.float32]:
    return palette_named(world.view.palette, theme_named(world.view.theme).ink)


def _tints(world: World) -> list[Colour | None]:
    """One for each member that is drawn solid. A lone one keeps the theme's colours."""
    count = world.simulation.count
    if not 1 < count <= FEW:
        return [None]
    return [shade(_palette(world), 1 - member / (count - 1)) for member in range(count)]


def _bodies(camera: Camera, world: World, member: int) -> list[PlacedBody]:
    points = world.mechanism.points(world.timeline.sample_rows[:, member : member + 1], world.time)
    return bodies_of(world.mechanism, points[..., 0], camera)


@lru_cache(maxsize=2)
def _exposure(size: tuple[int, int]) -> Exposure:
    return Exposure(size)
