"""Work that can stop partway when a frame has no time left, and go on in the next frame."""

from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count
from typing import Any, TypeAlias, TypeVar

from physics.control.lines import before_line

T = TypeVar("T")

WORK_PER_PIECE = 2_000_000  # member-stages: a few milliseconds
LINES_PER_PIECE = 4  # of a path through waypoints

Pieces: TypeAlias = Generator[None, None, T]  # it yields after each piece of work, and returns its result

_must_stop = ContextVar[Callable[[], bool]]("must_stop", default=lambda: False)


class Unfinished(Exception):
    """Nothing has changed yet. The same call, made again, goes on from where this one stopped."""


@contextmanager
def stopping_when(must_stop: Callable[[], bool]) -> Iterator[None]:
    """For a thread that must not wait. Without it, work is always finished."""
    token = _must_stop.set(must_stop)
    try:
        yield
    finally:
        _must_stop.reset(token)


def time_is_up() -> bool:
    return _must_stop.get()()


@contextmanager
def planning_in_pieces() -> Iterator[None]:
    """Planning a long path raises Unfinished when the time is up."""
    lines = count()

    def check() -> None:
        if next(lines) >= LINES_PER_PIECE and time_is_up():
            raise Unfinished

    token = before_line.set(check)
    try:
        yield
    finally:
        before_line.reset(token)


class Resumable:
    """It keeps the work that last stopped. That work must change nothing, since it may never be finished."""

    def __init__(self) -> None:
        self._stopped: dict[object, Pieces[Any]] = {}

    def result(self, key: object, pieces: Pieces[T]) -> T:
        """Goes on with the stopped work instead, if that had an equal key. Raises Unfinished."""
        pieces = self._stopped.get(key, pieces)
        self._stopped = {}
        while True:
            try:
                next(pieces)
            except StopIteration as finished:
                result: T = finished.value
                return result
            if time_is_up():
                self._stopped = {key: pieces}
                raise Unfinished
