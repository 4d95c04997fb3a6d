"""One turn of the window: events, ticks, instruments, a frame."""

from collections.abc import Iterable
from time import perf_counter

import pygame

from app.instruments.instrument import Readings
from app.instruments.scheduler import Scheduler
from app.view.cache import DrawingCache
from app.view.chrome.notices import Message, Status
from app.view.frame import Frame
from app.window.clock import FRAME, PHYSICS_BUDGET, Clock
from app.window.events import Events
from app.window.lookahead import Lookahead
from app.window.replay_player import ReplayPlayer
from app.window.report import Timings
from app.window.session import Session
from app.world.commands import PointAt


class Loop:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.events = Events(session)
        self.scheduler = Scheduler()
        self.timings = Timings()
        self._cache = DrawingCache()
        self._lookahead = Lookahead()
        self._caught_up = True
        self.frame = self._new_frame()  # the latest, which events are aimed at
        self.frame.draw(Readings())
        self.clock = Clock()

    def turn(self) -> None:
        began = perf_counter()
        self.handle(pygame.event.get())
        handled = perf_counter()
        self._advance()
        advanced = perf_counter()
        self.draw()
        drawn = perf_counter()
        self.session.display.show()
        self.timings.add(began, handled, advanced, drawn, perf_counter())
        self.scheduler.give_time(self.clock.spare)

    def handle(self, events: Iterable[pygame.Event]) -> None:
        self.events.handle(events, self.frame)
        self.session.update()

    def draw(self) -> None:
        session = self.session
        self.frame = frame = self._new_frame()
        readings = self.scheduler.update(frame.instruments())
        frame.draw(readings, pointer=isinstance(session.performance, ReplayPlayer))
        if session.outputs.log and session.outputs.log.writing:
            self._log_pointer()
        session.outputs.capture(session.display.canvas, session.world, self.clock.frame_time)
        gallery = session.gallery.items if session.ui_state.dialog == "gallery" else ()
        frame.draw_chrome(self.status, gallery)

    @property
    def status(self) -> Status:
        session = self.session
        message = session.messages.current
        if not message and isinstance(session.performance, ReplayPlayer):
            message = Message(session.performance.status)
        recorder = session.outputs.recorder
        return Status(
            message=message,
            waiting_for="Preparing the equations" if session.postponed else None,
            recorded=recorder.seconds if recorder else None,
            speed_share=self.clock.speed_share,
        )

    def _new_frame(self) -> Frame:
        session = self.session
        return Frame(session.display.canvas, session.world, session.ui_state, self._cache)

    def _advance(self) -> None:
        began = perf_counter()
        world = self.session.world
        # The lead waits for copies that are behind, such as after a rewind.
        ticks = self.clock.ticks_to_run(held_up=not self._caught_up and not world.paused)
        self.session.performance.advance(ticks)
        timeout = FRAME / 2 if world.paused else 4 * PHYSICS_BUDGET
        self._caught_up = self._lookahead.collect(world, timeout) and self.session.catch_up(timeout)
        self.clock.note_cost(0 if world.paused else ticks, perf_counter() - began)
        if self._caught_up:
            self._lookahead.start(world, self.clock.least_next_ticks)

    def _log_pointer(self) -> None:
        """Through the newest camera, so that it stays put in a pan. Over a widget it is off the stage."""
        session = self.session
        pixel = self.events.mouse.at
        at = self.frame.camera.metres(*pixel) if pixel and not session.ui_state.hover else None
        if at != session.world.pointer:
            session.perform(PointAt(at))
