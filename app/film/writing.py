"""Writing a stream of frames, so that whatever stops it leaves something that plays.

A frame may still be being converted when it arrives, so each is a Future.
"""

import re
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import av

from app.errors import Failure
from app.export.video import Encoder, playable_frames
from app.files import Draft, Replaceable, Saved, kept_note, tagged, write_atomically
from app.film.gif import GifEncoder
from app.interruptions import each_interruptibly
from app.jobs import in_thread
from swinglab_language import N_, tr

T = TypeVar("T")

NUMBER = re.compile(r"%(0[1-9])?d")  # in the name of a sequence of pictures


def save_film(frames: Iterable[Future[Any]], encoder: Encoder | GifEncoder, draft: Draft) -> Saved:
    """The frames are from the encoder's `convert`. A note on an error says what is kept of the draft."""
    try:
        _write_while_drawing(frames, lambda number, frame: encoder.write(frame))
        encoder.close()
        return draft.publish()
    except BaseException as error:
        if isinstance(error, av.FFmpegError | OSError) or not _try_to_close(encoder):
            encoder.abandon()
        if isinstance(error, av.FFmpegError):
            error = Failure(tr("cannot write {path}: {reason}", path=draft.wanted, reason=error.strerror))
        kept = ""
        if count := playable_frames(draft.path):
            draft.keep()
            kept = tr("The first {count:,} frames are in {path}", count=count, path=encoder.path)
        error.add_note(kept_note(kept, draft.wanted))
        raise error from None


def numbered(pattern: Path, number: int) -> Path:
    return pattern.with_name(NUMBER.sub(lambda mark: mark[0] % number, pattern.name))


def save_sequence(
    pictures: Iterable[Future[bytes]], pattern: Path, replaceable: Replaceable = ()
) -> list[Saved]:
    """Returns the pictures that could not have their names.

    The pictures after such a one get the same ending as it did, so that two sequences never mix.
    """
    displaced: list[Saved] = []
    last_saved: Path | None = None
    ending = ""

    def save(number: int, content: bytes) -> None:
        nonlocal last_saved, ending
        path = numbered(pattern, number)
        saved = write_atomically(tagged(path, ending), content, replaceable)
        last_saved = saved.path
        if saved.obstacle:
            outcome = N_("the pictures from there on are named like {path}")
            displaced.append(saved._replace(outcome=outcome))
            ending = saved.path.stem.removeprefix(path.stem)

    try:
        _write_while_drawing(pictures, save)
    except BaseException as error:
        for each in displaced:
            error.add_note(tr("{fault}.", fault=each.explanation))
        if last_saved:
            error.add_note(tr("The pictures up to {path} are complete.", path=last_saved))
        else:
            error.add_note(tr("Nothing was kept."))
        raise
    return displaced


def _write_while_drawing(frames: Iterable[Future[T]], write: Callable[[int, T], None]) -> None:
    """Each frame is written while the next is drawn. However this ends, no write is left under way."""

    def write_when_ready(number: int, frame: Future[T]) -> None:
        write(number, frame.result())

    writing = Future[None]()
    writing.set_result(None)
    try:
        for number, frame in enumerate(each_interruptibly(frames)):
            writing.result()
            writing = in_thread(partial(write_when_ready, number, frame))
    finally:
        wait([writing])
    writing.result()


def _try_to_close(encoder: Encoder | GifEncoder) -> bool:
    with suppress(av.FFmpegError, OSError):
        encoder.close()
        return True
    return False
