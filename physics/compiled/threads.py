"""Sharing a kernel's work between threads.

A plain pool rather than Numba's `parallel=True`, whose back ends either abort when two threads enter
at once or spin on an idle core.
"""

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache
from typing import TypeVar

import numba

T = TypeVar("T")

THREADS: int = numba.config.NUMBA_NUM_THREADS


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, since a forked child inherits the pool but not its threads."""
    return ThreadPoolExecutor(THREADS - 1, thread_name_prefix="kernel")


def submit(work: Callable[[], T]) -> Future[T]:
    """Run it on one of the pool's threads. `share` does without that one, so no core is oversubscribed."""
    return _pool(os.getpid()).submit(work)


def share(work: Callable[[int, int], object], count: int, pieces: int = THREADS, multiple: int = 1) -> None:
    """Call `work(start, stop)` over range(count), in up to `pieces` cut at multiples of `multiple`."""
    if pieces <= 1 or count <= multiple:
        work(0, count)
        return
    size = -(-count // (pieces * multiple)) * multiple
    starts = iter(range(0, count, size))

    def take_pieces() -> None:
        for start in starts:
            work(start, min(start + size, count))

    helpers = [_pool(os.getpid()).submit(take_pieces) for _ in range(min(pieces, THREADS) - 1)]
    try:
        take_pieces()
    finally:
        # A helper that the pool has not started, being busy with another caller, is not waited for.
        started = [helper for helper in helpers if not helper.cancel()]
        wait(started)
    for helper in started:
        helper.result()
