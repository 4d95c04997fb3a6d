"""The one place where errors become messages and exit statuses."""

import errno
import os
import stat
import sys
from collections.abc import Callable, Sequence
from functools import partial, wraps
from typing import NamedTuple, NoReturn, TextIO

from app.errors import Failure
from app.files import Saved
from app.interruptions import forget_interruptions, interruptibly, interruption_count
from app.scene.errors import SceneError, one_line
from swinglab_language import tr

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
    say(tr("Warning: {message}", message=message))


def warn_of(fault: object) -> None:
    """For a sentence that has no full stop yet."""
    warn(tr("{sentence}.", sentence=fault))


def say_error(error: object) -> None:
    say(_error_line(error))


def report_energy(fault: object) -> None:
    """For a solver to call when its energy balance breaks."""
    warn_of(fault)


def report_saved(outputs: Sequence[Saved], message: str = "") -> None:
    """The last step of a command that writes files. `message` is said if each has the name that was wanted.

    Otherwise the command fails, since a script would go on to read another file under that name.
    """
    displaced = [each for each in outputs if each.obstacle]
    if displaced:
        failure = Failure(one_line(displaced[0].explanation))
        for each in displaced[1:]:
            failure.add_note(each.explanation)
        raise failure
    if interruption_count():
        interruption = KeyboardInterrupt()
        paths = ", ".join(str(each.path) for each in outputs)
        interruption.add_note(message or tr("Saved {path}", path=paths))
        raise interruption
    if message:
        say(message)


def reporting_errors(command: Callable[..., None]) -> Callable[..., None]:
    """The command, with each expected error turned into a message and an exit status."""

    @wraps(command)
    def run(**arguments: object) -> None:
        try:
            interruptibly(partial(command, **arguments))
            sys.stdout.flush()
        except (Exception, KeyboardInterrupt) as error:
            if _is_closed_pipe(error):
                _exit(DONE)  # the reader, such as head, has all that it wants
            report = _explain(error)
            say(report.message)
            for note in getattr(error, "__notes__", ()):
                say(one_line(note))
            _exit(report.status)
        finally:
            forget_interruptions()

    return run


def _explain(error: BaseException) -> ErrorReport:
    """An unexpected error is a bug, and is raised again for its traceback."""
    if _is_interruption(error):
        return ErrorReport(INTERRUPTED, tr("Interrupted."))
    if isinstance(error, SceneError):
        return ErrorReport(BAD_INPUT, _error_line(error))
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        return ErrorReport(FAILED, one_line(_error_line(f"{place}{error.strerror or error}")))
    if isinstance(error, MemoryError):
        reason = tr("the computer is out of memory; use fewer members or a smaller picture")
        return ErrorReport(FAILED, _error_line(reason))
    if isinstance(error, Failure):
        return ErrorReport(FAILED, _error_line(error))

    from physics.errors import InvalidValue, Runaway

    if isinstance(error, InvalidValue):
        return ErrorReport(BAD_INPUT, _error_line(error))
    if isinstance(error, Runaway):
        return ErrorReport(FAILED, _error_line(error))
    if interruption_count():  # a library may raise an error of its own that keeps no trace of the cause
        return ErrorReport(INTERRUPTED, tr("Interrupted."))
    raise error


def _error_line(error: object) -> str:
    return tr("Error: {message}", message=error)


def _is_closed_pipe(error: BaseException) -> bool:
    """Windows calls it an invalid argument. An output file's error would have the file's name."""
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None and stat.S_ISFIFO(os.fstat(1).st_mode)
    return isinstance(error, BrokenPipeError)


def _is_interruption(error: BaseException | None) -> bool:
    """Ctrl-C inside an import or a compiler comes out wrapped in some other error."""
    if error is None:
        return False
    return isinstance(error, KeyboardInterrupt) or _is_interruption(error.__context__)


def _exit(status: int) -> NoReturn:
    forget_interruptions()
    try:
        interruptibly(sys.stdout.flush)  # a pipe whose reader has stalled would hold it for ever
    except (OSError, KeyboardInterrupt):
        _discard(sys.stdout)
    sys.exit(status)


def _discard(stream: TextIO) -> None:
    """Python would otherwise try the stream again on exit, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
