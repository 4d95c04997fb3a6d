"""The one place where errors become messages and exit statuses."""

import os
import signal
import sys
import time
from collections.abc import Callable
from functools import wraps
from typing import NamedTuple, NoReturn, TextIO

from app.errors import Failure
from app.scene.errors import SceneError, one_line

DONE = 0
FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130


class ErrorReport(NamedTuple):
    status: int
    message: str


def say(message: str) -> None:
    """Everything but results goes to standard error."""
    try:
        print(message, file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)


def warn(message: str) -> None:
    say(f"Warning: {message}")


def handle_interruptions() -> None:
    """Make SIGTERM clean up as Ctrl-C does, and see that neither is lost."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    from app.jobs import in_thread  # only now, so that a signal during the import is handled too

    def interrupt_soon() -> None:
        time.sleep(0.02)
        signal.raise_signal(signal.SIGTERM)

    def on_dropped_exception(dropped: "sys.UnraisableHookArgs") -> None:
        # Python drops an exception raised in a destructor or in one of the compiler's callbacks.
        if issubclass(dropped.exc_type, KeyboardInterrupt):
            in_thread(interrupt_soon)
        else:
            sys.__unraisablehook__(dropped)

    sys.unraisablehook = on_dropped_exception


def reporting_errors(command: Callable[..., None]) -> Callable[..., None]:
    """The command, with each expected error turned into a message and an exit status."""

    @wraps(command)
    def run(**arguments: object) -> None:
        try:
            command(**arguments)
            sys.stdout.flush()
        except BrokenPipeError:
            _exit(DONE)  # the reader, such as head, has all that it wants
        except (Exception, KeyboardInterrupt) as error:
            report = _explain(error)
            say(report.message)
            for note in getattr(error, "__notes__", ()):
                say(one_line(note))
            _exit(report.status)

    return run


def _explain(error: BaseException) -> ErrorReport:
    """An unexpected error is a bug, and is raised again for its traceback."""
    if _is_interruption(error):
        return ErrorReport(INTERRUPTED, "Interrupted.")
    if isinstance(error, SceneError):
        return ErrorReport(BAD_INPUT, f"Error: {error}")
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        return ErrorReport(FAILED, one_line(f"Error: {place}{error.strerror or error}"))
    if isinstance(error, MemoryError):
        return ErrorReport(FAILED, "Error: out of memory; use fewer members or a smaller picture")
    if isinstance(error, Failure):
        return ErrorReport(FAILED, f"Error: {error}")

    from physics.errors import InvalidValue, Runaway

    if isinstance(error, InvalidValue):
        return ErrorReport(BAD_INPUT, f"Error: {error}")
    if isinstance(error, Runaway):
        return ErrorReport(FAILED, f"Error: {error}")
    raise error


def _is_interruption(error: BaseException | None) -> bool:
    """Ctrl-C inside an import or a compiler comes out wrapped in some other error."""
    if error is None:
        return False
    return isinstance(error, KeyboardInterrupt) or _is_interruption(error.__context__)


def _exit(status: int) -> NoReturn:
    try:
        sys.stdout.flush()
    except OSError:
        _discard(sys.stdout)
    sys.exit(status)


def _discard(stream: TextIO) -> None:
    """Python would otherwise try the stream again on exit, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
