"""Compiling kernels in other processes, which hand them over through the disk cache.

One process compiles only one kernel at a time, and holds the interpreter's lock for most of that time.
"""

import gc
from collections.abc import Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from pkgutil import resolve_name
from threading import Lock

from app.errors import Failure
from app.jobs import in_subprocess, in_thread
from physics.compiled import threads
from physics.compiled.kernel import Kernel
from physics.custom.generated import Generated, is_cached

MOST_PROCESSES = 3  # each holds its own Numba, and must warm it up

_one_at_a_time = Lock()


def prepare_kernel(kernel: Kernel) -> None:
    """As `kernel.prepare`. A custom system's kernels are compiled into the cache by another process."""
    if isinstance(kernel, Generated) and not kernel.ready:
        # Should that fail, or the cache be unwritable, they are compiled here after all.
        with _one_at_a_time, suppress(Failure, OSError):
            if kernel.source.store() and not kernel.source.is_cached:
                in_subprocess("physics.custom.generated:fill_cache", kernel.source.text)
    kernel.prepare()


def prepare_soonest(kernels: Sequence[Kernel]) -> None:
    """This process starts from the first kernel, and the spare cores start from the last."""
    _start_compiling(kernels[::-1], threads.THREADS - 1)
    _prepare_each(kernels)


def prepare_in_background(kernels: Sequence[Kernel]) -> None:
    """This process only loads them, unless the others fail."""
    wait(_start_compiling(kernels, max(1, threads.THREADS - 1)))
    for kernel in kernels:
        prepare_kernel(kernel)


def share_compiled(kernels: Sequence[Kernel]) -> float:
    return sum(map(is_compiled, kernels)) / max(1, len(kernels))


def is_compiled(kernel: Kernel) -> bool:
    return kernel.ready or is_cached(kernel)


def _start_compiling(kernels: Sequence[Kernel], spare_cores: int) -> list[Future[None]]:
    missing = [each.function for each in kernels if not isinstance(each, Generated) and not is_compiled(each)]
    names = [f"{function.__module__}:{function.__name__}" for function in missing]
    count = min(spare_cores, MOST_PROCESSES, len(names))
    fill_cache = partial(in_subprocess, f"{__name__}:_fill_cache")
    return [in_thread(partial(fill_cache, names[k::count])) for k in range(count)]


def _fill_cache(names: list[str]) -> None:
    _prepare_each([resolve_name(name) for name in names])


def _prepare_each(kernels: Sequence[Kernel]) -> None:
    gc.disable()  # the compiler makes so many objects that collecting would take a tenth of its time
    try:
        for kernel in kernels:
            kernel.prepare()
    finally:
        gc.enable()
