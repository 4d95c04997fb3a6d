"""Writing a stream of pictures, so that whatever stops it leaves something that plays."""

import os
import re
import shutil
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import av

from app.errors import Failure
from app.export.pictures import save_picture
from app.export.video import Encoder, Pixels
from app.files import unused_path
from app.film.gif import GifEncoder

NUMBER = re.compile(r"%(0[1-9])?d")  # in the name of a sequence of pictures


def partial_path(path: Path) -> Path:
    """Where a film is written until it is complete: in plain sight, since a kill leaves it there."""
    path = Path(os.path.realpath(path)) if path.is_symlink() else path
    return unused_path(path.parent, f"{path.stem}-partial", path.suffix)


def save_film(pictures: Iterable[Pixels], encoder: Encoder | GifEncoder, path: Path) -> None:
    """Only a complete film moves from the encoder's path to `path`. A note on an error says what is kept."""
    try:
        _overlapped(pictures, lambda number, pixels: encoder.write(encoder.prepare(pixels)))
        encoder.close()
    except BaseException as error:
        if isinstance(error, av.FFmpegError | OSError) or not _closed(encoder):
            encoder.abandon()
        if isinstance(error, av.FFmpegError):
            error = Failure(f"cannot write {path}: {error.strerror}")
        error.add_note(f"{_kept(encoder.path)}; {path} was not {'changed' if path.exists() else 'written'}.")
        raise error from None
    with suppress(OSError):
        shutil.copymode(path, encoder.path)
    encoder.path.replace(os.path.realpath(path))


def numbered(pattern: Path, number: int) -> Path:
    return pattern.with_name(NUMBER.sub(lambda mark: mark[0] % number, pattern.name))


def save_sequence(pictures: Iterable[Pixels], pattern: Path, comment: str) -> None:
    saved: list[Path] = []

    def save(number: int, pixels: Pixels) -> None:
        save_picture(pixels, numbered(pattern, number), comment, quickly=True)
        saved[:] = [numbered(pattern, number)]

    try:
        _overlapped(pictures, save)
    except BaseException as error:
        error.add_note(f"The pictures up to {saved[0]} are complete." if saved else "Nothing was kept.")
        raise


def _overlapped(pictures: Iterable[Pixels], write: Callable[[int, Pixels], None]) -> None:
    """Each is written while the next is drawn. On its own thread, a write is never torn by Ctrl-C."""
    with ThreadPoolExecutor(1, "encoder") as pool:
        writing: Future[None] | None = None
        for number, pixels in enumerate(pictures):
            if writing:
                writing.result()
            writing = pool.submit(write, number, pixels.copy())
        if writing:
            writing.result()


def _closed(encoder: Encoder | GifEncoder) -> bool:
    with suppress(av.FFmpegError, OSError):
        encoder.close()
        return True
    return False


def _kept(partial: Path) -> str:
    """Found by reading it back. A file with nothing to play is removed."""
    frames = 0
    with suppress(av.FFmpegError, OSError, IndexError), av.open(str(partial)) as film:
        for packet in film.demux(video=0):
            frames += packet.size > 0
    if frames:
        return f"The first {frames:,} frames are in {partial}"
    partial.unlink(missing_ok=True)
    return "Nothing was kept"
