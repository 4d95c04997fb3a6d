"""Compiling a kernel while the window runs."""

from contextlib import suppress
from threading import Lock

from app.errors import Failure
from app.jobs import in_subprocess
from physics.compiled.kernel import Kernel
from physics.custom.generated import Generated

_one_at_a_time = Lock()


def prepare_kernel(kernel: Kernel) -> None:
    """As `kernel.prepare`. A custom system's kernels are compiled into the cache by another process."""
    if isinstance(kernel, Generated) and not kernel.ready:
        # Should that fail, or the cache be unwritable, they are compiled here after all.
        with _one_at_a_time, suppress(Failure, OSError):
            if kernel.source.store() and not kernel.source.is_cached:
                in_subprocess("physics.custom.generated:fill_cache", kernel.source.text)
    kernel.prepare()
