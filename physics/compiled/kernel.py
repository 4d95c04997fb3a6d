"""Kernels: functions with one declared signature, compiled on first use and cached on disk."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar, cast

import numba
from numba.core.compiler_lock import global_compiler_lock

from physics.compiled.cache import compile_cached

F = TypeVar("F", bound=Callable[..., Any])

# Kernels never allocate, so they do without reference counting, which would slow their inner loops.
OPTIONS = {"error_model": "numpy", "fastmath": {"contract"}, "_nrt": False}

_may_compile = ContextVar("may_compile", default=True)


def inline(function: F) -> F:
    """A helper that only kernels call."""
    jit = numba.njit(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, **OPTIONS)
    return cast(F, jit(function))


class NotCompiled(Exception):
    """Raised in place of compiling, inside `never_compiling`."""

    def __init__(self, kernel: "Kernel") -> None:
        super().__init__(kernel.function.__qualname__)
        self.kernel = kernel


@contextmanager
def never_compiling() -> Iterator[None]:
    """For a thread that must not wait. It can hand the kernel to another, and try again later."""
    token = _may_compile.set(False)
    try:
        yield
    finally:
        _may_compile.reset(token)


def may_compile() -> bool:
    return _may_compile.get()


class Kernel:
    """Called from Python. It releases the GIL, unless it is too `brief` to be worth winning that back."""

    def __init__(self, function: Callable[..., Any], signature: Any, brief: bool = False) -> None:
        self.function = function
        self.signature = signature
        self.brief = brief
        self._compiled: Any = None

    @property
    def compiled(self) -> Any:
        if self._compiled is None:
            self.prepare()
        return self._compiled

    @property
    def ready(self) -> bool:
        return self._compiled is not None

    def prepare(self) -> None:
        """Compile now, so that no later call has to wait."""
        if self.ready:
            return
        if not may_compile():
            raise NotCompiled(self)
        with global_compiler_lock:
            if self._compiled is None:  # another thread may have compiled it meanwhile
                self._compiled = self._compile()

    def __call__(self, *arguments: Any) -> Any:
        return self.compiled(*arguments)

    def _compile(self) -> Any:
        return compile_cached(self.function, self._build)

    def _build(self, cache: bool) -> Any:
        jit = numba.njit(self.signature, cache=cache, nogil=not self.brief, no_cfunc_wrapper=True, **OPTIONS)
        return jit(self.function)


class Callback(Kernel):
    """Called from other kernels by its address, so they need no compiling again for each callback."""

    @property
    def address(self) -> int:
        return int(self.compiled.address)

    def _build(self, cache: bool) -> Any:
        return numba.cfunc(self.signature, cache=cache, **OPTIONS)(self.function)


def kernel(signature: Any, brief: bool = False) -> Callable[[Callable[..., Any]], Kernel]:
    return lambda function: Kernel(function, signature, brief)
