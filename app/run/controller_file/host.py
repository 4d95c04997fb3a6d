"""The user's controller file, as it runs in a process of its own."""

import faulthandler
import reprlib
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from types import FrameType, ModuleType
from typing import NamedTuple

import numpy as np

from swinglab_language import tr

LONGEST_REASON = 300  # characters
LIBRARY_FOLDERS = {"site-packages", "dist-packages"}


class Answer(NamedTuple):
    torque: tuple[float, ...]
    fault: str | None  # in place of the torque
    files: list[str]  # the user's files that it is newly known to use
    seconds: float = 0.0  # that the function took


class Unusable(Exception):
    """What the file defines or returns is of no use. The message says why."""


class ControllerHost:
    """It reads the file at the first call. Nothing that the file raises gets out."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._control: Callable[..., object] | None = None
        self._frame: FrameType | None = None  # of the latest call, which tells where that returned
        self._module_count = len(sys.modules)
        sys.argv = [str(path)]
        sys.path.insert(0, str(path.parent))
        sys.dont_write_bytecode = True  # which could hide a second save within one second
        if sys.__stderr__:
            faulthandler.enable(sys.__stderr__)

    def __call__(self, t: float, q: list[float], v: list[float]) -> Answer:
        try:
            self._control = self._control or self._load()
            began = perf_counter()
            sys.setprofile(self._note_frame)
            returned = self._control(t, np.array(q), np.array(v))
            seconds = perf_counter() - began
            return Answer(_torque_in(returned, len(q)), None, self._imported_files(), seconds)
        except BaseException as error:
            places = self._places_of(error)
            fault = self._fault(error, places, t)
            return Answer((), fault, [*self._imported_files(), *(file for file, _ in places)])

    def _load(self) -> Callable[..., object]:
        module = sys.modules["__controller__"] = ModuleType("__controller__")
        module.__file__ = str(self._path)
        exec(compile(self._path.read_bytes(), self._path, "exec"), vars(module))
        control: object = vars(module).get("control")
        if not callable(control):
            raise Unusable(tr("the file must define a function control(t, q, v)"))
        return control

    def _note_frame(self, frame: FrameType, event: str, _: object) -> None:
        if event == "call":
            self._frame = frame
            sys.setprofile(None)

    def _is_own(self, file: str) -> bool:
        """Whether it is beside the controller file or below it, and is not part of a library there."""
        path = Path(file)
        if file == __file__ or not path.is_relative_to(self._path.parent):
            return False
        return not LIBRARY_FOLDERS.intersection(path.relative_to(self._path.parent).parts)

    def _imported_files(self) -> list[str]:
        new = (
            list(sys.modules.values())[self._module_count :] if len(sys.modules) > self._module_count else []
        )
        self._module_count = len(sys.modules)
        files = [vars(module).get("__file__") for module in new if isinstance(module, ModuleType)]
        return [file for file in files if isinstance(file, str) and self._is_own(file)]

    def _places_of(self, error: BaseException) -> list[tuple[str, int]]:
        """The user's files and lines that led to it. The innermost comes last."""
        calls = list(traceback.walk_tb(error.__traceback__))
        if isinstance(error, Unusable) and self._frame:
            calls = [(self._frame, self._frame.f_lineno)]
        places = [(frame.f_code.co_filename, line) for frame, line in calls]
        if isinstance(error, SyntaxError) and error.filename and error.lineno:
            places.append((error.filename, error.lineno))
        places = [(file, line) for file, line in places if self._is_own(file)]
        code = getattr(self._control, "__code__", None)
        if code and not places:  # the call itself failed, as it does with other arguments
            return [(code.co_filename, code.co_firstlineno)]
        return places

    def _fault(self, error: BaseException, places: list[tuple[str, int]], t: float) -> str:
        place = (
            tr("{file}, line {line}", file=Path(places[-1][0]).name, line=places[-1][1])
            if places
            else self._path.name
        )
        reason = " ".join(_reason(error).split())[:LONGEST_REASON].rstrip(".")
        return (
            tr("{place}, at t = {t:.6g} s: {reason}", place=place, t=t, reason=reason)
            if self._control
            else f"{place}: {reason}"
        )


def _reason(error: BaseException) -> str:
    if isinstance(error, Unusable):
        return str(error)
    if isinstance(error, SystemExit):
        return tr("it called exit()")
    if isinstance(error, EOFError) and "reading a line" in str(error):  # not translated
        return tr("a controller cannot ask for input()")
    detail = error.msg if isinstance(error, SyntaxError) else str(error)
    return f"{type(error).__name__}: {detail}" if detail else type(error).__name__


def _torque_in(returned: object, size: int) -> tuple[float, ...]:
    try:
        torque = np.atleast_1d(np.asarray(returned))
        if torque.dtype.kind in "iufO" and torque.shape == (size,):
            numbers = tuple(map(float, torque))
        else:
            raise TypeError
    except (TypeError, ValueError, OverflowError):
        given = (
            tr("an array of shape {shape}", shape=returned.shape)
            if isinstance(returned, np.ndarray)
            else None
        )
        raise Unusable(
            tr(
                "control must return one real number for each joint, {size} in all, but it returned "
                "{returned}",
                size=size,
                returned=given or reprlib.repr(returned),
            )
        ) from None
    if not np.isfinite(numbers).all():
        raise Unusable(
            tr(
                "control must return finite torques, but it returned {returned}",
                returned=reprlib.repr(list(numbers)),
            )
        )
    return numbers
