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

T = TypeVar("T")


class Rendered(NamedTuple):
    outputs: list[Saved]
    message: str


def write_still(renderer: Renderer, path: Path, replaceable: Replaceable) -> Rendered:
    pixels = interruptibly(lambda: renderer.still(renderer.plan.until))
    saved = save_picture(pixels, path, renderer.comment, replaceable, renderer.transparent)
    return Rendered([saved], f"Saved {path}")


def write_sequence(renderer: Renderer, pattern: Path, replaceable: Replaceable) -> Rendered:
    count = renderer.plan.frames
    convert = partial(png_of, comment=renderer.comment, quickly=True, alpha=renderer.transparent)
    with _rendering(renderer, convert) as pictures:
        displaced = save_sequence(pictures, pattern, replaceable)
    return Rendered(displaced, f"Saved {numbered(pattern, 0)} to {numbered(pattern, count - 1)}")


def write_film(
    renderer: Renderer, path: Path, quality: int, sound: Soundtrack | None, replaceable: Replaceable
) -> Rendered:
    count = renderer.plan.frames
    suffix = path.suffix.lower()
    if suffix == ".mp4" and (warning := playback_warning(renderer.plan.size, renderer.plan.fps)):
        warn(f"{warning}. Play it in VLC, or use --size 4k --fps 30 or --size 1440p --fps 60.")
    if renderer.transparent and suffix in (".mp4", ".gif"):
        say(f"The background is black, since {suffix} has no alpha. For alpha, use .mov, .webm or .png.")
    if suffix == ".gif":
        say("Choosing the GIF's colours. Nothing is written until that is done.")
    open_encoder = prepare_encoder(renderer, suffix, quality, sound, _with_progress)
    with Draft(path, replaceable) as draft:
        encoder = open_encoder(draft.path)
        noun = "frame" if count == 1 else "frames"
        say(f"Rendering {count:,} {noun}. Until it is complete, the film is in {draft.path}")
        with _rendering(renderer, encoder.convert) as frames:
            saved = save_film(frames, encoder, draft)
    megabytes = saved.path.stat().st_size / 1e6
    return Rendered([saved], f"Saved {path} ({float(count / renderer.plan.fps):.1f} s, {megabytes:.1f} MB)")


@contextmanager
def _rendering(renderer: Renderer, convert: Callable[[Pixels], T]) -> Iterator[Iterator[Future[T]]]:
    """Gives every frame in order. However the block ends, the workers and the progress bar end with it."""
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
