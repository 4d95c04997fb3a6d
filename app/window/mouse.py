"""The mouse: over widgets first, and otherwise over the stage."""

from time import monotonic

import numpy as np
import pygame

from app.view.frame import Frame
from app.view.stage.grid import in_grid
from app.view.stage.grip import grip_at
from app.view.stage.robot_marks import CROSS, target_handle, waypoint_handles
from app.view.stage.run_cells import camera_under, run_camera
from app.view.widgets.scroller import Scroller
from app.view.widgets.ui import Widget
from app.window.drags import (
    BodyDrag,
    Drag,
    Pixel,
    StagePan,
    TargetDrag,
    WaypointDrag,
    WidgetDrag,
    WidgetPan,
    body_drag,
    in_design_units,
    offset_to,
)
from app.window.session import Session
from app.window.text_input import TextInput
from app.world.commands import Grab, Release, Zoom
from app.world.intents import Action
from swinglab_language import tr

TOOLTIP_DELAY = 0.5  # seconds
ZOOM_PER_NOTCH = 1.2


class Mouse:
    """Its motion is acted on once a frame, and before any click."""

    def __init__(self, session: Session, text_input: TextInput) -> None:
        self.at: Pixel | None = None  # None when it has left the window
        self._session = session
        self._text_input = text_input
        self._state = session.ui_state
        self._moved = False
        self._still_since = 0.0
        self._drags: dict[int, Drag] = {}  # by button

    def move(self, at: Pixel | None) -> None:
        if at is None and self._drags:
            return
        self.at = at
        self._moved = True
        self._still_since = monotonic()
        self._state.tooltip = None

    def press(self, button: int, at: Pixel, frame: Frame) -> None:
        self.move(at)
        self._moved = False
        widgets = self._widgets_under(frame)
        if button == pygame.BUTTON_MIDDLE:
            self._session.perform(Action.HIDE_PANELS)
        elif button == pygame.BUTTON_RIGHT:
            self._drags[button] = WidgetPan(widgets[0], at) if widgets else StagePan(frame.camera.metres(*at))
        elif button == pygame.BUTTON_LEFT:
            self._click(at, frame, widgets[0] if widgets else None)

    def release(self, button: int, frame: Frame) -> None:
        self._follow(frame)
        if isinstance(self._drags.pop(button, None), BodyDrag):
            self._session.perform(Release())

    def wheel(self, notches: float, frame: Frame) -> None:
        """Scrolls where there is something to scroll, turns a slider, or zooms the stage."""
        if not self.at:
            return
        widgets = self._widgets_under(frame)
        preferred = [each for each in widgets if isinstance(each, Scroller) or each.id == self._state.focus]
        if widgets:
            widget = preferred[0] if preferred else widgets[0]
            self._session.perform(widget.wheel(self._state, notches, *in_design_units(frame, self.at)))
        else:
            factor = ZOOM_PER_NOTCH ** min(max(notches, -20), 20)
            camera = camera_under(frame.camera, self._session.world, *self.at)
            self._session.perform(Zoom(factor, *camera.metres(*self.at)))

    def update(self, frame: Frame) -> None:
        """Once a frame: carry on any drag, and light up what lies under the pointer."""
        # Each pull starts a slow tick again, so one that is under way may finish first.
        if not (self._session.within_tick and isinstance(self._drags.get(pygame.BUTTON_LEFT), BodyDrag)):
            self._follow(frame)
        state = self._state
        hovered = self._hovered(frame)
        state.hover = hovered.id if hovered else None
        state.pointer = in_design_units(frame, self.at) if self.at else None
        state.lit_part = None if hovered else self._part_under(frame)
        resting = monotonic() - self._still_since > TOOLTIP_DELAY
        if hovered and resting and not (self._drags or state.tooltip):
            state.tooltip = hovered.id

    def _click(self, at: Pixel, frame: Frame, widget: Widget | None) -> None:
        session = self._session
        state = self._state
        if editor := state.editor:
            if widget and widget.id == editor.field:
                editor.all_selected = False
                return
            if not self._text_input.submit(editor, frame.ui):
                session.messages.say(tr("Not changed. {reason}", reason=editor.refusal), alarming=True)
                state.editor = None
        state.focus = None
        world = session.world
        if widget:
            self._drags[pygame.BUTTON_LEFT] = WidgetDrag(widget)
            session.perform(widget.press(state, *in_design_units(frame, at)))
        elif drag := self._target_under(frame):
            self._drags[pygame.BUTTON_LEFT] = drag
        elif grip := grip_at(frame.camera, world, *at):
            self._drags[pygame.BUTTON_LEFT] = body_drag(frame, grip, at)
            session.perform(Grab(grip.part, grip.fraction))

    def _follow(self, frame: Frame) -> None:
        drag = self._drags.get(pygame.BUTTON_LEFT) or self._drags.get(pygame.BUTTON_RIGHT)
        if drag and self._moved and self.at:
            self._session.perform(drag.to(frame, self.at))
        self._moved = False

    def _hovered(self, frame: Frame) -> Widget | None:
        drag = self._drags.get(pygame.BUTTON_LEFT)
        if isinstance(drag, WidgetDrag):
            return drag.widget
        widgets = self._widgets_under(frame)
        return widgets[0] if widgets and not self._drags else None

    def _part_under(self, frame: Frame) -> int | None:
        """Or the part that is held, wherever the pointer is."""
        world = self._session.world
        if world.held and world.simulation.hand:
            return world.simulation.hand.part
        aiming = isinstance(self._drags.get(pygame.BUTTON_LEFT), TargetDrag)
        if not self.at or aiming or self._target_under(frame):
            return None
        grip = grip_at(frame.camera, world, *self.at)
        return grip.part if grip else None

    def _target_under(self, frame: Frame) -> TargetDrag | None:
        """The drag that would move the motors' target or a waypoint, if the pointer is on one."""
        world = self._session.world
        control = world.simulation.scene.control
        if control.balances and control.passive:  # few other targets could be held, and it covers the tip
            return None
        target = target_handle(world)
        handles = np.array([target]) if target else waypoint_handles(world)
        if not (len(handles) and self.at) or frame.animated_map or in_grid(world):
            return None
        camera = run_camera(frame.camera, world)
        distances = np.hypot(*(camera.units(*handles.T) - np.divide(self.at, camera.unit)).T)
        if distances.min() >= (1.8 * CROSS if target else CROSS):
            return None
        x, y = handles[distances.argmin()].tolist()
        offset = offset_to((x, y), camera, self.at)
        if target:
            return TargetDrag(offset)
        return WaypointDrag(offset, np.flatnonzero(distances == distances.min()).tolist())

    def _widgets_under(self, frame: Frame) -> list[Widget]:
        return frame.ui.under(*in_design_units(frame, self.at)) if self.at else []
