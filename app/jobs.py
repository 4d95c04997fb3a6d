"""The one place where background work starts, in a thread or in a process."""

import atexit
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import redirect_stdout, suppress
from pkgutil import resolve_name
from threading import Event, Thread
from typing import IO, Any, NamedTuple, Self, TypeVar

from app.errors import Failure
from swinglab_language import tr
from swinglab_language.catalogues import choose_language, current_language

T = TypeVar("T")

WINDOWS_LOW_PRIORITY = getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0)
WINDOWS_NEW_GROUP = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
POLL_SECONDS = 1 / 30
PIPE_BYTES = 2**18  # where it can be chosen, so that a picture arrives in few pieces

_subprocesses: set["subprocess.Popen[bytes]"] = set()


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
    """Call `package.module:function` at a low priority, and wait for its result.

    Raises Failure, or the function's own OSError.

    Compiling, SymPy and Matplotlib hold the interpreter's lock for a long time, so a thread would not do.
    The function is given by name so that this process need not import it.
    """
    with _start_process("once", WINDOWS_LOW_PRIORITY, stderr=subprocess.PIPE) as process:
        try:
            output, errors = process.communicate(pickle.dumps((function, arguments)))
        finally:
            _subprocesses.discard(process)
            process.kill()
    if process.returncode:
        lines = errors.decode(errors="replace").strip().splitlines()
        raise Failure(lines[-1] if lines else tr("it was stopped"))
    result = pickle.loads(output)
    if isinstance(result, OSError):
        raise result
    return result


class WorkerStopped(Exception):
    """Its process has ended."""


class Worker:
    """A process that answers one call after another. Its kernels use so many `threads`.

    One thread uses it, in a `with` block. Any thread may `kill` it.
    If it `prints`, all that it prints goes to this process's standard error.
    """

    def __init__(self, threads: int, prints: bool = False) -> None:
        environment = os.environ | {"NUMBA_NUM_THREADS": str(threads), "OPENBLAS_NUM_THREADS": "1"}
        self._process = _start_process(
            "many", stderr=None if prints else subprocess.DEVNULL, env=environment, pipesize=PIPE_BYTES
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        with suppress(OSError):  # a call may have been cut short, and its rest cannot be sent
            self._process.__exit__(None, None, None)

    def set_up(self, factory: str, *arguments: object) -> None:
        """What `package.module:factory` returns there will answer the calls."""
        self.call(factory, *arguments)

    def call(self, *arguments: object) -> Any:
        """Raises WorkerStopped, or whatever the call raised there."""
        assert self._process.stdin and self._process.stdout
        try:
            _send(arguments, self._process.stdin)
            result = pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise WorkerStopped from None
        if isinstance(result, Exception):
            raise result
        return result

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()
        _subprocesses.discard(self._process)


def _start_process(calls: str, priority: int = 0, **options: Any) -> "subprocess.Popen[bytes]":
    process = subprocess.Popen(
        # -P: never import from the user's folder
        [sys.executable, "-P", "-m", __name__, str(os.getpid()), calls, current_language()],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        process_group=0 if os.name == "posix" else None,  # Ctrl-C in the terminal must not reach it
        creationflags=WINDOWS_NEW_GROUP | priority,
        **options,
    )
    _subprocesses.add(process)
    return process


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe, protocol=5)  # which writes arrays without copying them
    pipe.flush()


@atexit.register
def _kill_subprocesses() -> None:
    for process in _subprocesses.copy():
        process.kill()
        process.wait()


class AwaitedOutput(NamedTuple):
    """What a job writes, for which quitting waits."""

    name: str
    progress: Callable[[], float] = lambda: 0.0  # from 0 to 1


class Job(NamedTuple):
    future: Future[Any]
    then: Callable[[Any], None] | None
    failed: Callable[[Exception], None]
    output: AwaitedOutput | None


class Jobs:
    """A window's background work. A failure is handed to `report`, and never ends the window."""

    def __init__(self, report: Callable[[Exception], None]) -> None:
        self.cut_short = Event()  # a long job looks at this, and stops with what it has
        self._report = report
        self._running: list[Job] = []

    def start(
        self,
        work: Callable[[], T],
        then: Callable[[T], None] | None = None,
        failed: Callable[[Exception], None] | None = None,
        output: AwaitedOutput | None = None,
    ) -> None:
        """`collect` gives the result to `then`, or the error to `failed`, which replaces the usual report."""
        self._running.append(Job(in_thread(work), then, failed or self._report, output))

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

    def finish(self, while_waiting: Callable[[list[AwaitedOutput]], None] = lambda outputs: None) -> None:
        """Wait for the jobs that write outputs, and drop the rest. `while_waiting` may set `cut_short`."""
        self._running = [job for job in self._running if job.output]
        while self._running:
            while_waiting([job.output for job in self._running if job.output])
            if self.cut_short.is_set():
                _kill_subprocesses()
            wait([job.future for job in self._running], POLL_SECONDS)
            self.collect()


def _serve() -> None:
    """The other end of `in_subprocess`, or of a Worker."""
    in_thread(lambda: _end_with_parent(int(sys.argv[1])))
    choose_language(sys.argv[3])
    answer = _answer_once if sys.argv[2] == "once" else _answer_many
    # The pipes are moved aside, so that neither input() nor a library's printing can spoil them.
    calls = os.fdopen(os.dup(0), "rb")
    answers = os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(2 if sys.stderr else nothing, 1)
    with redirect_stdout(sys.stderr):
        answer(calls, answers)


def _answer_once(calls: IO[bytes], answers: IO[bytes]) -> None:
    with suppress(AttributeError, OSError):
        os.nice(10)
    function, arguments = pickle.load(calls)
    try:
        result = resolve_name(function)(*arguments)
    except OSError as error:
        result = error
    _send(result, answers)


def _answer_many(calls: IO[bytes], answers: IO[bytes]) -> None:
    """Until the first error, which is the last answer."""
    try:
        factory, *arguments = pickle.load(calls)
        function = resolve_name(factory)(*arguments)
        _send(None, answers)
        while True:
            _send(function(*pickle.load(calls)), answers)
    except Exception as error:
        _send(error, answers)


def _end_with_parent(parent: int) -> None:
    """A parent that is killed cannot end this process."""
    if sys.platform == "win32":  # where an orphan keeps its parent's number
        import psutil

        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
    else:
        while os.getppid() == parent:
            time.sleep(POLL_SECONDS)
    os._exit(1)


if __name__ == "__main__":
    _serve()
