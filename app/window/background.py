"""Work that would stall a frame: compiling, saving, making thumbnails."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Thread
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")


class Job(NamedTuple):
    future: Future[Any]
    then: Callable[[Future[Any]], None]
    must_finish: bool


def in_thread(work: Callable[[], T]) -> Future[T]:
    """On a daemon thread, so that quitting never waits for a compiler."""
    future = Future[T]()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future


class Background:
    def __init__(self) -> None:
        self._jobs: list[Job] = []

    def start(
        self, work: Callable[[], T], then: Callable[[Future[T]], None], must_finish: bool = False
    ) -> None:
        """`then` is called on the main thread. Quitting waits for work that `must_finish`."""
        self._jobs.append(Job(in_thread(work), then, must_finish))

    def collect(self) -> None:
        for job in [job for job in self._jobs if job.future.done()]:
            self._jobs.remove(job)
            job.then(job.future)

    def finish(self) -> None:
        self._jobs = [job for job in self._jobs if job.must_finish]
        wait([job.future for job in self._jobs])
        self.collect()
