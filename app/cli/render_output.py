"""How `swinglab render` writes each kind of output, and what it says on the way."""

from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from app.cli.progress import progress
from app.cli.status import say, warn
from app.export.audio import Soundtrack
from app.export.pictures import Pixels, png_of, save_picture
from app.export.video import playback_warning
from app.files import Draft, Replaceable, Saved
from app.film.formats import prepare_encoder
from app.film.parallel import ParallelRenderer
from app.film.renderer import Renderer
from app.film.writing import numbered, save_film, save_sequence
from app.interruptions import interruptibly
from swinglab_language import tr, tr_count

T = TypeVar("T")


class Rendered(NamedTuple):
    outputs: list[Saved]
    message: str


def write_still(renderer: Renderer, path: Path, replaceable: Replaceable) -> Rendered:
    pixels = interruptibly(lambda: renderer.still(renderer.plan.until))
    saved = save_picture(pixels, path, renderer.comment, replaceable, renderer.transparent)
    return Rendered([saved], tr("Saved {path}", path=path))


def write_sequence(renderer: Renderer, pattern: Path, replaceable: Replaceable) -> Rendered:
    count = renderer.plan.frames
    convert = partial(png_of, comment=renderer.comment, quickly=True, alpha=renderer.transparent)
    with _rendering(renderer, convert) as pictures:
        displaced = save_sequence(pictures, pattern, replaceable)
    message = tr("Saved {first} to {last}", first=numbered(pattern, 0), last=numbered(pattern, count - 1))
    return Rendered(displaced, message)


def write_film(
    renderer: Renderer, path: Path, quality: int, sound: Soundtrack | None, replaceable: Replaceable
) -> Rendered:
    count = renderer.plan.frames
    suffix = path.suffix.lower()
    if suffix == ".mp4" and (warning := playback_warning(renderer.plan.size, renderer.plan.fps)):
        warn(
            tr(
                "{warning}. Play it in VLC, or use --size 4k --fps 30 or --size 1440p --fps 60.",
                warning=warning,
            )
        )
    if renderer.transparent and suffix in (".mp4", ".gif"):
        say(
            tr(
                "The background is black, since {suffix} has no alpha channel. "
                "For a transparent background, use .mov, .webm or .png.",
                suffix=suffix,
            )
        )
    if suffix == ".gif":
        say(tr("Choosing the GIF's colours. Nothing is written until that is done."))
    open_encoder = prepare_encoder(renderer, suffix, quality, sound, _with_progress)
    with Draft(path, replaceable) as draft:
        encoder = open_encoder(draft.path)
        message = tr_count(
            "Rendering {count:,} frame. Until it is complete, the film is in {path}",
            "Rendering {count:,} frames. Until it is complete, the film is in {path}",
            count,
            path=draft.path,
        )
        say(message)
        with _rendering(renderer, encoder.convert) as frames:
            saved = save_film(frames, encoder, draft)
    megabytes = saved.path.stat().st_size / 1e6
    seconds = float(count / renderer.plan.fps)
    message = tr("Saved {path} ({seconds:.1f} s, {size:.1f} MB)", path=path, seconds=seconds, size=megabytes)
    return Rendered([saved], message)


@contextmanager
def _rendering(renderer: Renderer, convert: Callable[[Pixels], T]) -> Iterator[Iterator[Future[T]]]:
    """Gives every frame in order. However the block ends, the workers and the progress bar end with it."""
    with (
        closing(ParallelRenderer(renderer, convert).frames()) as frames,
        closing(_with_progress(tr("Rendering"), frames, renderer.plan.frames)) as counted_frames,
    ):
        yield counted_frames


def _with_progress(label: str, frames: Iterable[T], count: int) -> Generator[T, None, None]:
    with progress(label, count) as reached:
        for done, frame in enumerate(frames):
            reached(done)
            yield frame
