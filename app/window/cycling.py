"""Stepping round a list."""

from collections.abc import Sequence


def next_index(items: Sequence[object], present: object, direction: int) -> int:
    """Forwards for 1 and backwards for -1. From outside the list, it enters at that end."""
    if present in items:
        return (items.index(present) + direction) % len(items)
    return 0 if direction > 0 else len(items) - 1
