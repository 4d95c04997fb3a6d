"""When Ctrl-C and SIGTERM may stop the program.

A KeyboardInterrupt can land between any two lines, so code that keeps the user's work could never be
safe from it. That code runs with interruptions held, and calls its long calculations `interruptibly`.
"""

import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from math import inf
from typing import TypeVar

T = TypeVar("T")

if sys.platform == "win32":
    SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGBREAK)  # the last is Ctrl-Break
else:
    SIGNALS = (signal.SIGINT, signal.SIGTERM)

# For this long after a KeyboardInterrupt, no other is raised. The first then reaches code that holds them.
QUIET_SECONDS = 1.0


class _SignalState(threading.local):
    """Each thread has its own. Signals reach only the main thread, so work on another is never stopped."""

    held: bool = False
    count: int = 0
    raised_at: float = -inf


_state = _SignalState()


def handle_interruptions() -> None:
    """Make the other signals act as Ctrl-C does, and hold them all from now on."""
    hold_interruptions()
    for number in SIGNALS:
        # A script's background job ignores Ctrl-C.
        if number != signal.SIGINT or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _on_signal)

    from app.jobs import in_thread  # only now, so that a signal during the import is handled too

    def interrupt_again() -> None:
        time.sleep(1.1 * QUIET_SECONDS)
        signal.raise_signal(signal.SIGTERM)

    def on_dropped_exception(dropped: "sys.UnraisableHookArgs") -> None:
        # Python drops an exception raised in a destructor or in one of the compiler's callbacks.
        if issubclass(dropped.exc_type, KeyboardInterrupt):
            in_thread(interrupt_again)
        elif not _state.count:  # an object that was interrupted half made may fail in its destructor
            sys.__unraisablehook__(dropped)

    sys.unraisablehook = on_dropped_exception


def ignore_interruptions() -> None:
    """For the exit, during which Python removes its handlers."""
    for number in SIGNALS:
        signal.signal(number, signal.SIG_IGN)


def hold_interruptions() -> None:
    """From here to the end of the command, they are only counted, except within `interruptibly`."""
    _state.held = True


def interruption_count() -> int:
    return _state.count


def forget_interruptions() -> None:
    _state.count = 0
    _state.raised_at = -inf


def stop_if_interrupted() -> None:
    if _state.count:
        _state.raised_at = time.monotonic()
        raise KeyboardInterrupt


def interruptibly(work: Callable[[], T]) -> T:
    """Do work that can be dropped at any line. An interruption that was held stops it at once.

    This is no context manager, since an interruption could stop one of those before it restored the state.
    """
    held = _state.held
    try:
        _state.held = False
        stop_if_interrupted()
        return work()
    finally:
        _state.held = held


def each_interruptibly(items: Iterable[T]) -> Iterator[T]:
    """Making an item can be interrupted. What the caller does with it cannot."""
    next_item = partial(next, iter(items))
    while True:
        try:
            item = interruptibly(next_item)
        except StopIteration:
            return
        yield item


def uninterrupted(work: Callable[[], T]) -> T:
    """Do brief work that must not stop half way, and then act on any interruption."""
    if _state.held:
        return work()
    try:
        _state.held = True
        result = work()
    finally:
        _state.held = False
    stop_if_interrupted()
    return result


def _on_signal(*_: object) -> None:
    _state.count += 1
    if not _state.held and time.monotonic() > _state.raised_at + QUIET_SECONDS:
        stop_if_interrupted()
