"""Sharing the window between the stage and the panels, at any size and either way up."""

from dataclasses import dataclass
from itertools import accumulate, combinations, pairwise
from typing import NamedTuple

from app.scene.panels import LARGE_PANELS
from app.view.column import Column
from app.view.panels.catalogue import PANELS
from app.view.panels.controls import PANEL as CONTROLS
from app.view.panels.header import PANEL as HEADER
from app.view.panels.panel import Panel
from app.view.rect import Rect
from app.view.theme import MARGIN
from app.view.widgets.card import CARD_GAP
from app.view.widgets.ui import Ui

# Widths of a column.
NARROWEST = 262.0
WIDEST = 520.0
CONTROLS_EXTRA = 24.0
# Shares of the window's longer side.
LEAST_STAGE = 0.3
LARGE_SHARE = 0.56  # at most, for the large panels
LARGE_SHARE_WITH_CONTROLS = 0.44

LARGE_EXTRA = 72.0  # by which a large panel is taller than it is wide
CONTROLS_HEIGHT = 480.0  # beneath the stage
ROOMY = 1.3  # next to a large panel, the others go beside the stage only in a room this much wider than tall


@dataclass
class ShownPanels:
    """Those of the last frame."""

    panels: frozenset[Panel] = frozenset()


class Layout(NamedTuple):
    """The columns never overlap the stage."""

    stage: Rect
    columns: list[Column]

    def draw(self, ui: Ui) -> None:
        last = ui.state.own(ShownPanels)
        shown = frozenset(panel for column in self.columns for panel in column.panels)
        opened = shown - last.panels if last.panels else frozenset()
        last.panels = shown
        for k, column in enumerate(self.columns):
            column.draw(ui, f"column.{k}", opened)


def lay_out(ui: Ui, area: Rect) -> Layout:
    names = [name for name in PANELS if name in ui.world.view.panels]
    controls = "controls" in names
    small = [PANELS[name] for name in names if name not in ("controls", *LARGE_PANELS)]
    large = [PANELS[name] for name in names if name in LARGE_PANELS]
    rest, large_columns = _large(ui, area, large, controls)
    if rest.width >= rest.height * (ROOMY if large else 1):
        stage, columns = _beside(ui, rest, small, controls)
    else:
        stage, columns = _beneath(ui, rest, small, controls)
    return Layout(stage, columns + large_columns)


def _within_margins(area: Rect, bottom: float = 4) -> Rect:
    return area.inset(MARGIN, 0).trimmed(MARGIN, bottom)


def _large(ui: Ui, area: Rect, panels: list[Panel], controls: bool) -> Layout:
    """Large panels stand at the right, or at the foot of an upright window."""
    if not panels:
        return Layout(area, [])
    share = LARGE_SHARE_WITH_CONTROLS if controls else LARGE_SHARE
    count = len(panels)
    room = _within_margins(area)
    if area.width >= area.height:
        width = min(count * (room.height - LARGE_EXTRA), share * room.width)
        height = min(room.height, max(width / count, NARROWEST) + LARGE_EXTRA)
        strip = room.cut_right(width)[0].cut_top(height)[0]
        rest = area.cut_right(width + MARGIN)[1]
    else:
        height = min(room.width / count + LARGE_EXTRA, share * room.height)
        strip = room.cut_bottom(height)[0]
        rest = area.cut_bottom(height + CARD_GAP)[1]
    cells = strip.columns(count, CARD_GAP)
    return Layout(rest, [Column(ui, cell, [panel]) for cell, panel in zip(cells, panels, strict=True)])


def _beside(ui: Ui, area: Rect, panels: list[Panel], controls: bool) -> Layout:
    room = _within_margins(area)
    most = max(1, int(room.width * (1 - LEAST_STAGE) / (NARROWEST + MARGIN)))
    stacks = _stacks(ui, [HEADER, *panels], controls, room.height, most)
    widest = WIDEST if any(panel.stretch > 1 for panel in panels) else NARROWEST
    spare = (room.width - room.height) / len(stacks) - MARGIN
    usual = min(max(spare, NARROWEST), widest)
    columns = []
    # The first goes to the left, and the last to the right. The others fill in on alternate sides.
    for k, stack in enumerate([stacks[0], *reversed(stacks[1:])]):
        width = usual + CONTROLS_EXTRA if stack == [CONTROLS] else usual
        rect, room = room.cut_right(width, MARGIN) if k % 2 else room.cut_left(width, MARGIN)
        columns.append(Column(ui, rect, stack))
    # The stage is centred on the window where that costs no size.
    side = min(room.width, room.height)
    x = min(max(area.centre[0] - side / 2, room.x), room.right - side)
    spare = min(x - room.x, room.right - x - side) + MARGIN / 2
    return Layout(Rect(x - spare, area.y, side + 2 * spare, area.height), columns)


def _beneath(ui: Ui, area: Rect, panels: list[Panel], controls: bool) -> Layout:
    room = _within_margins(area, bottom=0)
    top, room = room.cut_top(HEADER.height(ui, room.width))
    columns = [Column(ui, top, [HEADER])]
    if not (panels or controls):
        return Layout(room, columns)
    most = max(1, int((room.width + MARGIN) / (NARROWEST + MARGIN)))
    stacks = _stacks(ui, panels, controls, 0, most)
    wanted = max(
        sum(panel.height(ui, NARROWEST) * min(panel.stretch, 1.2) + CARD_GAP for panel in stack) - CARD_GAP
        for stack in stacks
    )
    if controls:
        wanted = max(wanted, CONTROLS_HEIGHT)
    height = min(wanted, room.height - area.height * LEAST_STAGE)
    strip, stage = room.cut_bottom(max(height, 0), MARGIN)
    if len(stacks) == 1:
        strip = strip.inset(max(0.0, strip.width - WIDEST) / 2, 0)
    cells = strip.columns(len(stacks), MARGIN)
    columns += [Column(ui, cell, stack) for cell, stack in zip(cells, stacks, strict=True)]
    return Layout(stage, columns)


def _stacks(ui: Ui, panels: list[Panel], controls: bool, height: float, most: int) -> list[list[Panel]]:
    """The panels of each column. The controls have the last to themselves, even if it is the only one."""
    if controls:
        return [*_shared_evenly(ui, panels, height, most - 1), [CONTROLS]]
    return _shared_evenly(ui, panels, height, most)


def _shared_evenly(ui: Ui, panels: list[Panel], height: float, most: int) -> list[list[Panel]]:
    """In order, in as few columns as hold them, or else in `most` that scroll."""
    tops = list(accumulate((panel.height(ui, NARROWEST) + CARD_GAP for panel in panels), initial=0.0))

    def tallest(cuts: tuple[int, ...]) -> float:
        return max(tops[stop] - tops[start] for start, stop in pairwise(cuts)) - CARD_GAP

    cuts: tuple[int, ...] = ()
    for count in range(min(most, len(panels))):
        ways = ((0, *inner, len(panels)) for inner in combinations(range(1, len(panels)), count))
        cuts = min(ways, key=tallest)
        if tallest(cuts) <= height:
            break
    return [panels[start:stop] for start, stop in pairwise(cuts)]
