"""The one place where background work starts, in a thread or in a process."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import redirect_stdout, suppress
from pkgutil import resolve_name
from threading import Thread
from typing import Any, NamedTuple, TypeVar

from app.errors import Failure

T = TypeVar("T")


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


def in_kernel_pool(work: Callable[[], T]) -> Future[T]:
    """For stepping. It takes one of the kernels' own threads, so no core is given two."""
    from physics.compiled import threads  # a subprocess lowers its priority before any heavy import

    return threads.submit(work)


def in_subprocess(function: str, *arguments: object) -> Any:
    """Call `package.module:function` at a low priority, and wait for its result. Raises Failure.

    Compiling, SymPy and Matplotlib hold the interpreter's lock for a long time, so a thread would not do.
    The function is given by name so that this process need not import it.
    """
    result = subprocess.run(
        [sys.executable, "-P", "-m", __name__],  # -P: never import from the user's folder
        input=pickle.dumps((function, arguments)),
        capture_output=True,
        creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
    )
    if result.returncode:
        lines = result.stderr.decode(errors="replace").strip().splitlines()
        raise Failure(lines[-1] if lines else "it was stopped")
    return pickle.loads(result.stdout)


class Job(NamedTuple):
    future: Future[Any]
    then: Callable[[Any], None] | None
    failed: Callable[[Exception], None]
    must_finish: bool


class Jobs:
    """A window's background work. A failure is handed to `report`, and never ends the window."""

    def __init__(self, report: Callable[[Exception], None]) -> None:
        self._report = report
        self._running: list[Job] = []

    def start(
        self,
        work: Callable[[], T],
        then: Callable[[T], None] | None = None,
        failed: Callable[[Exception], None] | None = None,
        must_finish: bool = False,
    ) -> None:
        """`collect` gives the result to `then`, or the error to `failed`, which replaces the usual report."""
        self._running.append(Job(in_thread(work), then, failed or self._report, must_finish))

    def collect(self) -> None:
        """Call this on the window's thread, once a frame."""
        finished = [job for job in self._running if job.future.done()]
        for job in finished:
            self._running.remove(job)
            try:
                result = job.future.result()
                if job.then:
                    job.then(result)
            except Exception as error:
                job.failed(error)

    def finish(self) -> None:
        """Wait for the work that must finish, and drop the rest."""
        self._running = [job for job in self._running if job.must_finish]
        wait([job.future for job in self._running])
        self.collect()


def _serve() -> None:
    """The other end of `in_subprocess`."""
    with suppress(AttributeError, OSError):
        os.nice(10)
    function, arguments = pickle.load(sys.stdin.buffer)
    with redirect_stdout(sys.stderr):
        result = resolve_name(function)(*arguments)
    pickle.dump(result, sys.stdout.buffer)


if __name__ == "__main__":
    _serve()
