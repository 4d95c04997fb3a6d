"""Calling a function in a process of its own, at a low priority.

Compiling, SymPy and Matplotlib hold the interpreter's lock for long stretches, so a thread would not do.
"""

import os
import pickle
import subprocess
import sys
from contextlib import redirect_stdout, suppress
from pkgutil import resolve_name
from threading import Lock
from typing import TYPE_CHECKING, Any

from app.errors import Failure

if TYPE_CHECKING:  # the process lowers its priority before any heavy import
    from physics.compiled.kernel import Kernel

_compiling = Lock()


def in_subprocess(function: str, *arguments: object) -> Any:
    """Waits for `package.module:function`, named so that this process need not import it."""
    result = subprocess.run(
        [sys.executable, "-P", "-m", __name__],  # -P: never import from the user's folder
        input=pickle.dumps((function, arguments)),
        capture_output=True,
        creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
    )
    if result.returncode:
        lines = result.stderr.decode(errors="replace").strip().splitlines()
        raise Failure(lines[-1] if lines else "it was stopped")
    return pickle.loads(result.stdout)


def prepare_kernel(kernel: "Kernel") -> None:
    """As `kernel.prepare`. A custom system's kernels are compiled into the cache by another process."""
    from physics.compiled.generated import Generated

    if isinstance(kernel, Generated) and not kernel.ready:
        # Should that fail, or the cache be unwritable, they are compiled here after all.
        with _compiling, suppress(Failure, OSError):
            if kernel.source.store() and not kernel.source.is_cached:
                in_subprocess("physics.compiled.generated:fill_cache", kernel.source.text)
    kernel.prepare()


def _serve() -> None:
    with suppress(AttributeError, OSError):
        os.nice(10)
    function, arguments = pickle.load(sys.stdin.buffer)
    with redirect_stdout(sys.stderr):
        result = resolve_name(function)(*arguments)
    pickle.dump(result, sys.stdout.buffer)


if __name__ == "__main__":
    _serve()
