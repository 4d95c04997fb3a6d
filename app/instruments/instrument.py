"""What an instrument is, and what panels get from it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Generic, TypeAlias, TypeVar

T = TypeVar("T")

# Statistics need less accuracy than a picture does, so they take the step of an ensemble this large.
STATISTICS_COUNT = 20_000


class Signal(Enum):
    WAITING = auto()  # the work is ahead of the run, and has nothing to do in this frame


# After every few milliseconds, work yields a better result, or None if it has nothing new, or a Signal.
Work: TypeAlias = Iterator[T | Signal | None]


class Instrument(ABC, Generic[T]):
    """A frozen dataclass whose fields are its inputs. Its work starts again when they change."""

    @abstractmethod
    def work(self) -> Work[T]:
        """A generator, which runs on another thread. It raises NotApplicable to refuse."""

    @property
    def subject(self) -> object:
        """While this stays equal, the old result is shown until there is one for the new inputs."""
        return self


@dataclass(frozen=True)
class Reading(Generic[T]):
    value: T | None = None
    refusal: str | None = None  # why there is no value, or will be no better one


@dataclass(frozen=True)
class Readings:
    """What each kind of instrument has found so far."""

    by_kind: Mapping[type, Reading[Any]] = field(default_factory=dict)

    def of(self, kind: type[Instrument[T]]) -> Reading[T]:
        return self.by_kind.get(kind, Reading())
