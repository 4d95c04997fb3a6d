"""Writing a stream of pictures, so that whatever stops it leaves something that plays."""

import os
import re
import shutil
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from threading import Semaphore

import av

from app.errors import Failure
from app.export.pictures import save_picture
from app.export.video import Encoder, Pixels
from app.files import unused_path
from app.film.gif import GifEncoder
from app.jobs import in_thread

NUMBER = re.compile(r"%(0[1-9])?d")  # in the name of a sequence of pictures


def partial_path(path: Path) -> Path:
    """Where a film is written until it is complete: not hidden, since a kill leaves it there."""
    path = Path(os.path.realpath(path)) if path.is_symlink() else path
    return unused_path(path.parent, f"{path.stem}-partial", path.suffix)


def save_film(pictures: Iterable[Pixels], encoder: Encoder | GifEncoder, path: Path) -> None:
    """Only a complete film moves from the encoder's path to `path`. A note on an error says what is kept."""
    try:
        _write_while_drawing(pictures, lambda number, pixels: encoder.write(encoder.prepare(pixels)))
        encoder.close()
    except BaseException as error:
        if isinstance(error, av.FFmpegError | OSError) or not _try_to_close(encoder):
            encoder.abandon()
        if isinstance(error, av.FFmpegError):
            error = Failure(f"cannot write {path}: {error.strerror}")
        kept = _describe_kept(encoder.path)
        error.add_note(f"{kept}; {path} was not {'changed' if path.exists() else 'written'}.")
        raise error from None
    with suppress(OSError):
        shutil.copymode(path, encoder.path)
    encoder.path.replace(os.path.realpath(path))


def numbered(pattern: Path, number: int) -> Path:
    return pattern.with_name(NUMBER.sub(lambda mark: mark[0] % number, pattern.name))


def save_sequence(pictures: Iterable[Pixels], pattern: Path, comment: str) -> None:
    last_saved: Path | None = None

    def save(number: int, pixels: Pixels) -> None:
        nonlocal last_saved
        path = numbered(pattern, number)
        save_picture(pixels, path, comment, quickly=True)
        last_saved = path

    try:
        _write_while_drawing(pictures, save)
    except BaseException as error:
        error.add_note(
            f"The pictures up to {last_saved} are complete." if last_saved else "Nothing was kept."
        )
        raise


def _write_while_drawing(pictures: Iterable[Pixels], write: Callable[[int, Pixels], None]) -> None:
    """Each picture is written while the next is drawn. However this ends, no write is left under way.

    Ctrl-C interrupts only the main thread, so it never tears a write. The writer starts before the first
    picture, since a thread whose start is interrupted could not be waited for.
    """
    queue = SimpleQueue[Pixels | None]()  # None ends it
    idle = Semaphore()

    def write_all() -> None:
        number = 0
        while (pixels := queue.get()) is not None:
            write(number, pixels)
            number += 1
            idle.release()

    writer = in_thread(write_all)
    writer.add_done_callback(lambda _: idle.release())
    try:
        for pixels in pictures:
            idle.acquire()
            if writer.done():  # a write has failed
                break
            queue.put(pixels.copy())
    finally:
        queue.put(None)
        _wait_for(writer)
    writer.result()


def _wait_for(writer: Future[None]) -> None:
    """Ctrl-C is put off until the writer has finished, since exiting would kill its thread."""
    try:
        wait([writer])
    except KeyboardInterrupt:
        _wait_for(writer)
        raise


def _try_to_close(encoder: Encoder | GifEncoder) -> bool:
    with suppress(av.FFmpegError, OSError):
        encoder.close()
        return True
    return False


def _describe_kept(partial: Path) -> str:
    """The frames are counted by reading the file back. A file with nothing to play is removed."""
    frames = 0
    with suppress(av.FFmpegError, OSError, IndexError), av.open(str(partial)) as film:
        for packet in film.demux(video=0):
            if packet.size > 0:
                frames += 1
    if frames:
        return f"The first {frames:,} frames are in {partial}"
    partial.unlink(missing_ok=True)
    return "Nothing was kept"
