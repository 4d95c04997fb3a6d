"""The compared runs on the stage: their bodies, their trails, and every run's label."""

from typing import NamedTuple

from app.run.compared.run import ComparedRun
from app.view.canvas import Canvas
from app.view.numbers import fixed
from app.view.rect import Rect
from app.view.stage.camera import Camera
from app.view.stage.labels import LEAST_PIXELS
from app.view.stage.run_cells import run_camera, run_cells
from app.view.stage.solids import Solid, bodies_of, shared_mass
from app.view.stage.trails import draw_trail_of
from app.view.theme import Colour, Theme, theme_of
from app.world.world import World
from swinglab_language import tr

LABEL_SIZE = 17.0  # in design units
NOTE_SHARE = 0.8  # of that
LINE_SPACING = 1.35
EDGE = 8.0
KEY_HEIGHT = 0.2  # at most, as a share of the stage's shorter side
NOTICEABLE_LAG = 0.1  # seconds


class RunLabel(NamedTuple):
    text: str
    colour: Colour
    note: str = ""  # why it is not at the present
    hollow: bool = False  # whether its mark is a ring


def place_compared(camera: Camera, world: World) -> list[Solid]:
    theme = theme_of(world.view)
    mass = shared_mass(world)
    return [
        Solid(
            bodies_of(pose.mechanism, pose.points, run_camera(camera, world, k), mass=mass), theme.of_run(k)
        )
        for k, run in enumerate(world.compared.runs, 1)
        if (pose := run.pose)
    ]


def draw_compared_trails(canvas: Canvas, camera: Camera, world: World) -> None:
    if not world.view.trails:
        return
    theme = theme_of(world.view)
    for k, run in reversed(list(enumerate(world.compared.runs, 1))):
        if run.timeline and run.pose:
            draw_trail_of(canvas, run_camera(camera, world, k), run.timeline, world.view, theme.of_run(k))


def draw_run_labels(canvas: Canvas, camera: Camera, world: World) -> None:
    """Above each cell of a grid, or else as a key in the corner."""
    if not world.compared.runs:
        return
    theme = theme_of(world.view)
    labels = _labels(world, theme)
    size = max(LABEL_SIZE * camera.text_size, LEAST_PIXELS / canvas.unit)
    if cells := run_cells(camera, world):
        for cell, label in zip(cells, labels, strict=True):
            line, _ = cell.scaled(1 / canvas.unit).cut_top(size)
            _draw_heading(canvas, theme, line, label)
    else:
        room = camera.area.scaled(1 / canvas.unit).inset(EDGE)
        fitting = KEY_HEIGHT * min(room.width, room.height) / (LINE_SPACING * len(labels))
        draw_key(canvas, theme, room, labels, max(min(size, fitting), LEAST_PIXELS / canvas.unit))


def _labels(world: World, theme: Theme) -> list[RunLabel]:
    compared = world.compared
    others = [
        RunLabel(run.label, theme.of_run(k), _note(run, world.time)) for k, run in enumerate(compared.runs, 1)
    ]
    return [RunLabel(compared.own_label, theme.of_run(0)), *others]


def _note(run: ComparedRun, now: float) -> str:
    if run.fault:
        return tr("stopped")
    if not run.pose:
        return tr("preparing…")
    if abs(now - run.pose.t) > NOTICEABLE_LAG:
        return tr("still at {t} s", t=fixed(run.pose.t, 2))
    return ""


def draw_key(canvas: Canvas, theme: Theme, room: Rect, labels: list[RunLabel], size: float) -> None:
    for k, label in enumerate(labels):
        y = room.y + size * (0.5 + LINE_SPACING * k)
        canvas.disc(
            (room.x + 0.3 * size, y), 0.3 * size, label.colour, stroke=0.12 * size if label.hollow else 0
        )
        x = room.x + size
        x += canvas.text(label.text, x, y, label.colour, size, bold=True, fit=room.right - x) + 0.5 * size
        canvas.text(label.note, x, y, theme.warning, NOTE_SHARE * size, fit=room.right - x)


def _draw_heading(canvas: Canvas, theme: Theme, line: Rect, label: RunLabel) -> None:
    """It is wrapped to the cell's width, with any note beneath."""
    x, y = line.centre
    size = line.height
    for text in canvas.wrap(label.text, line.width, size, bold=True):
        canvas.text(text, x, y, label.colour, size, "centre", bold=True, fit=line.width)
        y += LINE_SPACING * size
    canvas.text(label.note, x, y, theme.warning, NOTE_SHARE * size, "centre", fit=line.width)
