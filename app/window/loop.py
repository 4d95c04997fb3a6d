"""The loop: events, ticks, a frame, a wait."""

import gc
import json
import sys
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from time import perf_counter

import pygame

from app.files import write_atomically
from app.scene.scene import Scene
from app.scene.view import View
from app.view.frame import Frame
from app.view.stage.pointer import draw_pointer
from app.view.theme import theme_named
from app.window.background import in_thread
from app.window.clock import FRAME, PHYSICS_BUDGET, Clock
from app.window.display import Display
from app.window.events import Events
from app.window.lookahead import Lookahead
from app.window.replay_player import ReplayPlayer
from app.window.report import Timings, report
from app.window.session import Session
from app.window.startup import prepare_world, scene_of
from app.window.watch import Watch
from app.world.commands import PointAt
from app.world.take.take import Take
from physics.compiled.kernel import NotCompiled, never_compiling


@dataclass(frozen=True)
class Options:
    size: tuple[int, int] | None = None
    paused: bool = False
    record: Path | None = None
    take: Path | None = None
    quit_after: float | None = None
    report: Path | None = None
    watch: Watch | None = None


def play(load: Callable[[], Scene | Take], options: Options, echo: Callable[[str], None]) -> bool:
    """Open the window and run until it is closed. False if something could not be written or replayed."""
    # Other threads hold the interpreter's lock only briefly, so no frame waits long for it.
    sys.setswitchinterval(0.0002)
    # A bad scene is refused before any window opens, unless reading it has to wait for a compiler.
    theme = View.theme
    with suppress(NotCompiled), never_compiling():
        theme = scene_of(load()).view.theme
    with closing(Display(options.size)) as display:
        if options.record:
            in_thread(_load_encoder)
        show = prepare_world(display, load, theme_named(theme), options.paused)
        if show is None:
            return True
        session = Session(show, display, echo, options.paused)
        if options.take:
            session.outputs.start_take(options.take)
        if options.record:
            _load_encoder()
            session.outputs.toggle_video(options.record)
        if options.watch:
            session.watch, options.watch.view = options.watch, session.world.view
        in_thread(_load_encoder)
        gc.freeze()  # or each full collection walks the libraries' objects, for several frames
        with never_compiling():
            _run(Loop(session), options)
        return not (
            session.outputs.failed or (isinstance(session.driver, ReplayPlayer) and session.driver.failed)
        )


class Loop:
    def __init__(self, session: Session) -> None:
        self.session, self.events, self.timings = session, Events(session), Timings()
        self.frame = Frame(session.display.canvas, session.world, session.overlay)
        self.clock, self._lookahead, self._caught_up = Clock(), Lookahead(), True
        self._mouse: tuple[int, int] | None = None

    def turn(self) -> None:
        """One frame's work."""
        session, began = self.session, perf_counter()
        self.events.handle(self._noting_the_mouse(pygame.event.get()), self.frame)
        session.background.collect()
        session.reload_if_saved()
        session.messages.expire()
        handled = perf_counter()
        self._advance()
        advanced = perf_counter()
        self._draw()
        drawn = perf_counter()
        session.display.show()
        self.timings.add(began, handled, advanced, drawn, perf_counter())
        session.rack.update(self.frame, self.clock.spare)

    def _advance(self) -> None:
        world, began = self.session.world, perf_counter()
        # The lead waits for copies that are behind, such as after a rewind.
        ticks = self.clock.ticks_to_run(held_up=not self._caught_up and not world.paused)
        self.session.driver.advance(ticks)
        patience = FRAME / 2 if world.paused else 4 * PHYSICS_BUDGET
        self._caught_up = self._lookahead.collect(world, patience) and self.session.catch_up(patience)
        self.clock.charge(0 if world.paused else ticks, perf_counter() - began)
        if self._caught_up:
            self._lookahead.start(world, self.clock.sure_ticks)

    def _draw(self) -> None:
        session, canvas = self.session, self.session.display.canvas
        self.frame = Frame(canvas, session.world, session.overlay)
        if isinstance(session.driver, ReplayPlayer):
            draw_pointer(canvas, self.frame.camera, session.world)
            if not session.overlay.message:
                session.overlay.message, session.overlay.alarming = session.driver.status, False
        elif session.driver.writing:
            self._log_the_pointer()
        session.outputs.offer(canvas, self.clock.frame_time)
        recorder = session.outputs.recorder
        session.overlay.recorded, session.overlay.pace = (
            recorder.seconds if recorder else None,
            self.clock.pace,
        )
        self.frame.add_chrome()

    def _noting_the_mouse(self, events: list[pygame.Event]) -> list[pygame.Event]:
        for event in events:
            if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.WINDOWLEAVE):
                self._mouse = getattr(event, "pos", None)
        return events

    def _log_the_pointer(self) -> None:
        """Through the newest camera, so that it stays put in a pan. Over a widget it is off the stage."""
        session, at = self.session, None
        if self._mouse and not session.overlay.hover:
            density = session.display.density
            at = self.frame.camera.metres(self._mouse[0] * density, self._mouse[1] * density)
        if at != session.world.pointer:
            session.perform(PointAt(at))


def _run(loop: Loop, options: Options) -> None:
    session = loop.session
    try:
        while session.running:
            loop.turn()
            if options.quit_after is not None and loop.clock.frame_time + FRAME / 2 >= options.quit_after:
                break
            loop.clock.wait()
    finally:
        seconds = loop.clock.seconds
        session.outputs.stop_video()
        if options.take:
            session.outputs.stop_take(options.take)
        session.background.finish()
        if options.report:
            figures = report(session, loop.frame, loop.timings, seconds)
            write_atomically(options.report, json.dumps(figures, indent=2).encode())


def _load_encoder() -> None:
    """Too slow to import at the launch, or at the key press."""
    import_module("app.export.recorder")
