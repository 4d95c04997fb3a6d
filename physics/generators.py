"""Long work is a generator: it yields its progress after each short piece, and returns its result."""

from collections.abc import Callable, Generator
from typing import TypeVar

Progress = TypeVar("Progress")  # not translated
Other = TypeVar("Other")  # not translated
Result = TypeVar("Result")  # not translated


def result_of(
    work: Generator[Progress, None, Result], show: Callable[[Progress], None] = lambda progress: None
) -> Result:
    """Do all of the work."""
    while True:
        try:
            progress = next(work)
        except StopIteration as end:
            result: Result = end.value
            return result
        show(progress)


def with_progress(
    work: Generator[Progress, None, Result], convert: Callable[[Progress], Other]
) -> Generator[Other, None, Result]:
    """The same work, with its progress told in another way."""
    while True:
        try:
            progress = next(work)
        except StopIteration as end:
            result: Result = end.value
            return result
        yield convert(progress)
