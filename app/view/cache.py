"""What was costly to draw, kept from one frame to the next."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")


class Cached(NamedTuple):
    key: object
    value: Any


class DrawingCache:
    """It keeps one value under each name."""

    def __init__(self) -> None:
        self._kept: dict[object, Cached] = {}

    def get(self, name: object, key: object, make: Callable[[], T]) -> T:
        """The value is made again when its `key` has changed."""
        if name not in self._kept or self._kept[name].key != key:
            self._kept[name] = Cached(key, make())
        value: T = self._kept[name].value
        return value
