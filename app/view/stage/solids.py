"""The layer of solid bodies, which are drawn as a linkage or as a custom system."""

from collections.abc import Sequence
from typing import NamedTuple

from app.view.canvas import Canvas
from app.view.palette import as_colour
from app.view.stage.bodies import PlacedBody, place_parts, usual_mass
from app.view.stage.camera import Camera
from app.view.stage.colouring import member_shades
from app.view.stage.custom_bodies import CustomBody, draw_custom, draw_custom_outline, place_custom
from app.view.stage.grid import Grid, grid_of
from app.view.stage.linkage import draw_linkage, draw_linkage_outline
from app.view.stage.members import FEW, cell_rows, drawn_as_light, few_tints, member_palette, solid_tints
from app.view.theme import Colour, Theme, theme_of
from app.world.world import World
from physics.arrays import Array, variants
from physics.custom.system import Custom
from physics.mechanisms.mechanism import Mechanism


class Solid(NamedTuple):
    bodies: list[PlacedBody]
    tint: Colour | None


def shared_mass(world: World) -> float:
    """What the bobs of all the runs are sized against, so that equal masses look equal."""
    compared = [run.pose.mechanism for run in world.compared.runs if run.pose]
    return max(map(usual_mass, [world.mechanism, *compared]))


def bodies_of(
    mechanism: Mechanism, points: Array, camera: Camera, variant: int = 0, mass: float | None = None
) -> list[PlacedBody]:
    """From one member's points in metres, of shape (points, 2). Bobs are sized against `mass`."""
    mass = mass or usual_mass(mechanism)
    own = mechanism.variant(variant) if variant else mechanism
    if isinstance(own, Custom):
        return place_custom(own, points, camera, mass)
    return place_parts(own, points, camera, mass)


def bodies_of_each(world: World, rows: Array, cameras: Sequence[Camera]) -> list[list[PlacedBody]]:
    """Of these members as they stand now, each through its own camera."""
    points = world.mechanism.points(rows, world.time)
    numbers = variants(rows)
    mass = shared_mass(world)
    return [
        bodies_of(world.mechanism, points[..., k], camera, 0 if numbers is None else int(numbers[k]), mass)
        for k, camera in enumerate(cameras)
    ]


def member_bodies(camera: Camera, world: World, member: int) -> list[PlacedBody]:
    """Of one member of the sample, as it stands now."""
    return bodies_of_each(world, world.timeline.sample_rows[:, member : member + 1], [camera])[0]


def place_solids(camera: Camera, world: World) -> list[Solid]:
    """Each member that is drawn solid, the lead first."""
    if grid := grid_of(camera, world):
        return [] if drawn_as_light(world) else _place_cells(camera, world, grid)
    return [
        Solid(member_bodies(camera, world, member), tint) for member, tint in enumerate(solid_tints(world))
    ]


def draw_solids(
    canvas: Canvas, world: World, solids: list[Solid], lit_part: int | None, solidity: float
) -> None:
    """The lead is in front. Among many copies it fades to an outline, so that it hides none of them."""
    theme = theme_of(world.view)
    if solids and solidity < 1 and (world.view.lead or lit_part is not None):
        draw_outline(canvas.faded(1 - solidity), theme, solids[0].bodies, lit_part)
    if solidity > 0:
        canvas = canvas.faded(solidity)
        for member, (bodies, tint) in reversed(list(enumerate(solids))):
            draw_member(canvas, theme, bodies, tint, lit_part if member == 0 else None)


def _place_cells(camera: Camera, world: World, grid: Grid) -> list[Solid]:
    rows, members, cells = cell_rows(world)
    if len(cells) <= FEW:
        tints = few_tints(world, len(cells))
    else:
        tints = list(map(as_colour, member_palette(world)[member_shades(world, rows, members), :3]))
    cameras = [grid.camera_of(camera, cell) for cell in cells]
    return list(map(Solid, bodies_of_each(world, rows, cameras), tints))


def draw_member(
    canvas: Canvas, theme: Theme, bodies: list[PlacedBody], tint: Colour | None, lit_part: int | None
) -> None:
    if custom := _custom_bodies(bodies):
        draw_custom(canvas, theme, custom, tint, lit_part)
    else:
        draw_linkage(canvas, theme, bodies, tint, lit_part)


def draw_outline(canvas: Canvas, theme: Theme, bodies: list[PlacedBody], lit_part: int | None) -> None:
    if custom := _custom_bodies(bodies):
        draw_custom_outline(canvas, theme, custom, lit_part)
    else:
        draw_linkage_outline(canvas, theme, bodies, lit_part)


def _custom_bodies(bodies: list[PlacedBody]) -> list[CustomBody]:
    return [body for body in bodies if isinstance(body, CustomBody)]
