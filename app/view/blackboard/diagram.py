"""The mechanism as a textbook draws it: in a pose that shows every coordinate, with its symbols."""

from collections.abc import Iterator
from functools import lru_cache
from math import pi
from typing import NamedTuple

import numpy as np

from app.view.blackboard.board import Board
from app.view.blackboard.labels import Labels, half_width
from app.view.canvas import Canvas
from app.view.rect import Rect
from app.view.stage.angles import Angle, angles_of
from app.view.stage.bodies import PlacedBody, perpendicular, unit_along
from app.view.stage.fittings import payload_size
from app.view.stage.small_picture import SmallPicture, can_draw
from app.view.theme import Theme, theme_of
from app.world.world import World
from physics.arrays import Array
from physics.custom.system import Custom
from physics.mechanisms.mechanism import Mechanism

MARGIN = 52.0  # for the labels
ARC_RADIUS = 62.0
ARROW = 62.0
SLIM = 0.55  # the width of solid links, as a share of that on the stage
MOST_LABELLED = 4  # parts. Of more, only the first ones are
DOWN = np.array([0.0, 1.0])


class PartNames(NamedTuple):
    """Of the parameters or coordinates that give its mass and its length, if any do."""

    mass: str
    length: str


def draw_diagram(canvas: Canvas, rect: Rect, world: World, board: Board) -> None:
    theme = theme_of(world.view)
    mechanism = world.mechanism
    t = world.simulation.scene.t
    q = _pose(mechanism, board.from_vertical, t)
    if not can_draw(mechanism, q, t) or min(rect.width, rect.height) < 3 * MARGIN:
        return
    size = 1.0 if all(part.shape == "rod" for part in mechanism.parts) else SLIM
    picture = SmallPicture(canvas, rect.inset(MARGIN), mechanism, q, t, size)
    with canvas.clipped(rect):
        picture.draw(theme)
    (bodies,) = picture.bodies
    labels = Labels(canvas, rect, board.symbols, bodies)
    labels.avoid(picture.lines[:, 0], picture.lines[:, 1])
    names = _part_names(mechanism)[: MOST_LABELLED if len(bodies) <= MOST_LABELLED else 1]
    for angle in angles_of(mechanism, q, t, bodies):
        if angle.coordinate < len(names) or isinstance(mechanism, Custom):
            turn = q[: angle.coordinate + 1].sum() + pi / 2 if board.from_vertical else q[angle.coordinate]
            angle = angle._replace(zero=-pi / 2) if board.from_vertical else angle
            _draw_angle(canvas, theme, labels, mechanism, angle, turn)
    lengths = [each.length for each in names]
    for k, body, direction in _slides(mechanism, q, t, bodies):
        if mechanism.coordinates[k].name not in lengths:
            _draw_slide(canvas, theme, labels, mechanism, k, body, direction)
    for body, (mass, length) in zip(bodies, names, strict=False):
        labels.add(mass, [body.centre], theme.text, min(body.radius, 30) + 2 * half_width(body))
        along = [body.start + share * (body.end - body.start) for share in (0.55, 0.68, 0.4)]
        labels.add(length, along, theme.text, 4 + half_width(body))
    if bodies[-1].part.payload:
        labels.add("payload", [bodies[-1].end], theme.text, payload_size(bodies[-1]) + 10)
    if "g" in board.symbols:
        top = labels.emptiest_corner() - DOWN * ARROW / 2
        canvas.arrow(top, top + ARROW * DOWN, 2.4, theme.muted)
        labels.avoid(top, top + ARROW * DOWN)
        labels.add("g", [top + ARROW * DOWN / 2], theme.muted, 4)


