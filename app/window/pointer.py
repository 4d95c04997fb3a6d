"""The mouse: over widgets first, and otherwise over the stage."""

from math import dist
from time import monotonic

import numpy as np
import pygame

from app.view.frame import Frame
from app.view.stage.grip import grip_at
from app.view.stage.robot_marks import CROSS, target_handle
from app.view.widgets.scroller import Scroller
from app.view.widgets.ui import Widget
from app.window.session import Session
from app.window.text_input import TextInput
from app.world.bindings import Action
from app.world.commands import Grab, Move, Pan, Release, Zoom
from app.world.motor_commands import Aim
from physics.arrays import coordinates

TOOLTIP_DELAY = 0.5  # seconds
ZOOM_A_NOTCH = 1.2

Position = tuple[float, float]


class Pointer:
    """Positions are in the canvas's pixels. Motion is acted on once a frame, and before any click."""

    def __init__(self, session: Session, text_input: TextInput) -> None:
        self._session, self._text_input, self._overlay = session, text_input, session.overlay
        self._at: Position | None = None
        self._moved, self._still_since = False, 0.0
        self._widget: Widget | None = None  # being dragged, as it was when pressed
        self._offset = 0.0, 0.0  # metres from the pointer to the held point, so that grabbing does not jump
        self._aiming = False  # whether the motors' target is being dragged
        self._anchor: Position | None = None  # the point of the stage that a pan keeps under the pointer
        self._sliding: tuple[Widget, Position] | None = None  # under a right drag, and where that has got to

    def move(self, at: Position | None) -> None:
        """None when it has left the window."""
        if at is None and self._dragging:
            return
        self._at, self._moved, self._still_since = at, True, monotonic()
        self._overlay.tooltip = None

    def press(self, button: int, frame: Frame) -> None:
        assert self._at
        session, widgets, overlay = self._session, self._under(frame), self._overlay
        self._moved = False
        if button == pygame.BUTTON_MIDDLE:
            session.perform(Action.HIDE_PANELS)
        elif button == pygame.BUTTON_RIGHT and widgets:
            self._sliding = widgets[0], self._in_units(frame)
        elif button == pygame.BUTTON_RIGHT:
            self._anchor = frame.camera.metres(*self._at)
        if button != pygame.BUTTON_LEFT:
            return
        if overlay.editor:
            if widgets and widgets[0].id == overlay.editor.field:
                overlay.editor.all_selected = False
                return
            if not self._text_input.submit(frame.ui):
                session.messages.say(f"Not changed. {overlay.editor.complaint}", alarming=True)
                overlay.editor = None
        overlay.focus = None
        if widgets:
            self._widget = widgets[0]
            session.perform(self._widget.press(overlay, *self._in_units(frame)))
        elif handle := self._handle_under(frame):
            x, y = frame.camera.metres(*self._at)
            self._aiming, self._offset = True, (handle[0] - x, handle[1] - y)
        elif grip := grip_at(frame.camera, session.world, *self._at):
            world, (x, y) = session.world, frame.camera.metres(*self._at)
            ((held_x, held_y),) = world.mechanism.point_on(
                grip.part, grip.fraction, coordinates(world.lead).T, world.time
            ).tolist()
            self._offset = held_x - x, held_y - y
            session.perform(Grab(grip.part, grip.fraction))

    def release(self, button: int, frame: Frame) -> None:
        self._follow(frame)
        if button == pygame.BUTTON_RIGHT:
            self._anchor = self._sliding = None
        elif button == pygame.BUTTON_LEFT:
            self._widget, self._aiming = None, False
            if self._session.world.held:
                self._session.perform(Release())

    def wheel(self, notches: float, frame: Frame) -> None:
        """Scrolls where there is something to scroll, turns a slider, or zooms the stage."""
        widgets = self._under(frame)
        turned = [
            each for each in widgets if isinstance(each, Scroller) or each.id == self._overlay.focus
        ] or widgets
        if turned:
            self._session.perform(turned[0].wheel(self._overlay, notches, *self._in_units(frame)))
        elif self._at:
            factor = ZOOM_A_NOTCH ** min(max(notches, -20), 20)
            self._session.perform(Zoom(factor, *frame.camera.metres(*self._at)))

    def settle(self, frame: Frame) -> None:
        """Once a frame: carry on any drag, and light up what lies under the pointer."""
        self._follow(frame)
        overlay, world, widgets = self._overlay, self._session.world, self._under(frame)
        top = self._widget or (widgets[0] if widgets and not self._dragging else None)
        overlay.hover, overlay.pointer = top.id if top else None, self._at and self._in_units(frame)
        if (
            top
            and not self._dragging
            and not overlay.tooltip
            and monotonic() - self._still_since > TOOLTIP_DELAY
        ):
            overlay.tooltip = top.id
        if world.held and world.simulation.hand:
            overlay.lit_part = world.simulation.hand.part
        else:
            free = not (top or self._aiming or self._handle_under(frame))
            grip = grip_at(frame.camera, world, *self._at) if self._at and free else None
            overlay.lit_part = grip.part if grip else None

    @property
    def _dragging(self) -> bool:
        return bool(self._widget or self._aiming or self._anchor or self._sliding or self._session.world.held)

    def _follow(self, frame: Frame) -> None:
        moved, self._moved = self._moved, False
        if not (moved and self._at):
            return
        session, (x, y) = self._session, frame.camera.metres(*self._at)
        if self._widget:
            session.perform(self._widget.drag(self._overlay, *self._in_units(frame)))
        elif self._aiming:
            # The cross stays where it can be seen, and taken hold of again.
            x, y = frame.camera.metres(
                *frame.camera.area.inset(2 * CROSS * frame.camera.unit).nearest(*self._at)
            )
            session.perform(Aim(x + self._offset[0], y + self._offset[1]))
        elif session.world.held:
            snap = bool(pygame.key.get_mods() & pygame.KMOD_SHIFT)
            session.perform(Move(x + self._offset[0], y + self._offset[1], snap))
        elif self._sliding:
            (widget, before), now = self._sliding, self._in_units(frame)
            widget.slide(self._overlay, now[0] - before[0], now[1] - before[1])
            self._sliding = widget, now
        elif self._anchor:
            centre = frame.view.centre
            session.perform(Pan(centre[0] + self._anchor[0] - x, centre[1] + self._anchor[1] - y))

    def _handle_under(self, frame: Frame) -> Position | None:
        """The motors' target, in metres, if the pointer is on it."""
        handle, camera = target_handle(self._session.world), frame.camera
        if (
            handle
            and not frame.patch
            and self._at
            and dist(np.array(camera.pixels(*handle)), self._at) < 1.8 * CROSS * camera.unit
        ):
            return handle
        return None

    def _in_units(self, frame: Frame) -> Position:
        assert self._at
        return self._at[0] / frame.ui.canvas.unit, self._at[1] / frame.ui.canvas.unit

    def _under(self, frame: Frame) -> list[Widget]:
        return frame.ui.under(*self._in_units(frame)) if self._at else []
