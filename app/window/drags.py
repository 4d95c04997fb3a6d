"""What a held mouse button can be doing. Each turns the pointer's place, in pixels, into an intent."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from math import hypot

import pygame

from app.view.frame import Frame
from app.view.stage.camera import Camera
from app.view.stage.grid import grid_of
from app.view.stage.grip import Grip
from app.view.stage.robot_marks import CROSS
from app.view.stage.run_cells import run_camera, run_grid
from app.view.widgets.ui import Widget
from app.world.commands import Aim, Move, Pan, Set
from app.world.intents import Intent

Pixel = tuple[float, float]
Metres = tuple[float, float]

FURTHEST_PULL = 1.2  # reaches from a cell's pivot


def in_design_units(frame: Frame, at: Pixel) -> tuple[float, float]:
    return at[0] / frame.ui.canvas.unit, at[1] / frame.ui.canvas.unit


def offset_to(point: Metres, camera: Camera, at: Pixel) -> Metres:
    """From the pointer to a point that it takes hold of, so that the point does not jump."""
    x, y = camera.metres(*at)
    return point[0] - x, point[1] - y


class Drag(ABC):
    @abstractmethod
    def to(self, frame: Frame, at: Pixel) -> Intent: ...


@dataclass
class BodyDrag(Drag):
    offset: Metres

    def to(self, frame: Frame, at: Pixel) -> Intent:
        snap = bool(pygame.key.get_mods() & pygame.KMOD_SHIFT)
        return Move(*self._target(frame, at), snap)

    def _target(self, frame: Frame, at: Pixel) -> Metres:
        x, y = frame.camera.metres(*at)
        return x + self.offset[0], y + self.offset[1]


@dataclass
class CellDrag(BodyDrag):
    """In a cell of a grid. The offset leads from its pivot to the origin."""

    shrink: float

    def _target(self, frame: Frame, at: Pixel) -> Metres:
        x, y = super()._target(frame, at)
        # A small cell is easily left far behind, which would make the pull violent.
        divisor = max(self.shrink, hypot(x, y) / (FURTHEST_PULL * frame.ui.world.mechanism.reach))
        return x / divisor, y / divisor


def body_drag(frame: Frame, grip: Grip, at: Pixel) -> BodyDrag:
    world = frame.ui.world
    if grid := grid_of(frame.camera, world) or run_grid(frame.camera, world):
        x, y = grid.pivots[:, grid.nearest(frame.camera.metres(*at))].tolist()
        return CellDrag((-x, -y), grid.shrink)
    held = world.mechanism.held_point(grip.part, grip.fraction, world.lead, world.time)
    return BodyDrag(offset_to(held, frame.camera, at))


@dataclass
class TargetDrag(Drag):
    """Of the motors' target. Its cross stays where it can be seen, and taken hold of again."""

    offset: Metres

    def to(self, frame: Frame, at: Pixel) -> Intent:
        return Aim(*self._place(frame, at))

    def _place(self, frame: Frame, at: Pixel) -> Metres:
        camera = run_camera(frame.camera, frame.ui.world)
        x, y = camera.metres(*camera.area.inset(2 * CROSS * camera.unit).nearest(*at))
        return x + self.offset[0], y + self.offset[1]


@dataclass
class WaypointDrag(TargetDrag):
    """Of all the waypoints in one place, so that a closed figure stays closed."""

    numbers: list[int]

    def to(self, frame: Frame, at: Pixel) -> Intent:
        place = [round(each, 6) for each in self._place(frame, at)]
        points = frame.ui.world.scene.control.points
        return Set(
            "control.points", [place if k in self.numbers else list(each) for k, each in enumerate(points)]
        )


@dataclass
class WidgetDrag(Drag):
    widget: Widget  # as it was when pressed

    def to(self, frame: Frame, at: Pixel) -> Intent:
        return self.widget.drag(frame.ui.state, *in_design_units(frame, at))


@dataclass
class WidgetPan(Drag):
    widget: Widget
    last: Pixel

    def to(self, frame: Frame, at: Pixel) -> Intent:
        moved = at[0] - self.last[0], at[1] - self.last[1]
        self.widget.pan(frame.ui.state, *in_design_units(frame, moved))
        self.last = at
        return None


@dataclass
class StagePan(Drag):
    anchor: Metres  # the point that stays under the pointer

    def to(self, frame: Frame, at: Pixel) -> Intent:
        across, up = offset_to(self.anchor, frame.camera, at)
        return Pan(frame.view.centre[0] + across, frame.view.centre[1] + up)
