"""The one place where errors become messages and exit statuses."""

import os
import signal
import sys
import time
from collections.abc import Callable
from functools import wraps
from typing import Any, NoReturn

from app.errors import Failure
from app.scene.errors import SceneError, one_line

DONE, FAILED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130


def say(message: str) -> None:
    """Everything but results goes to standard error."""
    try:
        print(message, file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)


def heed_interruptions() -> None:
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


def guarded(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def run(**arguments: Any) -> None:
        try:
            command(**arguments)
            sys.stdout.flush()
        except BrokenPipeError:
            _leave(DONE)  # the reader, such as head, has all that it wants
        except (Exception, KeyboardInterrupt) as error:
            status, message = _explain(error)
            for line in (message, *map(one_line, getattr(error, "__notes__", ()))):
                say(line)
            _leave(status)

    return run


def _explain(error: BaseException) -> tuple[int, str]:
    """Anything else is a bug, and is raised again for its traceback."""
    if _interrupted(error):
        return INTERRUPTED, "Interrupted."
    if isinstance(error, SceneError):
        return BAD_INPUT, f"Error: {error}"
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        return FAILED, one_line(f"Error: {place}{error.strerror or error}")
    if isinstance(error, MemoryError):
        return FAILED, "Error: out of memory; use fewer members or a smaller picture"
    if isinstance(error, Failure):
        return FAILED, f"Error: {error}"

    from physics.errors import InvalidValue, Runaway

    if isinstance(error, InvalidValue | Runaway):
        return BAD_INPUT if isinstance(error, InvalidValue) else FAILED, f"Error: {error}"
    raise error


def _interrupted(error: BaseException | None) -> bool:
    """Ctrl-C inside an import or a compiler comes out wrapped in some other error."""
    return error is not None and (isinstance(error, KeyboardInterrupt) or _interrupted(error.__context__))


def _leave(status: int) -> NoReturn:
    try:
        sys.stdout.flush()
    except OSError:
        _discard(sys.stdout)
    sys.exit(status)


def _discard(stream: Any) -> None:
    """Python would otherwise try the stream again on exit, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
