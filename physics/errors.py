"""What the physics raises, and what it warns of."""

import inspect
import warnings

from swinglab_language import tr


class InvalidValue(ValueError):
    """A value that makes no sense. `key` names it, so a caller can point at a field or a line."""

    def __init__(self, key: str, value: object, reason: str) -> None:
        super().__init__(key, value, reason)
        self.key = key
        self.value = value
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.key} = {self.value!r}: {self.reason}"


class NotApplicable(ValueError):
    """An analysis has nothing to say about this mechanism or state. The message says why.

    The message may be one that is only marked. It can then be quoted in a note, which stays in English.
    """

    def __str__(self) -> str:
        return tr(self.args[0]) if self.args else ""


class Runaway(ArithmeticError):
    """The motion cannot be followed: it stopped being finite, or is too fast for any usable step."""


def energy_runaway(t: float) -> Runaway:
    return Runaway(
        tr('the energy stopped being finite by t = {t:.6g} s: use a shorter step, or dt = "auto"', t=t)
    )


class PhysicsWarning(UserWarning):
    """The result is what was asked for, but it is probably not what was meant, or cannot be trusted."""


def warn(message: str) -> None:
    """Give a `PhysicsWarning` that points at the nearest caller outside this package."""
    frame = inspect.currentframe()
    level = 1
    inner = "physics", "dataclasses"  # whose `replace` makes a record again
    while frame is not None and frame.f_globals.get("__name__", "").partition(".")[0] in inner:
        frame = frame.f_back
        level += 1
    warnings.warn(message, PhysicsWarning, stacklevel=level)
