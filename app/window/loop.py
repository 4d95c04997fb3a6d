"""One turn of the window: events, ticks, instruments, a frame."""

from collections.abc import Callable, Iterable
from time import perf_counter

import pygame

from app.instruments.instrument import Readings
from app.instruments.scheduler import Scheduler
from app.run.resumable import Unfinished, stopping_when
from app.view.cache import DrawingCache
from app.view.chrome.notices import RUNNING_SLOW, Message, Status, slow_text
from app.view.frame import Frame
from app.view.stage import exposure
from app.view.stage.members import drawn_as_light
from app.view.theme import theme_of
from app.window.clicker import lesson_hints, replay_status
from app.window.clock import FRAME, LONGEST_WORK, PHYSICS_BUDGET, Clock, deadline
from app.window.compared_pace import ComparedPace
from app.window.compiling import share_compiled
from app.window.display import TITLE
from app.window.events import Events
from app.window.kernels import COMPILING, LATER_KERNELS
from app.window.replay_player import ReplayPlayer
from app.window.report import Timings
from app.window.session import Session
from app.world.commands import PointAt
from physics.compiled.kernel import may_compile
from swinglab_language import current_language, tr

WorkLimit = Callable[[], Callable[[], bool]]


class Loop:
    """`work_limit` is called as each kind of work begins, and gives a function that says when to stop it."""

    def __init__(self, session: Session, work_limit: WorkLimit = lambda: deadline(LONGEST_WORK)) -> None:
        self._work_limit = work_limit
        self.session = session
        self.events = Events(session)
        self.scheduler = Scheduler()
        self.timings = Timings()
        self._compared_pace = ComparedPace(session.jobs)
        self._cache = DrawingCache()
        self._language = current_language()  # that of the cache and the readings
        self._caught_up = True
        self.frame = self._new_frame()  # the latest, which events are aimed at
        self.frame.draw(Readings())
        self.clock = Clock()

    def turn(self) -> None:
        began = perf_counter()
        self.handle(pygame.event.get())
        handled = perf_counter()
        if self._waits_for_light():
            return
        self.advance()
        advanced = perf_counter()
        if self._waits_for_light():  # a replay has just spawned an ensemble
            return
        self.draw()
        drawn = perf_counter()
        self.session.display.show()
        shown = perf_counter()
        self.timings.add(began, handled, advanced, drawn, shown)
        self.session.lighting.thinning.note_frame(shown - began)
        self.scheduler.give_time(self.clock.spare)

    def handle(self, events: Iterable[pygame.Event]) -> None:
        with stopping_when(self._work_limit()):
            self.events.handle(events, self.frame)
            self.session.update()

    def advance(self) -> None:
        began = perf_counter()
        session = self.session
        world = session.world
        # The lead waits for a rewind, and for copies that are behind.
        held_up = not world.paused and (session.queue.stepping or not self._caught_up)
        ticks = self.clock.ticks_to_run(held_up)
        ticks = self._run_ticks(0 if session.planner.holds_time(world, ticks) else ticks)
        self._caught_up = session.catch_up(FRAME / 2 if world.paused else 4 * PHYSICS_BUDGET)
        self._compared_pace.keep_up(world.compared, self._work_limit())
        cost = perf_counter() - began
        self._compared_pace.catch_up(world.compared)
        if world.paused:
            return
        self.clock.note_cost(ticks, cost)
        if session.controller and session.controller.starting:
            self.clock.forget_speed()  # the computer is not to blame for that wait
        # Nobody knows yet what torques a controller file will give.
        if self._caught_up and not session.within_tick and not world.simulation.scene.controller:
            session.ensemble_worker.look_ahead(
                world.timeline.ensemble, world.time_after(self.clock.least_next_ticks)
            )

    def draw(self) -> None:
        session = self.session
        if self._language != current_language():
            self._forget_words()
        self.frame = frame = self._new_frame()
        readings = session.readings = self.scheduler.update(frame.instruments())
        frame.draw(readings, pointer=isinstance(session.performance, ReplayPlayer))
        if session.outputs.log and session.outputs.log.writing:
            self._log_pointer()
        session.outputs.capture(session.display.canvas, session.world, self.clock.frame_time)
        shows_gallery = session.ui_state.dialog == "gallery"
        gallery = session.gallery.items(session.world.scene, session.opener.lesson) if shows_gallery else ()
        frame.draw_chrome(self.status, gallery)

    @property
    def status(self) -> Status:
        session = self.session
        message = session.messages.current
        if not message and isinstance(session.performance, ReplayPlayer):
            slow = session.within_tick and self.clock.speed_share < RUNNING_SLOW
            status = replay_status(session.opener, session.performance)
            message = Message(slow_text(self.clock.speed_share) if slow else status)
        recorder = session.outputs.recorder
        return Status(
            message=message,
            waiting_for=session.waiting_for(self.clock.speed_share) or session.planner.notice(session.world),
            recorded=recorder.seconds if recorder else None,
            speed_share=self.clock.speed_share,
            lesson_hints=lesson_hints(session.opener),
        )

    def _waits_for_light(self) -> bool:
        """Early in a first launch its kernels are still being compiled. Until then, show how far that is."""
        world = self.session.world
        needs_light = drawn_as_light(world) or world.view.persistence
        if may_compile() or not needs_light or all(kernel.ready for kernel in exposure.KERNELS):
            return False
        theme = theme_of(world.view)
        self.session.display.show_progress(theme, TITLE, tr(COMPILING), share_compiled(LATER_KERNELS))
        return True

    def _forget_words(self) -> None:
        self._language = current_language()
        self._cache = DrawingCache()
        self.scheduler.update(())  # the instruments start again, as their readings may hold text

    def _new_frame(self) -> Frame:
        session = self.session
        session.ui_state.lighting = session.lighting.choose(session.world)
        session.ui_state.draft_plan = session.planner.draft
        return Frame(session.display.canvas, session.world, session.ui_state, self._cache)

    def _run_ticks(self, ticks: int) -> int:
        """Returns how many there was time for."""
        session = self.session
        first = session.world.tick
        session.within_tick = False
        try:
            with stopping_when(self._work_limit()):
                session.advance(ticks)
        except Unfinished:
            session.within_tick = True
            ticks = session.world.tick - first
            self.clock.note_stopped(ticks)
        return ticks

    def _log_pointer(self) -> None:
        """Through the newest camera, so that it stays put in a pan. Over a widget it is off the stage."""
        session = self.session
        pixel = self.events.mouse.at
        at = self.frame.camera.metres(*pixel) if pixel and not session.ui_state.hover else None
        if at != session.world.pointer:
            session.perform(PointAt(at))
