"""The loop: events, ticks, a frame, a wait."""

import gc
import json
import sys
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from time import perf_counter

import pygame

from app.files import write_atomically
from app.scene.scene import Scene
from app.view.frame import Frame
from app.window.background import in_thread
from app.window.clock import FRAME, PHYSICS_BUDGET, Clock
from app.window.display import Display
from app.window.events import Events
from app.window.report import Timings, report
from app.window.session import Session
from app.window.startup import prepare_world
from physics.compiled.kernel import never_compiling


@dataclass(frozen=True)
class Options:
    size: tuple[int, int] | None = None
    paused: bool = False
    record: Path | None = None
    quit_after: float | None = None
    report: Path | None = None


def play(scene: Scene, options: Options, echo: Callable[[str], None]) -> bool:
    """Open the window and run until it is closed. False if something could not be written."""
    # Other threads hold the interpreter's lock only briefly, so no frame waits long for it.
    sys.setswitchinterval(0.0002)
    with closing(Display(options.size)) as display:
        if options.record:
            in_thread(_load_encoder)
        world = prepare_world(display, scene, options.paused)
        if world is None:
            return True
        session = Session(world, display, echo)
        if options.record:
            _load_encoder()
            session.outputs.toggle_video(options.record)
        in_thread(_load_encoder)
        gc.freeze()  # or each full collection walks the libraries' objects, for several frames
        with never_compiling():
            _run(Loop(session), options)
        return not session.outputs.failed


class Loop:
    def __init__(self, session: Session) -> None:
        self.session, self.events, self.timings = session, Events(session), Timings()
        self.frame = Frame(session.display.canvas, session.world, session.overlay)
        self.clock, self._caught_up = Clock(), True

    def turn(self) -> None:
        """One frame's work."""
        session, began = self.session, perf_counter()
        self.events.handle(pygame.event.get(), self.frame)
        session.background.collect()
        session.messages.expire()
        handled = perf_counter()
        self._advance()
        advanced = perf_counter()
        self._draw()
        drawn = perf_counter()
        session.display.show()
        self.timings.add(began, handled, advanced, drawn, perf_counter())

    def _advance(self) -> None:
        world, began = self.session.world, perf_counter()
        # The lead waits for copies that are behind, such as after a rewind.
        ticks = self.clock.ticks_to_run(held_up=not self._caught_up and not world.paused)
        for _ in range(ticks):
            world.advance()
        self._caught_up = self.session.catch_up(FRAME / 2 if world.paused else 1.5 * PHYSICS_BUDGET)
        self.clock.charge(0 if world.paused else ticks, perf_counter() - began)

    def _draw(self) -> None:
        session, canvas = self.session, self.session.display.canvas
        self.frame = Frame(canvas, session.world, session.overlay)
        session.outputs.offer(canvas, self.clock.frame_time)
        recorder = session.outputs.recorder
        session.overlay.recorded, session.overlay.pace = (
            recorder.seconds if recorder else None,
            self.clock.pace,
        )
        self.frame.add_chrome()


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
        session.background.finish()
        if options.report:
            figures = report(session, loop.frame, loop.timings, seconds)
            write_atomically(options.report, json.dumps(figures, indent=2).encode())


def _load_encoder() -> None:
    """Too slow to import at the launch, or at the key press."""
    import_module("app.export.recorder")
