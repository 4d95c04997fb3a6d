"""The layer of solid bodies, which are drawn as a linkage or as a custom system."""

from app.view.canvas import Canvas
from app.view.stage.bodies import PlacedBody, place_parts
from app.view.stage.camera import Camera
from app.view.stage.custom_bodies import CustomBody, draw_custom, draw_custom_outline, place_custom
from app.view.stage.linkage import draw_linkage, draw_linkage_outline
from app.view.stage.members import solid_tints
from app.view.theme import Colour, Theme, theme_of
from app.world.world import World
from physics.arrays import Array
from physics.custom.system import Custom
from physics.mechanisms.mechanism import Mechanism


def bodies_of(mechanism: Mechanism, points: Array, camera: Camera) -> list[PlacedBody]:
    """From one member's points in metres, of shape (points, 2)."""
    if isinstance(mechanism, Custom):
        return place_custom(mechanism, points, camera)
    return place_parts(mechanism, points, camera)


def member_bodies(camera: Camera, world: World, member: int) -> list[PlacedBody]:
    """Of one member of the sample, as it stands now."""
    points = world.mechanism.points(world.timeline.sample_rows[:, member : member + 1], world.time)
    return bodies_of(world.mechanism, points[..., 0], camera)


def place_solids(camera: Camera, world: World) -> list[list[PlacedBody]]:
    """The bodies of each member that is drawn solid, the lead first."""
    return [member_bodies(camera, world, member) for member in range(len(solid_tints(world)))]


def draw_solids(
    canvas: Canvas, world: World, solids: list[list[PlacedBody]], lit_part: int | None, solidity: float
) -> None:
    """The lead is in front. Among many copies it fades to an outline, so that it hides none of them."""
    theme = theme_of(world.view)
    if solidity < 1 and (world.view.lead or lit_part is not None):
        _draw_outline(canvas.faded(1 - solidity), theme, solids[0], lit_part)
    if solidity > 0:
        members = list(enumerate(zip(solids, solid_tints(world), strict=False)))
        for member, (bodies, tint) in reversed(members):
            _draw_member(canvas.faded(solidity), theme, bodies, tint, lit_part if member == 0 else None)


def _draw_member(
    canvas: Canvas, theme: Theme, bodies: list[PlacedBody], tint: Colour | None, lit_part: int | None
) -> None:
    if custom := _custom_bodies(bodies):
        draw_custom(canvas, theme, custom, tint, lit_part)
    else:
        draw_linkage(canvas, theme, bodies, tint, lit_part)


def _draw_outline(canvas: Canvas, theme: Theme, bodies: list[PlacedBody], lit_part: int | None) -> None:
    if custom := _custom_bodies(bodies):
        draw_custom_outline(canvas, theme, custom, lit_part)
    else:
        draw_linkage_outline(canvas, theme, bodies, lit_part)


def _custom_bodies(bodies: list[PlacedBody]) -> list[CustomBody]:
    return [body for body in bodies if isinstance(body, CustomBody)]
