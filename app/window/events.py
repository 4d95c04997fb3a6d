"""Routing the window's events. They are aimed at the frame that the user last saw."""

import sys
from collections import deque
from collections.abc import Iterable
from pathlib import Path

import pygame

from app.run.resumable import time_is_up
from app.view.frame import Frame
from app.window.keyboard import Keyboard
from app.window.mouse import Mouse
from app.window.session import Session
from app.window.text_input import TextInput
from app.world.intents import Action, OpenNamed

CLOSING = (pygame.QUIT, pygame.WINDOWCLOSE)


class Events:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._text_input = TextInput(session)
        self._keyboard = Keyboard(session, self._text_input)
        self.mouse = Mouse(session, self._text_input)
        self._queue = deque[pygame.Event]()
        self._is_first_frame = True

    def handle(self, events: Iterable[pygame.Event], frame: Frame) -> None:
        self._keyboard.check_focus(frame.ui)
        if self._is_first_frame:
            self._is_first_frame = False
            events = [each for each in events if not _is_argument(each)]
        self._queue += events
        # What follows a change of scene is meant for the new one, and waits if that is only a moment away.
        while self._queue and not self._session.queue.just_began_waiting:
            self._route(self._queue.popleft(), frame)
            if time_is_up():
                break
        self.mouse.update(frame)
        self._text_input.listen(frame.ui)

    def _route(self, event: pygame.Event, frame: Frame) -> None:
        mouse = self.mouse
        match event.type:
            case pygame.MOUSEMOTION:
                mouse.move(self._pixel_of(event))
            case pygame.MOUSEBUTTONDOWN:
                mouse.press(event.button, self._pixel_of(event), frame)
            case pygame.MOUSEBUTTONUP:
                mouse.release(event.button, frame)
            case pygame.MOUSEWHEEL:
                mouse.wheel(event.precise_y, frame)
            case pygame.WINDOWLEAVE:
                mouse.move(None)
            case pygame.WINDOWFOCUSLOST:
                self._keyboard.release_all()
                mouse.release(pygame.BUTTON_LEFT, frame)
                mouse.release(pygame.BUTTON_RIGHT, frame)
            case pygame.KEYDOWN:
                self._keyboard.press(event, frame.ui)
            case pygame.KEYUP:
                self._keyboard.release(event.key)
            case pygame.TEXTINPUT:
                self._text_input.insert(event.text)
            case pygame.TEXTEDITING:
                self._text_input.compose(event.text)
            case pygame.DROPFILE:
                self._session.perform(OpenNamed(event.file))
            case kind if kind in CLOSING:
                self._session.perform(Action.QUIT)

    def _pixel_of(self, event: pygame.Event) -> tuple[float, float]:
        density = self._session.display.density
        return event.pos[0] * density, event.pos[1] * density


def _is_argument(event: pygame.Event) -> bool:
    """At the launch, macOS may deliver the words of the command line as dropped files."""
    if event.type != pygame.DROPFILE:
        return False
    return any(Path(word).absolute() == Path(event.file).absolute() for word in sys.orig_argv)
