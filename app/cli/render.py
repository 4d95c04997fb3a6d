"""`swinglab render`."""

import re
from collections.abc import Iterator
from contextlib import closing, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.analysis import analysis_errors
from app.cli.controller import ControllerFile, record_torques, refuse_for_take, under_controller
from app.cli.options import (
    Force,
    Overrides,
    UseGpu,
    check_output,
    read_seconds,
    read_whole,
    replaceable_files,
    seconds_after,
)
from app.cli.planning import planned
from app.cli.progress import progress
from app.cli.source import SourceArgument, open_source
from app.cli.status import report_saved, say, warn, warn_of
from app.interruptions import hold_interruptions
from app.scene.errors import SceneError
from app.scene.limits import LONGEST_DURATION
from swinglab_language import tr

if TYPE_CHECKING:
    from app.film.plan import FilmPlan
    from app.film.renderer import Renderer
    from app.scene.scene import Scene
    from app.view.light.gpu import Gpu
    from app.world.take.take import Take

SUFFIXES = (".mp4", ".mov", ".webm", ".gif", ".png")
DEFAULT_SECONDS = 20.0
MOST_FRAMES = 10_000_000

PIXEL_BYTES = 8  # the least memory that each pixel takes, in any format


def render(
    source_name: SourceArgument,
    output: Annotated[
        str,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write a film as an .mp4, .mov (ProRes 4444), .webm or .gif file. "
            "A .png file is one picture of the last moment. "
            "A name such as frame-%04d.png gives numbered pictures.",
        ),
    ],
    until: Annotated[
        str | None,
        typer.Option(
            metavar="T",
            help="End at this time. By default, a scene ends after 20 s, and a take at its own end.",
        ),
    ] = None,
    start: Annotated[
        str | None, typer.Option("--from", metavar="T", help="Begin at this time. [default: the start]")
    ] = None,
    duration: Annotated[
        str | None,
        typer.Option(metavar="S", help="Set the film's own length in seconds. Use it in place of --until."),
    ] = None,
    size: Annotated[
        str | None,
        typer.Option(
            metavar="WxH",
            help="Set the size in pixels, or give a name from 720p to 8k. "
            "The default is 1920x1080, or 640x360 for a GIF or a draft.",
        ),
    ] = None,
    fps: Annotated[
        str | None,
        typer.Option(
            metavar="N",
            help="Set the frames per second, such as 24 or 29.97. "
            "The default is 60, or 25 for a GIF or a draft.",
        ),
    ] = None,
    quality: Annotated[
        str, typer.Option(metavar="Q", help="Set the quality, from 0 (the smallest file) to 100.")
    ] = "80",
    audio: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="Add the sound in this file. It is cut to the film's length and faded out."
        ),
    ] = None,
    draft: Annotated[
        bool,
        typer.Option(
            "--draft",
            help="Make a quick, small preview. It has no motion blur, and shows only some of the rods.",
        ),
    ] = False,
    burst_at: Annotated[
        str | None,
        typer.Option(
            metavar="T",
            help="Choose the ensemble's spread so that it bursts (suddenly spreads out) "
            "at this simulated time. For a time in the film, such as 8 s, write film=8.",
        ),
    ] = None,
    controller: ControllerFile = None,
    use_gpu: UseGpu = None,
    overrides: Overrides = None,
    force: Force = False,
) -> None:
    """Make a film or a picture of a scene or a take, with no display.

    A take is a saved record of what you did in the window. For a scene, --from and --until are simulated
    seconds. For a take, they are the seconds that passed while it was recorded. --duration is in seconds of
    the film, which keyframes can make longer or shorter.

    \b
    Examples:
      swinglab render thousand --until 20 -o burst.mp4
      swinglab render thousand --from 9 --until 16 --size 1080x1920 -o upright.mp4
      swinglab render thousand --duration 15 --burst-at film=4 --fps 29.97 -o edit.mov
      swinglab render hundred-thousand --until 13 --size 3840x2160 -o poster.png
      swinglab render throw.take -o throw.gif --set view.palette=ember
    """
    path = check_output(output, SUFFIXES, force, "-o")
    replaceable = replaceable_files(force, path)
    suffix = path.suffix.lower()
    small = draft or suffix == ".gif"
    quality_level = read_whole(quality, "--quality", 0, 100)
    length = None if duration is None else read_seconds(duration, "--duration")
    if length is not None and until is not None:
        reason = tr("--duration and --until both say where the film ends; give only one")
        raise SceneError("--duration", reason, duration)

    from app.cli.burst import bursting_at, report_burst
    from app.cli.render_options import open_audio, read_film_size, read_fps
    from app.cli.render_output import write_film, write_sequence, write_still
    from app.film.plan import FilmPlan
    from app.film.renderer import Renderer
    from app.film.writing import NUMBER
    from app.instruments.angle_map import map_dynamics
    from app.run.build import SceneDynamics
    from app.scene.caption import marked_texts
    from app.scene.scene import Scene
    from app.world.take.take import Take

    default_size = "640x360" if small else "1920x1080"
    picture_size = read_film_size(default_size if size is None else size, suffix)
    default_fps = "25" if small else "60"
    rate = read_fps(default_fps if fps is None else fps, suffix)
    source = open_source(source_name, overrides)
    if isinstance(source, Take):
        refuse_for_take(controller)
    elif controller is not None:
        if burst_at is not None or source.film.map or source.view.draw == "map":
            reason = tr("drives only one run, so it cannot be used with --burst-at or a map")
            raise SceneError("--controller", reason, controller)
        source = under_controller(source, controller)
    take = source if isinstance(source, Take) else Take(source)
    first, last = _read_span(source, start, until, open_ended=length is not None)
    plan = FilmPlan(take, first, last, picture_size, rate, draft)
    if burst_at is not None:
        if isinstance(source, Take):
            raise SceneError("--burst-at", tr("needs a scene, since a take's motion is fixed"), burst_at)
        plan = bursting_at(plan, burst_at, plan.seconds if length is None else length)
    if isinstance(source, Scene) and source.film.caption:
        for key in sorted(marked_texts(plan.take.scene)):
            message = tr(
                '--set changed the scene, so its {key} is marked "(changed)". To avoid that, set {key} too.',
                key=key,
            )
            warn(message)
    if length is not None:
        plan = plan.lasting(length)
    if isinstance(source, Scene) and source.view.draw == "map":
        with analysis_errors(source_name):
            map_dynamics(SceneDynamics.of(source))  # refuses a scene that has no such map
    is_still = suffix == ".png" and not NUMBER.search(path.name)
    _check_length(plan, is_still)
    _check_memory(plan, is_still)
    if suffix == ".png" and not is_still:
        existing = [check_output(each, (), force, "-o") for each in _existing_pictures(path, plan.frames)]
        replaceable = replaceable_files(force, *existing)
    with nullcontext() if audio is None else closing(open_audio(audio, suffix, plan)) as sound:
        if controller is not None:
            record_torques(plan.take.scene, controller, plan.until)
        if not take.records:
            plan = replace(plan, take=replace(plan.take, scene=planned(plan.take.scene, shows_compared=True)))
        renderer = Renderer(plan, warn_of, gpu=_start_gpu(plan, use_gpu))
        may_burst = controller is None and not plan.take.scene.control.balances
        if isinstance(source, Scene) and plan.take.scene.ensemble.count > 1 and may_burst:
            report_burst(plan, is_still, mention_option=burst_at is None)
        _reach_start(renderer, plan.until if is_still else plan.moment(0))
        if is_still and plan.take.scene.film.map:
            with progress(tr("Mapping"), 1) as reached:
                renderer.prepare_still(plan.until, reached)
        hold_interruptions()
        if is_still:
            written = write_still(renderer, path, replaceable)
        elif suffix == ".png":
            written = write_sequence(renderer, path, replaceable)
        else:
            written = write_film(renderer, path, quality_level, sound, replaceable)
    if renderer.replay.correction_message:
        say(renderer.replay.correction_message)
    report_saved(written.outputs, written.message)


