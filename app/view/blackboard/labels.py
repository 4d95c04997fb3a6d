"""Symbols on the blackboard's diagram, each put where it is clearest of all the rest."""

from collections.abc import Mapping, Sequence
from math import tau

import numpy as np

from app.view.canvas import Canvas
from app.view.equations.drawing import draw_piece
from app.view.equations.page import EM, Piece
from app.view.rect import Rect
from app.view.stage.bodies import PlacedBody, perpendicular, unit_along
from app.view.stage.custom_bodies import CustomBody
from app.view.theme import Colour
from physics.arrays import Array

SIZE = 34.0
CLEARANCE = 24.0  # from a label's centre
_TURNS = np.arange(16) * tau / 16
AROUND = np.column_stack([np.cos(_TURNS), -np.sin(_TURNS)])


def half_width(body: PlacedBody) -> float:
    """Roughly. A rod has none."""
    return 0.0 if body.part.shape == "rod" else 1.2 * body.radius


class Labels:
    def __init__(
        self, canvas: Canvas, rect: Rect, symbols: Mapping[str, Piece], bodies: Sequence[PlacedBody]
    ) -> None:
        self._canvas = canvas
        self._rect = rect
        self._symbols = symbols
        self._taken = np.empty((0, 2))  # points that are drawn on
        for body in bodies:
            across = half_width(body) * perpendicular(unit_along(body.end - body.start))
            for side in (across, -across):
                self.avoid(body.start + side, body.end + side)
            if isinstance(body, CustomBody) and body.block is not None:
                along, across = body.block
                for side in (across, -across):
                    self.avoid(body.end - along + side, body.end + along + side)
            else:
                self._take(body.centre + body.radius * AROUND)

    def avoid(self, start: Array, end: Array) -> None:
        """One line, or a row for each of several."""
        self._take(np.linspace(start, end, 16).reshape(-1, 2))

    def add(self, name: str, near: Sequence[Array], colour: Colour, distance: float) -> None:
        """At that distance from one of these points. Nothing is drawn for a name that has no symbol."""
        places = np.concatenate([point + (distance + CLEARANCE) * AROUND for point in near])
        self.put(name, self._clearest(places), colour)

    def put(self, name: str, centre: Array, colour: Colour) -> None:
        if piece := self._symbols.get(name):
            scale = SIZE / EM
            x, y = centre - scale * np.array([piece.width, piece.height]) / 2
            draw_piece(self._canvas, piece, x, y, scale, colour)
            self._take(centre + CLEARANCE / 2 * AROUND)

    def emptiest_corner(self) -> Array:
        """Of the part of the rectangle that is drawn on."""
        (left, top), (right, bottom) = self._taken.min(axis=0), self._taken.max(axis=0)
        spread = max(0.0, 75 - (right - left) / 2)
        sides = left - spread, right + spread
        room = self._rect.inset(CLEARANCE, 2 * CLEARANCE)
        return self._clearest(np.array([room.nearest(x, y) for x in sides for y in (top + 30, bottom - 30)]))

    def _clearest(self, places: Array) -> Array:
        gaps = np.linalg.norm(places[:, None] - self._taken, axis=-1)
        crowding = (1 / (gaps + 1) ** 4).sum(axis=1)
        outside = [not self._rect.inset(CLEARANCE / 2).contains(*place) for place in places]
        clearest: Array = places[np.argmin(crowding + outside)]
        return clearest

    def _take(self, points: Array) -> None:
        self._taken = np.concatenate([self._taken, points])
