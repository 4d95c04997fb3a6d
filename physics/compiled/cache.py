"""Where compiled kernels are kept between launches.

Numba checks only the file that a function stands in, so its cache goes stale when a helper in another
file changes. Each folder here is named by a digest of the file and all it imports from this project.
"""

import hashlib
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
from filelock import FileLock
from numba.core.compiler_lock import global_compiler_lock

from physics.compiled.imports import PROJECT, dependencies, source_of

KEEP_UNUSED_SECONDS = 30 * 24 * 3600
LONGEST_WAIT_SECONDS = 60  # for another process, which may have been suspended


def cache_root() -> Path:
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    return Path(chosen, "swinglab") if chosen else platformdirs.user_cache_path("swinglab", False) / "kernels"


@cache
def source_digest(file: Path, project: Path = PROJECT) -> str:
    digest = hashlib.sha256(numba.__version__.encode())
    for each in dependencies(file, project):
        digest.update(source_of(each))
    return digest.hexdigest()[:16]


def folder_for(function: Callable[..., Any]) -> Path:
    """Its name is short, since Numba adds long names below it, and Windows allows a path 259 characters."""
    file = Path(function.__code__.co_filename)
    identity = f"{file.stem}.{function.__name__}-{source_digest(file)}"
    return cache_root() / hashlib.sha256(identity.encode()).hexdigest()[:16]


def keep(file: Path, content: bytes) -> None:
    """Write a file of the cache so that no other process sees half of it. Raises OSError."""
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = file.with_suffix(f".{os.getpid()}")
    partial.write_bytes(content)
    partial.replace(file)


def compile_cached(function: Callable[..., Any], build: Callable[[bool], Any]) -> Any:
    """Call `build(cache)` with the disk cache, or without it if that cannot be made to work."""
    folder = folder_for(function)
    try:
        if not folder.exists():
            folder.mkdir(parents=True, exist_ok=True)
            _remove_unused(folder.parent)
        # A second process waits here, and then loads what the first has compiled.
        with FileLock(folder / "compiling.lock", timeout=LONGEST_WAIT_SECONDS), _caching_in(folder):
            return build(True)
    except OSError:  # full, read-only, locked for too long, or cleared just now by another process
        return build(False)


@contextmanager
def _caching_in(folder: Path) -> Iterator[None]:
    # Damaged machine code would crash the process, so only a folder with the right checksum is loaded.
    if not _checksum_file(folder).exists():
        for file in _compiled_files(folder):
            file.unlink()
    # Where it cannot write, Numba would fall back on a folder of its own, which can go stale.
    # On Windows, `tempfile` would answer a refusal by trying other names without end.
    (folder / "writable").write_bytes(b"")
    os.utime(folder)
    # The setting is global, so it is put back for any other Numba code in the process.
    with global_compiler_lock:
        before = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = str(folder)
        try:
            yield
        finally:
            numba.config.CACHE_DIR = before
    with suppress(OSError):
        _checksum_file(folder).touch()


def _compiled_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("*/*.nb[ci]"))


def _checksum_file(folder: Path) -> Path:
    """An empty file, named by the digest of the compiled ones."""
    contents = b"".join(file.read_bytes() for file in _compiled_files(folder))
    return folder / f"{hashlib.sha256(contents).hexdigest()[:16]}.checksum"


def _remove_unused(root: Path) -> None:
    for folder in root.iterdir():
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > KEEP_UNUSED_SECONDS:
                shutil.rmtree(folder)
