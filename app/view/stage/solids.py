"""Which drawing a mechanism gets: that of a linkage, or that of a custom system."""

from app.view.canvas import Canvas
from app.view.stage import bodies as linkage
from app.view.stage.bodies import PlacedBody
from app.view.stage.camera import Camera
from app.view.stage.rigging import CustomBody, draw_rigged, draw_rigged_outline, rigged_bodies
from app.view.theme import Colour, Theme
from physics.arrays import Array
from physics.custom.system import Custom
from physics.mechanisms.mechanism import Mechanism


def bodies_of(mechanism: Mechanism, points: Array, camera: Camera) -> list[PlacedBody]:
    if isinstance(mechanism, Custom):
        return rigged_bodies(mechanism, points, camera)
    return linkage.bodies_of(mechanism, points, camera)


def draw_bodies(
    canvas: Canvas, theme: Theme, bodies: list[PlacedBody], tint: Colour | None = None, lit: int | None = None
) -> None:
    (draw_rigged if isinstance(bodies[0], CustomBody) else linkage.draw_bodies)(
        canvas, theme, bodies, tint, lit
    )


def draw_outline(canvas: Canvas, theme: Theme, bodies: list[PlacedBody], lit: int | None = None) -> None:
    (draw_rigged_outline if isinstance(bodies[0], CustomBody) else linkage.draw_outline)(
        canvas, theme, bodies, lit
    )
