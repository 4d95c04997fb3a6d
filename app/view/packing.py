"""Cutting a list of panels into columns, from their sizes alone."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, pairwise
from typing import NamedTuple

from app.view.theme import MARGIN
from app.view.widgets.card import CARD_GAP

MOST_COLUMNS = 4


class PanelSize(NamedTuple):
    width: float
    least_height: float
    good_height: float


class Space(NamedTuple):
    """For all the columns together. One column is allowed whatever its width."""

    width: float
    height: float
    spread: bool  # whether to use as many columns as fit, rather than as few


@lru_cache(maxsize=256)
def packed(sizes: tuple[PanelSize, ...], space: Space) -> tuple[slice, ...] | None:
    """The panels of each column, in order. None if they do not fit even at their least heights."""
    counts = range(1, min(len(sizes), MOST_COLUMNS) + 1)
    for heights in [size.good_height for size in sizes], [size.least_height for size in sizes]:
        for count in reversed(counts) if space.spread else counts:
            narrow = [
                way for way in _ways(len(sizes), count) if count == 1 or _width(sizes, way) <= space.width
            ]
            best = min(narrow, key=lambda way: _tallest(heights, way), default=None)
            if best and _tallest(heights, best) <= space.height + 0.01:
                return best
    return None


def _ways(panels: int, columns: int) -> Iterator[tuple[slice, ...]]:
    for cuts in combinations(range(1, panels), columns - 1):
        yield tuple(slice(start, stop) for start, stop in pairwise((0, *cuts, panels)))


def _width(sizes: tuple[PanelSize, ...], columns: tuple[slice, ...]) -> float:
    return sum(max(size.width for size in sizes[column]) + MARGIN for column in columns)


def _tallest(heights: list[float], columns: tuple[slice, ...]) -> float:
    return max(sum(height + CARD_GAP for height in heights[column]) for column in columns) - CARD_GAP
