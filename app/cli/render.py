"""`swinglab render`."""

import re
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple, TypeVar

import typer

from app.cli.analysis import analysis_errors
from app.cli.options import (
    Force,
    Overrides,
    UseGpu,
    check_output,
    read_seconds,
    read_size,
    read_whole,
    replaceable_files,
    seconds_after,
)
from app.cli.progress import progress
from app.cli.source import SourceArgument, open_source
from app.cli.status import report_saved, say, warn
from app.files import Draft, Replaceable, Saved
from app.interruptions import hold_interruptions, interruptibly
from app.scene.errors import SceneError

if TYPE_CHECKING:
    from app.export.pictures import Pixels
    from app.film.renderer import FilmPlan, Renderer

T = TypeVar("T")

SUFFIXES = (".mp4", ".webm", ".gif", ".png")
DEFAULT_SECONDS = 20.0
MOST_FPS = 240
MOST_FRAMES = 10_000_000

PIXEL_BYTES = 8  # the least memory that each pixel takes, in any format


class Rendered(NamedTuple):
    outputs: list[Saved]
    message: str


def render(
    source_name: SourceArgument,
    output: Annotated[
        str,
        typer.Option(
            "--output", "-o", metavar="FILE",
            help="An .mp4, .webm or .gif; a .png of the moment T; or numbered pictures, as frame-%04d.png.",
        ),
    ],
    until: Annotated[
        str | None, typer.Option(metavar="T", help="Where to end. [default: after 20 s, or a take's end]")
    ] = None,
    start: Annotated[
        str | None, typer.Option("--from", metavar="T", help="Where to begin. [default: the start]")
    ] = None,
    size: Annotated[
        str | None,
        typer.Option(metavar="WxH", help="Or 720p to 8k. [default: 1920x1080; 640x360 for a GIF or draft]"),
    ] = None,
    fps: Annotated[
        str | None, typer.Option(metavar="N", help="Frames a second. [default: 60; 25 for a GIF or draft]")
    ] = None,
    quality: Annotated[str, typer.Option(metavar="Q", help="From 0, the smallest file, to 100.")] = "80",
    draft: Annotated[
        bool, typer.Option("--draft", help="A quick look: small, with no motion blur and a sample of rods.")
    ] = False,
    burst_at: Annotated[
        str | None,
        typer.Option(metavar="T", help="Choose the spread so that the ensemble bursts at this time."),
    ] = None,
    use_gpu: UseGpu = None,
    overrides: Overrides = None,
    force: Force = False,
) -> None:  # fmt: skip
    """Make a film or a picture of a scene or a take, with no display.

    --from and --until are simulated seconds of a scene, and seconds of a take as it was performed.
    They are never seconds of the film, which keyframes of speed make longer or shorter.

    \b
    Examples:
      swinglab render thousand --until 20 -o burst.mp4
      swinglab render thousand --from 9 --until 16 --size 1080x1920 -o upright.mp4
      swinglab render hundred-thousand --until 13 --size 3840x2160 -o poster.png
      swinglab render throw.take -o throw.gif --set view.palette=ember
    """
    path = check_output(output, SUFFIXES, force, "-o")
    replaceable = replaceable_files(force, path)
    suffix = path.suffix.lower()
    small = draft or suffix == ".gif"
    default_size = "640x360" if small else "1920x1080"
    width, height = read_size(default_size if size is None else size, "--size")
    if suffix in (".mp4", ".webm") and (width % 2 or height % 2):
        raise SceneError("--size", f"the width and height of {suffix} video must be even numbers", size)
    default_fps = "25" if small else "60"
    rate = read_whole(default_fps if fps is None else fps, "--fps", 1, MOST_FPS)
    quality_level = read_whole(quality, "--quality", 0, 100)
    first = None if start is None else read_seconds(start, "--from")
    last = None if until is None else read_seconds(until, "--until")

    from app.cli.burst import bursting_at, report_burst
    from app.film.gif import RATES
    from app.film.renderer import FilmPlan, Renderer
    from app.film.writing import NUMBER
    from app.instruments.angle_map import map_dynamics
    from app.run.build import SceneDynamics
    from app.scene.scene import Scene
    from app.scene.storage import texts_set_by
    from app.view.light.gpu import Gpu
    from app.view.stage.members import FEW
    from app.world.take.take import Take

    if suffix == ".gif" and rate not in RATES:
        raise SceneError("--fps", "a GIF's rate must divide 100 and be at most 50; use 25 or 50", fps)
    source = open_source(source_name, overrides)
    origin = source.start if isinstance(source, Take) else source.t
    if first is None:
        first = origin
    if last is None:
        last = origin + (source.seconds if isinstance(source, Take) else DEFAULT_SECONDS)
    seconds_after(origin, first, "--from", start)
    seconds_after(origin, last, "--until", until)
    if first > last:
        raise SceneError("--from", f"comes after the end, at {last:g} s; see --until", start)
    if burst_at is not None:
        source = bursting_at(source, burst_at)
        source = source.written_for(source.setting_values, texts_set_by(overrides or ()))
    if isinstance(source, Scene) and source.view.draw == "map":
        with analysis_errors(source_name):
            map_dynamics(SceneDynamics.of(source))  # refuses a scene that has no such map
    take = source if isinstance(source, Take) else Take(source)
    plan = FilmPlan(take, first, last, (width, height), rate, draft)
    is_still = suffix == ".png" and not NUMBER.search(path.name)
    if not is_still:
        _check_frame_count(plan)
    _check_memory(plan, is_still)
    if suffix == ".png" and not is_still:
        existing = [check_output(each, (), force, "-o") for each in _existing_pictures(path, plan.frames)]
        replaceable = replaceable_files(force, *existing)
    gpu = Gpu(use_gpu, lambda message: warn(f"{message}."))
    if gpu.insisted:
        gpu.open()
    elif take.scene.ensemble.count > FEW:
        gpu.start_opening()
    if isinstance(source, Scene) and source.ensemble.count > 1:
        report_burst(source, last, mention_option=burst_at is None)

    renderer = Renderer(plan, lambda message: warn(f"{message}."), gpu=gpu)
    _reach_start(renderer, last if is_still else first)
    hold_interruptions()
    if is_still:
        written = _write_still(renderer, path, replaceable)
    elif suffix == ".png":
        written = _write_sequence(renderer, path, replaceable)
    else:
        written = _write_film(renderer, path, quality_level, replaceable)
    if renderer.replay.correction_message:
        say(renderer.replay.correction_message)
    report_saved(written.outputs, written.message)