def _read_span(
    source: "Scene | Take", start: str | None, until: str | None, open_ended: bool
) -> tuple[float, float]:
    """The first and the last moment. With an open end, the last is left for --duration to settle."""
    from app.world.take.take import Take

    origin = source.start if isinstance(source, Take) else source.t
    first = origin if start is None else read_seconds(start, "--from")
    seconds_after(origin, first, "--from", start)
    if open_ended:
        return first, first
    seconds = source.seconds if isinstance(source, Take) else DEFAULT_SECONDS
    last = origin + seconds if until is None else read_seconds(until, "--until")
    seconds_after(origin, last, "--until", until)
    if first > last:
        reason = tr("comes after the end, at {end:g} s; give a later end with --until", end=last)
        raise SceneError("--from", reason, start)
    return first, last


def _check_length(plan: "FilmPlan", is_still: bool) -> None:
    option, value = ("--until", plan.until) if plan.duration is None else ("--duration", plan.duration)
    if plan.until > plan.take.start + LONGEST_DURATION:
        reason = tr("would run the scene for more than {limit:g} s", limit=LONGEST_DURATION)
        raise SceneError(option, reason, value)
    if not is_still and not 1 <= plan.frames <= MOST_FRAMES:
        reason = tr(
            "starting at {start:g} s with {fps:.5g} frames a second, this makes {count:,} frames, "
            "but a film must have from 1 to {most:,}",
            start=plan.moment(0),
            fps=float(plan.fps),
            count=max(0, plan.frames),
            most=MOST_FRAMES,
        )
        raise SceneError(option, reason, value)


