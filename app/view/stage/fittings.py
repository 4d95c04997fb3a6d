"""What a linkage may have beside its links: a payload at the tip, and stops at the joints that turn."""

from collections.abc import Iterator, Sequence
from math import atan2, hypot, sqrt

import numpy as np

from app.view.canvas import Canvas
from app.view.stage.bodies import BOB, PlacedBody, perpendicular, unit_along
from app.view.theme import Theme, mix
from physics.arrays import Array

PEG = 4.0


def payload_size(body: PlacedBody) -> float:
    """Half the side of its box, whose area grows with the mass. It shows round any bob."""
    own = body.size * BOB * sqrt(body.part.payload / body.usual_mass)
    return hypot(own, body.radius if body.part.shape == "rod" else 0.9 * body.radius)


def draw_payload(canvas: Canvas, theme: Theme, body: PlacedBody, filled: bool = True) -> None:
    half = payload_size(body)
    along = half * unit_along(body.end - body.start if (body.end != body.start).any() else np.array([1.0, 0]))
    across = perpendicular(along)
    corners = body.end + np.array([along + across, across - along, -along - across, along - across])
    if filled:
        canvas.polygon(corners, mix(theme.metal, theme.background, 0.55))
    edge = np.vstack([corners, corners[:1]])
    canvas.polyline(edge[:, 0], edge[:, 1], 1.8 * body.size, theme.metal)


def draw_stops(canvas: Canvas, theme: Theme, bodies: Sequence[PlacedBody], widths: Sequence[float]) -> None:
    """An arc over each joint's travel. At each end is a peg, which a link of that half width would touch."""
    for body, heading, width in zip(bodies, _headings_before(bodies), widths, strict=False):
        if not body.part.stops or heading is None:
            continue
        peg = PEG * body.size
        radius = 2 * width + 30 * body.size
        beside = np.arcsin((width + peg) / radius)
        low, high = body.part.stops
        angles = heading + np.linspace(low - beside, high + beside, 90)
        arc = body.start + radius * np.column_stack([np.cos(angles), -np.sin(angles)])
        canvas.polyline(arc[:, 0], arc[:, 1], 1.6 * body.size, theme.faint)
        for end in (arc[0], arc[-1]):
            canvas.line(body.start, end, 1.2 * body.size, theme.faint)
            canvas.disc(end, peg, theme.muted)


def _headings_before(bodies: Sequence[PlacedBody]) -> Iterator[float | None]:
    """The direction of +x, then of each body. One with no length shows none."""
    yield 0.0
    for body in bodies:
        along: Array = body.rail.metre if body.rail else body.end - body.start
        yield atan2(-along[1], along[0]) if along.any() else None