def _check_frame_count(plan: "FilmPlan") -> None:
    if not 1 <= plan.frames <= MOST_FRAMES:
        made = f"from {plan.start:g} s at {plan.fps} frames a second makes {plan.frames:,} frames"
        raise SceneError("--until", f"{made}, and a film has from 1 to {MOST_FRAMES:,}", plan.until)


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
    from app.run.footprint import Footprint
    from physics.capacity import check_fits

    scene = plan.take.scene
    # A film's frames fall between the solver's steps, and are found on a copy.
    footprint = Footprint(copies=1 if is_still else 2)
    members = footprint.peak_bytes(scene.mechanism, scene.ensemble) + light_bytes(scene)
    check_fits(members, "ensemble.count", scene.ensemble.count, "use fewer members")
    width, height = plan.size
    needed = width * height * PIXEL_BYTES + members
    check_fits(needed, "--size", f"{width}x{height}", "use a smaller picture")


def _reach_start(renderer: "Renderer", moment: float) -> None:
    from app.world.world import TICKS_PER_SECOND

    take = renderer.plan.take
    first = take.start - take.first_tick / TICKS_PER_SECOND  # what leads up to a take is run through too
    with progress("Reaching the start", moment, show=moment - first > 1, start=first) as reached:
        renderer.advance_to(moment, reached)


def _write_still(renderer: "Renderer", path: Path, replaceable: Replaceable) -> Rendered:
    from app.export.pictures import save_picture

    pixels = interruptibly(lambda: renderer.still(renderer.plan.until))
    saved = save_picture(pixels, path, renderer.comment, replaceable=replaceable)
    return Rendered([saved], f"Saved {path}")


def _write_sequence(renderer: "Renderer", pattern: Path, replaceable: Replaceable) -> Rendered:
    from app.export.pictures import png_of
    from app.film.writing import numbered, save_sequence

    count = renderer.plan.frames
    with _rendering(renderer, partial(png_of, comment=renderer.comment, quickly=True)) as pictures:
        displaced = save_sequence(pictures, pattern, replaceable)
    return Rendered(displaced, f"Saved {numbered(pattern, 0)} to {numbered(pattern, count - 1)}")


def _write_film(renderer: "Renderer", path: Path, quality: int, replaceable: Replaceable) -> Rendered:
    from app.export.video import playback_warning
    from app.film.formats import prepare_encoder
    from app.film.writing import save_film

    count = renderer.plan.frames
    suffix = path.suffix.lower()
    if suffix == ".mp4" and (warning := playback_warning(renderer.plan.size, renderer.plan.fps)):
        warn(f"{warning}. Play it in VLC, or use --size 4k --fps 30 or --size 1440p --fps 60.")
    if suffix == ".gif":
        say("Choosing the GIF's colours. Nothing is written until that is done.")
    open_encoder = prepare_encoder(renderer, suffix, quality, _with_progress)
    with Draft(path, replaceable) as draft:
        encoder = open_encoder(draft.path)
        say(f"Rendering {count:,} frames. Until it is complete, the film is in {draft.path}")
        with _rendering(renderer, encoder.convert) as frames:
            saved = save_film(frames, encoder, draft)
    megabytes = saved.path.stat().st_size / 1e6
    return Rendered([saved], f"Saved {path} ({count / renderer.plan.fps:.1f} s, {megabytes:.1f} MB)")


@contextmanager
def _rendering(renderer: "Renderer", convert: Callable[["Pixels"], T]) -> Iterator[Iterator[Future[T]]]:
    """Gives every frame in order. However the block ends, the workers and the progress bar end with it."""
    from app.film.parallel import ParallelRenderer

    with (
        closing(ParallelRenderer(renderer, convert).frames()) as frames,
        closing(_with_progress("Rendering", frames, renderer.plan.frames)) as counted_frames,
    ):
        yield counted_frames


def _with_progress(label: str, frames: Iterable[T], count: int) -> Generator[T, None, None]:
    with progress(label, count) as reached:
        for done, frame in enumerate(frames):
            reached(done)
            yield frame
