"""What a held mouse button can be doing. Each turns the pointer's place, in pixels, into an intent."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import pygame

from app.view.frame import Frame
from app.view.stage.robot_marks import CROSS
from app.view.widgets.ui import Widget
from app.world.bindings import Intent
from app.world.commands import Move, Pan
from app.world.motor_commands import Aim

Pixel = tuple[float, float]
Metres = tuple[float, float]


def in_design_units(frame: Frame, at: Pixel) -> tuple[float, float]:
    return at[0] / frame.ui.canvas.unit, at[1] / frame.ui.canvas.unit


def offset_to(point: Metres, frame: Frame, at: Pixel) -> Metres:
    """From the pointer to a point that it takes hold of, so that the point does not jump."""
    x, y = frame.camera.metres(*at)
    return point[0] - x, point[1] - y


class Drag(ABC):
    @abstractmethod
    def to(self, frame: Frame, at: Pixel) -> Intent: ...


@dataclass
class BodyDrag(Drag):
    offset: Metres

    def to(self, frame: Frame, at: Pixel) -> Intent:
        x, y = frame.camera.metres(*at)
        snap = bool(pygame.key.get_mods() & pygame.KMOD_SHIFT)
        return Move(x + self.offset[0], y + self.offset[1], snap)


@dataclass
class TargetDrag(Drag):
    """Of the motors' target. Its cross stays where it can be seen, and taken hold of again."""

    offset: Metres

    def to(self, frame: Frame, at: Pixel) -> Intent:
        camera = frame.camera
        x, y = camera.metres(*camera.area.inset(2 * CROSS * camera.unit).nearest(*at))
        return Aim(x + self.offset[0], y + self.offset[1])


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
        across, up = offset_to(self.anchor, frame, at)
        return Pan(frame.view.centre[0] + across, frame.view.centre[1] + up)
