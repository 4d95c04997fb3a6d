"""`swinglab play`."""

import os
from functools import cache, partial
from typing import Annotated

import typer

from app.cli.controller import ControllerFile, controller_path, refuse_for_take, under_controller
from app.cli.options import (
    Force,
    Overrides,
    UseGpu,
    check_distinct,
    check_output,
    read_seconds,
    read_size,
    replaceable_files,
)
from app.cli.source import open_source
from app.cli.status import FAILED, say, warn
from app.interruptions import stop_if_interrupted
from app.scene.errors import SceneError
from app.scene.presets import SHIPPED_MEASUREMENT
from swinglab_language import tr


def play(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SCENE|TAKE|FOLDER]...",
            show_default=False,
            help="Give the name of a preset (see `swinglab scenes`), a TOML file or a .take file. "
            "Several of them, or a folder of them, make a lesson. [default: classic]",
        ),
    ] = None,
    size: Annotated[
        str | None, typer.Option(metavar="WxH", help="Set the window's size in pixels. [default: 1280x720]")
    ] = None,
    paused: Annotated[
        bool, typer.Option("--paused", help="Start paused. Press Space to begin the motion.")
    ] = False,
    record: Annotated[
        str | None,
        typer.Option(metavar="VIDEO", help="Record the window in this .mp4 file, from the first frame."),
    ] = None,
    take: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="Save what you do in this .take file, so that you can replay it or make a film of it.",
        ),
    ] = None,
    quit_after: Annotated[
        str | None,
        typer.Option(
            metavar="SECONDS",
            help="Close the window after this much real time, counted from the first frame.",
        ),
    ] = None,
    report: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="When the window closes, write the frame times and the last state as JSON."
        ),
    ] = None,
    data: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="A table of measured angles or positions, to show and to fit."),
    ] = None,
    controller: ControllerFile = None,
    use_gpu: UseGpu = None,
    overrides: Overrides = None,
    force: Force = False,
) -> None:
    """Open the window.

    Drag the bobs to move them. Press E for an ensemble of many copies, and H for help.

    A take is a saved record of what you did in the window. If you give a take, it is replayed.
    In a lesson, PageDown and PageUp move through the scenes and takes.

    \b
    Examples:
      swinglab play thousand
      swinglab play arm --paused --set parameters.g=0
      swinglab play hundred-thousand --record burst.mp4 --quit-after 20
      swinglab play --take throw.take
      swinglab play throw.take
      swinglab play chaos-lesson
      swinglab play --data made-up-swing
    """
    from app.measurement.alignment import sets_start
    from app.window import play as window
    from app.world.lesson import Lesson, Slide, is_lesson
    from app.world.source import Source
    from app.world.take.take import SUFFIX, Take, is_take

    names = sources or ["classic"]
    lesson = Lesson(names, overrides or (), warn) if is_lesson(names) else None
    first = lesson.slide if lesson else Slide(names[0], overrides or ())
    if take is not None and is_take(first.name):
        reason = tr("{name} is a take already, and a replay adds nothing to it", name=first.name)
        raise SceneError("--take", reason, take)
    if is_take(first.name) and not lesson:
        refuse_for_take(controller)
    if data is not None:
        _check_data(data, replays=is_take(first.name))
    controller_file = None if controller is None else controller_path(controller)
    video_path = None if record is None else check_output(record, [".mp4"], force, "--record")
    take_path = None if take is None else check_output(take, [SUFFIX], force, "--take")
    report_path = None if report is None else check_output(report, [], force, "--report")
    check_distinct({"--record": video_path, "--take": take_path, "--report": report_path})
    options = window.Options(
        size=None if size is None else read_size(size, "--size"),
        paused=paused,
        record=video_path,
        take=take_path,
        quit_after=None if quit_after is None else read_seconds(quit_after, "--quit-after"),
        report=report_path,
        use_gpu=use_gpu,
        slide=first,
        lesson=lesson,
        replaceable=replaceable_files(force, video_path, take_path, report_path),
        controller=controller_file,
        data=data,
        keeps_start=sets_start(overrides or ()),
    )
    load = lesson.load_first if lesson else partial(open_source, first.name, overrides)

    def load_controlled() -> Source:
        source = load()
        return source if isinstance(source, Take) else under_controller(source, controller)

    succeeded = window.play(cache(load_controlled), options, say)
    stop_if_interrupted()
    if not succeeded:
        raise typer.Exit(FAILED)


def _check_data(name: str, replays: bool) -> None:
    """What is wrong inside the file is shown in the window, where it can be settled."""
    if replays:
        raise SceneError("--data", tr("a take holds its own measurement, if it was made with one"), name)
    if name != SHIPPED_MEASUREMENT and not os.path.exists(os.path.expanduser(name)):  # noqa: PTH110, PTH111 - which never raise
        raise SceneError("--data", tr("no such file"), name)
