import signal
import sys
import threading
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

import pytest

from app.interruptions import SIGNALS, forget_interruptions, handle_interruptions

windows_only = pytest.mark.skipif(sys.platform != "win32", reason="tests what only Windows does")


def size_limits():
    return pytest.importorskip("resource", reason="needs POSIX's limit on the size of files")


@contextmanager
def disk_full_after(size):
    """No file of this process can grow past this many bytes, even for the superuser."""
    resource = size_limits()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        # Python would keep the cut-short bytecode of any module that is first imported now.
        with patch("sys.dont_write_bytecode", True), patch.dict("os.environ", PYTHONDONTWRITEBYTECODE="1"):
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
        yield _send
    finally:
        for each, handler in handlers.items():
            signal.signal(each, handler)
        sys.unraisablehook = hook
        forget_interruptions()


def _send(number=signal.SIGINT):
    if sys.platform == "win32":
        signal.raise_signal(number)
    else:
        signal.pthread_kill(threading.main_thread().ident, number)


def unwritable_folder():
    return "/proc" if sys.platform == "linux" else pytest.skip("needs /proc, where nobody can write")


def make_link(name, target):
    link = Path(name)
    with suppress(OSError):
        link.symlink_to(target)
    if not link.is_symlink():
        pytest.skip("needs symbolic links, which Windows allows only in its developer mode")
