import signal
import sys
import threading
from contextlib import contextmanager

import pytest

from app.interruptions import SIGNALS, forget_interruptions, handle_interruptions


@contextmanager
def disk_full_after(size):
    """No file of this process can grow past this many bytes, even for the superuser."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@contextmanager
def handling_signals():
    """As the program does. Gives a function that sends this process a real signal, at once."""
    handlers = {each: signal.getsignal(each) for each in SIGNALS}
    hook = sys.unraisablehook
    handle_interruptions()
    try:
        yield lambda number=signal.SIGINT: signal.pthread_kill(threading.main_thread().ident, number)
    finally:
        for each, handler in handlers.items():
            signal.signal(each, handler)
        sys.unraisablehook = hook
        forget_interruptions()