def _existing_pictures(pattern: Path, count: int) -> Iterator[Path]:
    """The files that the pictures of a sequence would replace."""
    from app.film.writing import NUMBER, numbered

    prefix = NUMBER.split(pattern.name)[0]
    for path in sorted(pattern.parent.iterdir()):
        digits = re.match(r"\d{1,9}", path.name[len(prefix) :])
        if digits and int(digits[0]) < count and path == numbered(pattern, int(digits[0])):
            yield path


def _check_memory(plan: "FilmPlan", is_still: bool) -> None:
    from app.film.instants import light_bytes
    from app.run.build import memory_rows
    from app.run.footprint import Footprint
    from physics.capacity import check_fits

    scene = plan.take.scene
    # A film's frames fall between the solver's steps, and are found on a copy.
    footprint = Footprint(copies=1 if is_still else 2)
    members = footprint.peak_bytes(scene.mechanism, scene.ensemble, memory_rows(scene)) + light_bytes(scene)
    check_fits(members, "ensemble.count", scene.ensemble.count, tr("use fewer members"))
    width, height = plan.size
    needed = width * height * PIXEL_BYTES + members
    check_fits(needed, "--size", f"{width}x{height}", tr("use a smaller picture"))


def _start_gpu(plan: "FilmPlan", use_gpu: bool | None) -> "Gpu":
    from app.view.light.gpu import Gpu
    from app.view.stage.members import FEW

    gpu = Gpu(use_gpu, warn_of)
    if gpu.insisted:
        gpu.open()
    elif plan.take.scene.ensemble.count > FEW:
        gpu.start_opening()
    return gpu


def _reach_start(renderer: "Renderer", moment: float) -> None:
    from app.world.world import TICKS_PER_SECOND

    take = renderer.plan.take
    first = take.start - take.first_tick / TICKS_PER_SECOND  # what leads up to a take is run through too
    with progress(tr("Reaching the start"), moment, show=moment - first > 1, start=first) as reached:
        renderer.advance_to(moment, reached)
