"""Worker processes that take requests from one queue."""

from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import Generic, NamedTuple, TypeVar

from app.jobs import Worker, in_thread

T = TypeVar("T")


class PoolRequest(NamedTuple, Generic[T]):
    arguments: tuple[object, ...]
    answer: Future[T]


class WorkerPool(Generic[T]):
    """Each worker answers with `factory(*arguments)`, and gets its requests in the order they were made.

    Workers take a while to start, and one that cannot is left out.
    """

    def __init__(self, count: int, threads: int, factory: str, *arguments: object) -> None:
        self.count = count
        self._requests = SimpleQueue[PoolRequest[T] | None]()
        self._workers: list[Worker] = []
        self._ready: list[Worker] = []
        self._lost: list[Worker] = []
        with suppress(OSError):  # the system allows no more processes
            for _ in range(count):
                self._workers.append(Worker(threads))
        for worker in self._workers:
            in_thread(partial(self._serve, worker, factory, arguments))

    @property
    def ready(self) -> int:
        return len(self._ready)

    @property
    def short_of_workers(self) -> bool:
        """Whether any could not be started."""
        return len(self._workers) - len(self._lost) < self.count

    def submit(self, *arguments: object) -> Future[T]:
        answer = Future[T]()
        self._requests.put(PoolRequest(arguments, answer))
        return answer

    def close(self) -> None:
        """At once. Requests that are not yet answered never will be."""
        for worker in self._workers:
            worker.kill()
            self._requests.put(None)

    def _serve(self, worker: Worker, factory: str, arguments: tuple[object, ...]) -> None:
        with worker:
            try:
                worker.set_up(factory, *arguments)
            except Exception:
                self._lost.append(worker)
                return
            self._ready.append(worker)
            while request := self._requests.get():
                try:
                    request.answer.set_result(worker.call(*request.arguments))
                except Exception as error:
                    request.answer.set_exception(error)
                    return