def _pose(mechanism: Mechanism, from_vertical: bool, t: float) -> Array:
    q = mechanism.hanging
    for k, coordinate in enumerate(mechanism.coordinates):
        if not coordinate.is_angle:
            q[k] = q[k] or 0.2 * mechanism.reach
        elif from_vertical:
            q[k] = 0.55 - pi / 2 if k == 0 else 0.7 / mechanism.size
        elif coordinate.zero:
            q[k] = 0.55 + 0.4 * k
        else:
            q[k] = min(0.7, 2.4 / mechanism.size)
    return q if can_draw(mechanism, q, t) else mechanism.hanging


@lru_cache(maxsize=8)
def _part_names(mechanism: Mechanism) -> list[PartNames]:
    if not isinstance(mechanism, Custom):
        numbered = enumerate(mechanism.parts, 1)
        return [PartNames(f"m{k}", "" if part.rail else f"l{k}") for k, part in numbered]
    # With a different number for every name, a length can be told by its value.
    names = [*mechanism.values, *(each.name for each in mechanism.coordinates)]
    numbers = np.random.default_rng(0).uniform(0.5, 1, len(names))
    values, q = np.split(numbers, [len(mechanism.values)])
    points = mechanism.system_equations.points(values, q).reshape(-1, 2)
    found = []
    for body, part in zip(mechanism.definition.bodies, mechanism.parts, strict=False):
        same = np.flatnonzero(np.abs(numbers - np.hypot(*points[part.end] - points[part.start])) < 1e-9)
        found.append(PartNames(str(body.mass).strip(), names[same[0]] if len(same) else ""))
    return found


def _slides(
    mechanism: Mechanism, q: Array, t: float, bodies: list[PlacedBody]
) -> Iterator[tuple[int, PlacedBody, Array]]:
    """Each coordinate that is a length, with the first body that it moves, and the way that body goes."""
    jacobians = mechanism.point_jacobians(q[None], t)[:, 0]
    for k, coordinate in enumerate(mechanism.coordinates):
        moves = [(body, jacobians[body.part.end, :, k] * (1, -1)) for body in bodies]
        moved = [(body, move) for body, move in moves if np.hypot(*move) > 1e-6]
        if moved and not coordinate.is_angle:
            yield k, moved[0][0], unit_along(moved[0][1])


def _draw_slide(
    canvas: Canvas, theme: Theme, labels: Labels, mechanism: Mechanism, k: int, body: PlacedBody, way: Array
) -> None:
    """An arrow beside the body. On a rail, it spans the distance that the coordinate measures."""
    if body.rail:
        side = -(half_width(body) + 24) * perpendicular(way)
        tail, head = body.rail.origin + side, body.centre + side
    else:
        tail = body.centre + (min(body.radius, 24) + 14) * perpendicular(way)
        head = tail + ARROW * way
    canvas.arrow(tail, head, 2.4, theme.nth(k))
    labels.avoid(tail, head)
    labels.add(mechanism.coordinates[k].name, [(tail + 3 * head) / 4, head], theme.nth(k), 4)


def _draw_angle(
    canvas: Canvas, theme: Theme, labels: Labels, mechanism: Mechanism, angle: Angle, turn: float
) -> None:
    """From the dashed direction that it is measured from."""
    k, vertex, zero, sense = angle
    end = vertex + 1.7 * ARC_RADIUS * _direction(zero)
    dashes = np.linspace(vertex, end, 24)
    dashes[3::4] = np.nan
    canvas.polyline(dashes[:, 0], dashes[:, 1], 1.8, theme.muted)
    arc = vertex + ARC_RADIUS * _direction(zero + np.linspace(0, sense * turn, 30))
    canvas.polyline(arc[:, 0], arc[:, 1], 2.6, theme.nth(k))
    labels.avoid(vertex, end)
    middle = _direction(zero + sense * turn / 2)
    labels.put(mechanism.coordinates[k].name, vertex + (ARC_RADIUS + 32) * middle, theme.nth(k))


def _direction(angle: float | Array) -> Array:
    """On screen, where y points down."""
    return np.stack([np.cos(angle), -np.sin(angle)], axis=-1)
