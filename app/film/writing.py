"""Writing a stream of pictures, so that whatever stops it leaves something that plays."""

import re
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from pathlib import Path

import av

from app.errors import Failure
from app.export.pictures import save_picture
from app.export.video import Encoder, Pixels, playable_frames
from app.files import Draft, Replaceable, Saved, kept_note, tagged
from app.film.gif import GifEncoder
from app.interruptions import each_interruptibly
from app.jobs import in_thread

NUMBER = re.compile(r"%(0[1-9])?d")  # in the name of a sequence of pictures


def save_film(pictures: Iterable[Pixels], encoder: Encoder | GifEncoder, draft: Draft) -> Saved:
    """The encoder writes to the draft's file. A note on an error says what is kept."""
    try:
        _write_while_drawing(pictures, lambda number, pixels: encoder.write(encoder.prepare(pixels)))
        encoder.close()
        return draft.publish()
    except BaseException as error:
        if isinstance(error, av.FFmpegError | OSError) or not _try_to_close(encoder):
            encoder.abandon()
        if isinstance(error, av.FFmpegError):
            error = Failure(f"cannot write {draft.wanted}: {error.strerror}")
        kept = ""
        if frames := playable_frames(draft.path):
            draft.keep()
            kept = f"The first {frames:,} frames are in {encoder.path}"
        error.add_note(kept_note(kept, draft.wanted))
        raise error from None


def numbered(pattern: Path, number: int) -> Path:
    return pattern.with_name(NUMBER.sub(lambda mark: mark[0] % number, pattern.name))


def save_sequence(
    pictures: Iterable[Pixels], pattern: Path, comment: str, replaceable: Replaceable = ()
) -> list[Saved]:
    """Returns the pictures that could not have their names.

    The pictures after such a one get the same ending as it did, so that two sequences never mix.
    """
    displaced: list[Saved] = []
    last_saved: Path | None = None
    ending = ""

    def save(number: int, pixels: Pixels) -> None:
        nonlocal last_saved, ending
        path = numbered(pattern, number)
        saved = save_picture(pixels, tagged(path, ending), comment, quickly=True, replaceable=replaceable)
        last_saved = saved.path
        if saved.obstacle:
            displaced.append(saved._replace(subject="the pictures from there on are named like"))
            ending = saved.path.stem.removeprefix(path.stem)

    try:
        _write_while_drawing(pictures, save)
    except BaseException as error:
        for each in displaced:
            error.add_note(f"{each.explanation}.")
        error.add_note(
            f"The pictures up to {last_saved} are complete." if last_saved else "Nothing was kept."
        )
        raise
    return displaced


def _write_while_drawing(pictures: Iterable[Pixels], write: Callable[[int, Pixels], None]) -> None:
    """Each picture is written while the next is drawn. However this ends, no write is left under way."""
    writing = Future[None]()
    writing.set_result(None)
    try:
        for number, pixels in enumerate(each_interruptibly(pictures)):
            writing.result()
            writing = in_thread(partial(write, number, pixels.copy()))
    finally:
        wait([writing])
    writing.result()


def _try_to_close(encoder: Encoder | GifEncoder) -> bool:
    with suppress(av.FFmpegError, OSError):
        encoder.close()
        return True
    return False
