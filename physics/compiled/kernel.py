"""Kernels: functions with one declared signature, compiled on first use and cached on disk."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

import numba

from physics.compiled.cache import compile_cached

F = TypeVar("F", bound=Callable[..., Any])

OPTIONS = {"error_model": "numpy", "fastmath": {"contract"}}


def inline(function: F) -> F:
    """A helper that only kernels call."""
    return numba.njit(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, **OPTIONS)(function)


class Kernel:
    """Called from Python. It releases the GIL, so threads can share its work."""

    def __init__(self, function: Callable[..., Any], signature: Any) -> None:
        self.function, self.signature = function, signature

    @cached_property
    def compiled(self) -> Any:
        return compile_cached(self.function, self._build)

    @property
    def ready(self) -> bool:
        return "compiled" in self.__dict__

    def prepare(self) -> None:
        """Compile now, so that no later call has to wait."""
        _ = self.compiled

    def __call__(self, *arguments: Any) -> Any:
        return self.compiled(*arguments)

    def _build(self, cache: bool) -> Any:
        jit = numba.njit(self.signature, cache=cache, nogil=True, no_cfunc_wrapper=True, **OPTIONS)
        return jit(self.function)


class Callback(Kernel):
    """Called from other kernels by its address, so one compiled stepper serves every mechanism."""

    @property
    def address(self) -> int:
        return self.compiled.address

    def _build(self, cache: bool) -> Any:
        return numba.cfunc(self.signature, cache=cache, **OPTIONS)(self.function)


def kernel(signature: Any) -> Callable[[Callable[..., Any]], Kernel]:
    return lambda function: Kernel(function, signature)
