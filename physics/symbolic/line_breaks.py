"""Where a mathematician breaks a long equation: at an equals sign first, and then evenly between terms."""

from collections.abc import Sequence
from itertools import pairwise


def lines_of(signs: Sequence[str], widths: Sequence[float], room: float, indent: float) -> list[range]:
    """The terms on each line. A term's width includes its sign, and later lines have the `indent`."""
    count = len(signs)
    equals = [k for k, sign in enumerate(signs) if sign == "="]
    if sum(widths) <= room and len(equals) < 2:
        return [range(count)]
    # A name stays with its "=", and "= 0" is never alone on a line.
    joined = {k for k in equals if k == 1 or (k == count - 1 and len(equals) == 1)}
    sides = pairwise([0, *(k for k in equals if k not in joined), count])
    lines = []
    for first, end in sides:
        starts = [k for k in range(first, end) if k not in joined]
        groups = [range(*pair) for pair in pairwise([*starts, end])]
        lines += _evenly_filled(groups, widths, room, indent)
    return lines


def _evenly_filled(groups: list[range], widths: Sequence[float], room: float, indent: float) -> list[range]:
    """As few lines as the room allows, with the longest of them as short as it can be."""
    lines = _filled(groups, widths, room, indent)
    if len(lines) == 1:
        return lines
    for percent in range(98, 0, -2):
        narrower = _filled(groups, widths, room * percent / 100, indent)
        if len(narrower) > len(lines):
            break
        lines = narrower
    return lines


def _filled(groups: list[range], widths: Sequence[float], room: float, indent: float) -> list[range]:
    lines = groups[:1]
    for group in groups[1:]:
        start = lines[-1].start
        if (indent if start else 0) + sum(widths[start : group.stop]) <= room:
            lines[-1] = range(start, group.stop)
        else:
            lines.append(group)
    return lines
