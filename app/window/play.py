"""The window's life: open it, turn the loop until the user quits, and finish what is being written."""

import gc
import json
import sys
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from app.errors import Failure
from app.files import Replaceable, write_atomically
from app.interruptions import hold_interruptions, interruption_count
from app.jobs import in_thread
from app.scene.view import View
from app.view.fonts import find_system_fonts
from app.view.light.gpu import Gpu
from app.view.theme import theme_named
from app.window.clock import FRAME
from app.window.compiling import prepare_in_background
from app.window.display import Display
from app.window.kernels import LATER_KERNELS
from app.window.language import choose_first_language
from app.window.loop import Loop
from app.window.quitting import WaitingScreen
from app.window.report import report
from app.window.session import Session
from app.window.startup import prepare_world
from app.window.watch import Watch
from app.world.lesson import Lesson, Slide
from app.world.source import Source, scene_of
from app.world.take.take import is_take
from physics.compiled.kernel import NotCompiled, never_compiling
from swinglab_language import tr

# Other threads hold the interpreter's lock only this long, so no frame waits long for it.
# Windows rounds the time down to whole milliseconds, and at zero a waiting thread would spin.
SWITCH_SECONDS = 0.001 if sys.platform == "win32" else 0.0002


@dataclass(frozen=True)
class Options:
    size: tuple[int, int] | None = None
    paused: bool = False
    record: Path | None = None
    take: Path | None = None
    quit_after: float | None = None
    report: Path | None = None
    use_gpu: bool | None = None
    slide: Slide | None = None  # the file that is opened
    lesson: Lesson | None = None  # in place of one file
    replaceable: Replaceable = ()
    controller: Path | None = None  # the user's Python file
    data: str | None = None  # a measurement's file
    keeps_start: bool = False  # whether the scene's start comes before the measured one


def play(load: Callable[[], Source], options: Options, echo: Callable[[str], None]) -> bool:
    """Open the window and run until it is closed. False if something could not be written or replayed."""
    sys.setswitchinterval(SWITCH_SECONDS)
    # A bad scene is refused before any window opens, unless reading it has to wait for a compiler.
    theme = View.theme
    with suppress(NotCompiled), never_compiling():
        theme = scene_of(load()).view.theme
    font_warning = choose_first_language()
    if options.lesson:
        options.lesson.reword_faults()  # they were found in the command's language
    gpu = Gpu(options.use_gpu, echo)

    def load_with_gpu() -> Source:
        if gpu.insisted:
            gpu.open()
        return load()

    with closing(Display(options.size)) as display, closing(gpu):
        recording = bool(options.record)
        if recording:
            in_thread(_load_encoder)
        source = prepare_world(display, load_with_gpu, theme_named(theme), options.paused, recording)
        if source is None:
            return True
        session = Session(source, display, echo, options.paused, gpu, options.controller)
        hold_interruptions()  # the loop looks for them between frames
        _begin(session, options)
        if font_warning:
            session.messages.announce(font_warning, alarming=True)
        gc.freeze()  # or each full collection walks the libraries' objects, for several frames
        with never_compiling():
            _run(Loop(session), options)
        if fault := session.world.timeline.energy_fault:
            echo(tr("Warning: {reason}.", reason=fault))
        return not session.failed


def _begin(session: Session, options: Options) -> None:
    session.outputs.replaceable = options.replaceable
    session.jobs.start(lambda: prepare_in_background(LATER_KERNELS))
    session.jobs.start(find_system_fonts)
    if options.take:
        session.outputs.start_take(options.take)
    if options.record:
        _load_encoder()
        session.outputs.toggle_video(options.record)
    else:
        session.jobs.start(_load_encoder)
    if options.lesson:
        session.opener.note_lesson(options.lesson)
    if slide := options.lesson.slide if options.lesson else options.slide:
        session.opener.note_file(slide, None if is_take(slide.name) else Watch(slide.name))
    if options.data:
        session.open_measurement(options.data, options.keeps_start)


def _run(loop: Loop, options: Options) -> None:
    try:
        while loop.session.running and not interruption_count():
            loop.turn()
            if options.quit_after is not None and loop.clock.frame_time + FRAME / 2 >= options.quit_after:
                break
            loop.clock.wait()
    finally:
        _finish(loop, options)


def _finish(loop: Loop, options: Options) -> None:
    session = loop.session
    seconds = loop.clock.seconds
    if session.controller:
        session.controller.stop()
    session.planner.stop()
    session.stop_measuring()
    session.outputs.stop_video()
    if options.take:
        session.outputs.stop_take(options.take)
    session.jobs.finish(WaitingScreen(session).update)
    if options.report:
        figures = report(session, loop.frame, loop.timings, seconds)
        saved = write_atomically(options.report, json.dumps(figures, indent=2).encode(), options.replaceable)
        if saved.obstacle:
            session.outputs.fail(Failure(saved.explanation))
        elif interruption_count():
            session.messages.announce(tr("Saved {path}", path=saved.path))


def _load_encoder() -> None:
    """Too slow to import at the launch, or at the key press."""
    import_module("app.export.recorder")
