"""A mechanism's parts where they stand on the stage, and the shapes that every kind of mechanism uses."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import pi, sqrt
from typing import NamedTuple

import numpy as np

from app.view.canvas import Canvas
from app.view.palette import SHADES, as_colour, gilded
from app.view.stage.camera import Camera
from app.view.theme import WHITE, Colour, Theme, mix
from physics.arrays import Array
from physics.mechanisms.description import Part
from physics.mechanisms.mechanism import Mechanism

BOB = 17.0  # the radius of a bob of the usual mass


class PlacedRail(NamedTuple):
    origin: Array
    metre: Array  # the displacement for one metre along it


@dataclass(frozen=True)
class PlacedBody:
    """A part where it stands, in the stage's design units."""

    part: Part
    start: Array
    end: Array
    radius: float  # of a bob; its square is proportional to the mass
    size: float  # scales the details
    rail: PlacedRail | None  # a slider's
    usual_mass: float

    @property
    def centre(self) -> Array:
        return self.start + self.part.centre * (self.end - self.start)


def usual_mass(mechanism: Mechanism) -> float:
    """What bobs are sized against. Members that differ in a mass share it, so that theirs can be compared."""
    return max(
        sum(part.mass for part in each.parts) / len(each.parts) for each in (mechanism, *mechanism.extremes)
    )


def place_parts(mechanism: Mechanism, points: Array, camera: Camera, mean_mass: float) -> list[PlacedBody]:
    """From one member's points in metres, of shape (points, 2)."""
    parts = mechanism.parts
    placed = camera.units(points[:, 0], points[:, 1])
    size = camera.size * min(1, (3 / len(parts)) ** 0.6)
    bodies = []
    for part in parts:
        radius = size * max(3.5, BOB * sqrt(part.mass / mean_mass))
        rail = None
        if part.rail:
            origin = placed[part.rail.start]
            one_metre_on = origin + unit_along(placed[part.rail.end] - origin) * camera.scale / camera.unit
            rail = PlacedRail(origin, one_metre_on - origin)
        bodies.append(PlacedBody(part, placed[part.start], placed[part.end], radius, size, rail, mean_mass))
    return bodies


def body_colours(theme: Theme, bodies: Sequence[PlacedBody], tint: Colour | None) -> list[Colour]:
    """A tint colours every body, as for a twin. Without one, the last body has the accent colour."""
    if tint:
        return [tint for _ in bodies]
    return [theme.accent if body is bodies[-1] else theme.metal for body in bodies]


def highlighted(colours: list[Colour], lit_part: int | None) -> list[Colour]:
    return [mix(colour, WHITE, 0.4) if k == lit_part else colour for k, colour in enumerate(colours)]


def draw_bob(canvas: Canvas, theme: Theme, body: PlacedBody, colour: Colour) -> None:
    centre = body.centre
    radius = body.radius
    if not theme.ink:
        canvas.disc(centre, 1.5 * radius, _halo_colour(colour), 0.4, soft=3 * radius)
    canvas.disc(centre, radius, colour)
    canvas.disc(centre - 0.25 * radius, 0.4 * radius, WHITE, 0.55, soft=0.8 * radius)


@lru_cache(maxsize=SHADES)
def _halo_colour(colour: Colour) -> Colour:
    return as_colour(gilded(colour, 0.2))


def draw_hub(canvas: Canvas, theme: Theme, at: Array, radius: float) -> None:
    canvas.disc(at, radius, theme.background)
    canvas.disc(at, radius, theme.metal, stroke=max(1.4, 0.2 * radius))
    canvas.disc(at, 0.3 * radius, theme.metal)


def draw_spring(canvas: Canvas, start: Array, end: Array, radius: float, colour: Colour) -> None:
    along = np.linspace(0, 1, 161)
    sideways = radius * np.sin(24 * pi * np.clip(1.25 * along - 0.125, 0, 1))
    across = -perpendicular(unit_along(end - start))
    coil = start + along[:, None] * (end - start) + sideways[:, None] * across
    canvas.polyline(coil[:, 0], coil[:, 1], 0.28 * radius, colour)


def unit_along(vector: Array) -> Array:
    return vector / (float(np.hypot(*vector)) or 1.0)


def perpendicular(vector: Array) -> Array:
    """A quarter turn clockwise on screen, where y points down."""
    return np.array([-vector[1], vector[0]])
