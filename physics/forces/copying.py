"""Copying a user's function together with all the state that it can reach."""

import os
import site
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from functools import partial
from pathlib import Path
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any, TypeVar

from physics.errors import InvalidValue
from swinglab_language import tr

F = TypeVar("F")

# The global variables of code in these folders are no part of a user's state.
LIBRARIES = (
    *map(sysconfig.get_path, ("stdlib", "purelib", "platlib")),
    site.getusersitepackages(),
    f"{Path(__file__).parents[1]}{os.sep}",
)


def copied(function: F) -> F:
    """What cannot be copied is shared."""
    copy: F = _Copier().copy(function, "control")
    return copy


def separate_copy(function: F) -> F:
    """Raises InvalidValue if any of its state cannot be copied."""
    copier = _Copier()
    copy: F = copier.copy(function, "control")
    if copier.shared:
        reason = tr(
            "each member needs a copy of the function, but its variable {name} "
            "cannot be copied. Simulate one start at a time",
            name=copier.shared[0],
        )
        raise InvalidValue("control", function, reason)
    return copy


class _Copier:
    """Modules and classes are shared."""

    def __init__(self) -> None:
        self.shared: list[str] = []  # the names of what could not be copied
        self._copies: dict[int, Any] = {}
        self._globals: dict[int, dict[str, Any]] = {}

    def copy(self, value: Any, name: str) -> Any:
        if id(value) in self._copies:
            return self._copies[id(value)]
        if isinstance(value, ModuleType | type):
            return value
        try:
            return self._copy_of(value, name)
        except Exception:
            self.shared.append(name)
            return value

    def _copy_of(self, value: Any, name: str) -> Any:
        if isinstance(value, FunctionType):
            return value if _is_library(value) and not value.__closure__ else self._function(value)
        if isinstance(value, MethodType):
            return MethodType(self.copy(value.__func__, name), self.copy(value.__self__, name))
        if isinstance(value, partial):
            parts = value.func, value.args, value.keywords
            function, arguments, keywords = (self.copy(each, name) for each in parts)
            return partial(function, *arguments, **keywords)
        # `deepcopy` shares functions, unless it finds their copies in its table.
        for held in _functions_in(value, set()):
            self.copy(held, name)
        return deepcopy(value, self._copies)

    def _function(self, function: FunctionType) -> FunctionType:
        """Copies of functions that shared a global or an enclosed variable share its copy."""
        originals = variables = function.__globals__
        names: set[str] = set()
        if not _is_library(function):
            variables = self._globals.setdefault(id(originals), dict(originals))
            names = originals.keys() & set(_names_in(function.__code__))
        enclosed = function.__closure__ or ()
        new = [cell for cell in enclosed if id(cell) not in self._copies]
        self._copies |= {id(cell): CellType() for cell in new}
        copy = FunctionType(
            function.__code__, variables, closure=tuple(self._copies[id(c)] for c in enclosed)
        )
        self._copies[id(function)] = copy  # before its variables, one of which may be itself
        for name in names:
            variables[name] = self.copy(originals[name], name)
        for name, cell in zip(function.__code__.co_freevars, enclosed, strict=True):
            with suppress(ValueError):  # it has no value yet
                self._copies[id(cell)].cell_contents = self.copy(cell.cell_contents, name)
        for name in ("__defaults__", "__kwdefaults__", "__dict__"):
            setattr(copy, name, self.copy(getattr(function, name), name))
        return copy


def _is_library(function: FunctionType) -> bool:
    return function.__code__.co_filename.startswith(LIBRARIES)


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _functions_in(value: Any, seen: set[int]) -> Iterator[FunctionType]:
    if id(value) in seen or isinstance(value, type | ModuleType):
        return
    seen.add(id(value))
    if isinstance(value, FunctionType):
        yield value
        return
    if isinstance(value, list | tuple):
        held = value
    else:
        held = list((value if isinstance(value, dict) else getattr(value, "__dict__", {})).values())
    for each in held:
        yield from _functions_in(each, seen)
