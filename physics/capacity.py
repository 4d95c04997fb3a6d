"""Refusing work that cannot fit in this computer's memory, before any of it is allocated."""

import sys
from contextlib import suppress
from pathlib import Path

from physics.errors import InvalidValue
from swinglab_language import tr

FLOAT_BYTES = 8
ALWAYS_FITS = 64 * 2**20  # bytes; not worth asking the system about

# A container's limit, under each version of Linux's control groups. psutil sees only the whole machine.
CONTAINER_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))


def check_fits(needed: int, key: str, value: object, advice: str, freed: int = 0) -> None:
    """Raises InvalidValue unless there is room for `needed` bytes, once `freed` bytes are given back."""
    if needed <= ALWAYS_FITS:
        return
    available = available_bytes() + freed
    if needed > available:
        reason = tr(
            "needs {needed} of memory, and {available} is available; {advice}",
            needed=_size_text(needed),
            available=_size_text(available),
            advice=advice,
        )
        raise InvalidValue(key, value, reason)


def available_bytes() -> int:
    """What this process can still take, swap included."""
    import psutil  # here, since most runs never ask

    process = psutil.Process()
    used = process.memory_info()
    swap = 0
    with suppress(RuntimeError):  # on a Windows computer whose performance counters are switched off
        swap = psutil.swap_memory().free
    rooms: list[int] = [psutil.virtual_memory().available + swap]
    for path in CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # there is no such file, or it says "max"
            rooms.append(int(path.read_text()) - used.rss + swap)
    if sys.platform == "linux":
        limit, _ = process.rlimit(psutil.RLIMIT_AS)  # as `ulimit -v` sets it
        if limit != psutil.RLIM_INFINITY:
            rooms.append(limit - used.vms)
    return max(0, min(rooms))


def _size_text(size: int) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"
