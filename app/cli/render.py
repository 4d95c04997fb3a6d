"""`swinglab render`."""

import re
from collections.abc import Generator, Iterable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.analysis import refusals
from app.cli.options import Force, Overrides, check_output, read_seconds, read_size
from app.cli.progress import progress
from app.cli.status import say
from app.cli.takes import SourceArgument, open_source
from app.scene.errors import SceneError

if TYPE_CHECKING:
    from app.film.renderer import Plan, Renderer

SUFFIXES = (".mp4", ".webm", ".gif", ".png")
USUAL_SECONDS = 20.0
MOST_FPS, MOST_FRAMES = 240, 10_000_000


def render(
    source: SourceArgument,
    output: Annotated[
        str,
        typer.Option(
            "--output", "-o", metavar="FILE",
            help="An .mp4, .webm or .gif; a .png of the moment T; or numbered pictures, as frame-%04d.png.",
        ),
    ],
    until: Annotated[
        str | None, typer.Option(metavar="T", help="Where to end. [default: 20 s, or a take's end]")
    ] = None,
    start: Annotated[str, typer.Option("--from", metavar="T", help="Where to begin.")] = "0",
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
    suffix = path.suffix.lower()
    small = draft or suffix == ".gif"
    pixels = read_size(("640x360" if small else "1920x1080") if size is None else size, "--size")
    if suffix in (".mp4", ".webm") and (pixels[0] % 2 or pixels[1] % 2):
        raise SceneError("--size", f"the width and height of {suffix} video must be even numbers", size)
    rate = _read_whole(("25" if small else "60") if fps is None else fps, "--fps", 1, MOST_FPS)
    level, first = _read_whole(quality, "--quality", 0, 100), read_seconds(start, "--from")
    last = None if until is None else read_seconds(until, "--until")

    from app.cli.burst import bursting_at, report_burst
    from app.film.gif import RATES
    from app.film.renderer import Plan, Renderer
    from app.view.stage.angle_map import map_dynamics
    from app.world.take.take import Take

    if suffix == ".gif" and rate not in RATES:
        raise SceneError("--fps", "a GIF's rate must divide 100 and be at most 50; use 25 or 50", fps)
    take = open_source(source, overrides)
    if last is None:
        last = take.seconds if isinstance(take, Take) else USUAL_SECONDS
    if first > last:
        raise SceneError("--from", f"comes after the end, at {last:g} s; see --until", start)
    if burst_at is not None:
        take = bursting_at(take, burst_at)
    if not isinstance(take, Take) and take.view.draw == "map":
        with refusals(source):
            map_dynamics(take)
    plan = Plan(take if isinstance(take, Take) else Take(take), first, last, pixels, rate, draft)
    still = _check_frames(plan, path, force)
    if not isinstance(take, Take) and take.ensemble.count > 1:
        report_burst(take, last, offer=burst_at is None)
    shoot = Renderer(plan, lambda flaw: say(f"Warning: {flaw}."))
    _wind(shoot, last if still else first)
    _write(shoot, path, level, still)
    if shoot.replay.corrected:
        say(shoot.replay.corrected)


def _read_whole(text: str, key: str, least: int, most: int) -> int:
    from app.scene.readers import whole

    try:
        return whole(least, most)(text)
    except SceneError as error:
        raise error.under(key) from None


def _check_frames(plan: "Plan", path: Path, force: bool) -> bool:
    """True if the file is one still picture."""
    from app.film.writing import NUMBER, numbered

    pictures, mark = path.suffix.lower() == ".png", NUMBER.search(path.name)
    if pictures and not mark:
        return True
    if not 1 <= plan.frames <= MOST_FRAMES:
        made = f"from {plan.start:g} s at {plan.fps} frames a second makes {plan.frames:,} frames"
        raise SceneError("--until", f"{made}, and a film has from 1 to {MOST_FRAMES:,}", plan.until)
    if pictures and mark:
        for each in sorted(path.parent.iterdir()):
            digits = re.match(r"\d{1,9}", each.name[mark.start() :])
            if digits and int(digits[0]) < plan.frames and each == numbered(path, int(digits[0])):
                check_output(each, (), force, "-o")
    return False


def _wind(shoot: "Renderer", moment: float) -> None:
    from app.world.world import TICKS_PER_SECOND

    lead_in = shoot.plan.take.first_tick / TICKS_PER_SECOND
    with progress("Reaching the start", lead_in + moment, wanted=lead_in + moment > 1) as reached:
        shoot.wind_to(moment, lambda seconds: reached(lead_in + seconds))


def _write(shoot: "Renderer", path: Path, quality: int, still: bool) -> None:
    from app.export.pictures import save_picture
    from app.film.formats import open_encoder
    from app.film.writing import numbered, partial_path, save_film, save_sequence

    plan, suffix = shoot.plan, path.suffix.lower()
    if still:
        save_picture(shoot.still(plan.until), path, shoot.comment)
        say(f"Saved {path}")
        return
    with closing(_counted("Rendering", range(plan.frames), plan.frames)) as frames:
        if suffix == ".png":
            save_sequence(shoot.pictures(frames), path, shoot.comment)
            say(f"Saved {numbered(path, 0)} to {numbered(path, plan.frames - 1)}")
            return
        partial = partial_path(path)
        if suffix == ".gif":
            say("Choosing the GIF's colours. Nothing is written until that is done.")
        encoder = open_encoder(shoot, partial, suffix, quality, _counted)
        say(f"Rendering {plan.frames:,} frames. Until it is complete, the film is in {partial}")
        save_film(shoot.pictures(frames), encoder, path)
    say(f"Saved {path} ({plan.frames / plan.fps:.1f} s, {path.stat().st_size / 1e6:.1f} MB)")


def _counted(label: str, frames: Iterable[int], count: int) -> Generator[int, None, None]:
    with progress(label, count) as reached:
        for done, frame in enumerate(frames):
            reached(done)
            yield frame
