"""Kernels whose source is written at run time.

Numba caches only what stands in a file, so the source is kept beside the compiled kernels, under its own
digest. What runs is always the text in memory: the file is never read as code.
"""

import hashlib
import os
import sys
from collections.abc import Callable
from functools import cache, cached_property
from types import ModuleType
from typing import Any

from physics.calling import EQUATION, FORCE, VARIED, Routine
from physics.compiled.cache import cache_root, compile_cached, folder_for, keep
from physics.compiled.kernel import Callback, Kernel

# Ends the text of kernels for members that differ in a parameter.
VARIED_MARK = "\n# varied\n"


class Generated(Routine):
    def __init__(self, function: Callable[..., Any], source: "GeneratedSource") -> None:
        is_force = function.__code__.co_argcount == len(FORCE.args)
        signature = FORCE if is_force else EQUATION
        super().__init__(function, VARIED[signature] if source.text.endswith(VARIED_MARK) else signature)
        self.source = source

    @cached_property
    def varied(self) -> Callback:
        return source_of(self.source.text + VARIED_MARK).kernels[self.function.__name__]

    def _compile(self) -> Any:
        return compile_cached(self.function, self._build) if self.source.store() else self._build(False)


class GeneratedSource:
    """A module of equations and forces. Each function that it defines is one of the `kernels`."""

    def __init__(self, text: str) -> None:
        self.text = text
        digest = hashlib.sha256(text.encode()).hexdigest()[:24]
        name = f"custom_{digest}"
        self.file = cache_root() / digest / "custom.py"  # Numba repeats both names in its own paths
        # Numba finds a cached function's module by its name.
        module = sys.modules[name] = ModuleType(name)
        exec(compile(text, self.file, "exec"), vars(module))
        self.kernels = {
            key: Generated(each, self)
            for key, each in vars(module).items()
            if getattr(each, "__module__", None) == name
        }

    def store(self) -> bool:
        """See that the file holds the text. False if it cannot be made to."""
        try:
            if not self.file.is_file() or self.file.read_bytes() != self.text.encode():
                keep(self.file, self.text.encode())
            os.utime(self.file.parent)
        except OSError:
            return False
        return True

    @property
    def is_cached(self) -> bool:
        """Whether every kernel has been compiled before, so that preparing it should be quick."""
        return self.store() and all(map(is_cached, self.kernels.values()))


# Never forgotten, since a stepper holds only the addresses of its kernels.
source_of = cache(GeneratedSource)


def fill_cache(text: str) -> None:
    for kernel in GeneratedSource(text).kernels.values():
        kernel.prepare()


def is_cached(kernel: Kernel) -> bool:
    try:
        return any(folder_for(kernel.function).glob("*/*.nbc"))
    except OSError:
        return False
