"""Typeset equations, kept in memory and on disk, since deriving and typesetting them takes seconds."""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Generic, TypeVar

from app.errors import Failure
from app.jobs import in_subprocess
from physics.compiled.cache import cache_root, keep, source_digest

T = TypeVar("T")


class TypesetStore(Generic[T]):
    """What the function `typeset` returns. It lies in the file `source`, and runs in another process."""

    def __init__(self, source: Path, waiting: T, failed: Callable[[str], T]) -> None:
        self._source = source
        self._waiting = waiting
        self._failed = failed
        self._results: dict[object, T] = {}
        self._one_at_a_time = Lock()

    def get(self, key: object) -> T:
        """It is `waiting` until `load` has done its work."""
        return self._results.get(key, self._waiting)

    def load(self, key: object, *arguments: object) -> None:
        """The key holds all that matters of the arguments. It may take seconds, so the window uses a job."""
        if key in self._results:
            return
        with self._one_at_a_time:
            try:
                self._results[key] = self._fetched(key, arguments)
            except (Failure, OSError) as error:
                self._results[key] = self._failed(str(error))

    def _fetched(self, key: object, arguments: tuple[object, ...]) -> T:
        source = self._source
        digest = hashlib.sha256(ascii((key, source_digest(source))).encode()).hexdigest()[:24]
        file = cache_root() / f"equations-{digest}" / "page.pickle"
        with suppress(Exception):  # a damaged file fails to unpickle in many ways
            cached = pickle.loads(file.read_bytes())
            if isinstance(cached, type(self._waiting)):
                return cached
        result: T = in_subprocess(f"app.view.{source.parent.name}.{source.stem}:typeset", *arguments)
        with suppress(OSError):
            keep(file, pickle.dumps(result))
        return result
