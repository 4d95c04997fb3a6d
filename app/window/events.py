"""Routing the window's events. They are aimed at the frame that the user last saw."""

from collections import deque
from collections.abc import Iterable

import pygame

from app.view.frame import Frame
from app.window.keyboard import Keyboard
from app.window.pointer import Pointer
from app.window.session import Session
from app.window.text_input import TextInput
from app.world.bindings import Action, OpenNamed

CLOSING = (pygame.QUIT, pygame.WINDOWCLOSE)


class Events:
    def __init__(self, session: Session) -> None:
        self._session, self._text_input = session, TextInput(session)
        self._keyboard, self._pointer = (
            Keyboard(session, self._text_input),
            Pointer(session, self._text_input),
        )
        self._queue = deque[pygame.Event]()

    def handle(self, events: Iterable[pygame.Event], frame: Frame) -> None:
        self._keyboard.settle_focus(frame.ui)
        self._queue += events
        # What follows a change of scene is meant for the new one, and waits if that is only a moment away.
        while self._queue and not self._session.nearly_ready:
            self._route(self._queue.popleft(), frame)
        self._pointer.settle(frame)
        self._text_input.listen(frame.ui)

    def _route(self, event: pygame.Event, frame: Frame) -> None:
        pointer, density = self._pointer, self._session.display.density
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
            pointer.move((event.pos[0] * density, event.pos[1] * density))
        match event.type:
            case pygame.MOUSEBUTTONDOWN:
                pointer.press(event.button, frame)
            case pygame.MOUSEBUTTONUP:
                pointer.release(event.button, frame)
            case pygame.MOUSEWHEEL:
                pointer.wheel(event.precise_y, frame)
            case pygame.WINDOWLEAVE:
                pointer.move(None)
            case pygame.WINDOWFOCUSLOST:
                self._keyboard.release()
                for button in (pygame.BUTTON_LEFT, pygame.BUTTON_RIGHT):
                    pointer.release(button, frame)
            case pygame.KEYDOWN:
                self._keyboard.press(event, frame.ui)
            case pygame.KEYUP:
                self._keyboard.release(event)
            case pygame.TEXTINPUT:
                self._text_input.insert(event.text)
            case pygame.DROPFILE:
                self._session.perform(OpenNamed(event.file))
            case kind if kind in CLOSING:
                self._session.perform(Action.QUIT)
