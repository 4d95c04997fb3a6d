"""Sharing the window between the stage and the panels, at any size and either way up."""

from dataclasses import dataclass
from itertools import accumulate, combinations, pairwise

from app.view.panels.catalogue import PANELS
from app.view.panels.controls.panel import CONTROLS
from app.view.panels.header import HEADER
from app.view.panels.panel import Panel
from app.view.rect import Rect
from app.view.theme import MARGIN
from app.view.widgets.scroller import scrolling
from app.view.widgets.ui import Ui
from app.world.bindings import BOARDS

NARROWEST, WIDEST, LONE = 262.0, 520.0, 262.0
GAP = 8.0
LEAST_STAGE = 0.3  # of the window's longer side

BOARD_SHARE, CROWDED_BOARD_SHARE = 0.56, 0.44  # of that side, at most; the second beside the controls
BOARD_EXTRA = 72.0  # by which a board is taller than it is wide
ROOMY = 1.3  # what boards leave has its panels beside the stage if it is this many times wider than tall


@dataclass(frozen=True)
class Column:
    rect: Rect
    panels: list[Panel]

    def draw(self, ui: Ui, name: str) -> None:
        least = [panel.height(ui, self.rect.width) for panel in self.panels]
        needed = sum(least) + GAP * (len(least) - 1)
        extra = [height * (panel.stretch - 1) for height, panel in zip(least, self.panels, strict=True)]
        growth = min(1.0, max(0.0, self.rect.height - needed) / (sum(extra) or 1))
        titles, overlay = [panel.title for panel in self.panels], ui.overlay
        opened = [k for k, title in enumerate(titles) if overlay.on_show and title not in overlay.on_show]
        if opened:  # or its key would seem to do nothing
            overlay.scroll[name] = sum(least[: opened[0]]) + GAP * opened[0]
        with scrolling(ui, name, self.rect, needed) as room:
            for panel, height, more in zip(self.panels, least, extra, strict=True):
                cell, room = room.cut_top(height + growth * more, GAP)
                if cell.within(self.rect).height > 0:
                    panel.show(ui, cell)


def lay_out(ui: Ui, area: Rect, names: tuple[str, ...]) -> tuple[Rect, list[Column]]:
    """The stage's rectangle and the columns of panels, which never overlap it."""
    panels = [panel for name, panel in PANELS.items() if name in names and name not in ("controls", *BOARDS)]
    rest, boards = _boards(area, [PANELS[name] for name in BOARDS if name in names], "controls" in names)
    arrange = _beside if rest.width >= rest.height * (ROOMY if boards else 1) else _beneath
    stage, columns = arrange(ui, rest, panels, "controls" in names)
    return stage, columns + boards


def _boards(area: Rect, panels: list[Panel], controls: bool) -> tuple[Rect, list[Column]]:
    """What is left, and a column for each. They stand at the right, or at the foot of an upright window."""
    if not panels:
        return area, []
    share, count = CROWDED_BOARD_SHARE if controls else BOARD_SHARE, len(panels)
    room = area.inset(MARGIN, 0).cut_top(0, MARGIN)[1].cut_bottom(0, 4)[1]
    if area.width >= area.height:
        width = min(count * (room.height - BOARD_EXTRA), share * room.width)
        strip, rest = room.cut_right(width)[0], area.cut_right(width + MARGIN)[1]
        strip = strip.cut_top(min(room.height, max(width / count, NARROWEST) + BOARD_EXTRA))[0]
    else:
        height = min(room.width / count + BOARD_EXTRA, share * room.height)
        strip, rest = room.cut_bottom(height)[0], area.cut_bottom(height + GAP)[1]
    return rest, [Column(cell, [each]) for cell, each in zip(strip.columns(count, GAP), panels, strict=True)]


def _beside(ui: Ui, area: Rect, panels: list[Panel], controls: bool) -> tuple[Rect, list[Column]]:
    room = area.inset(MARGIN, 0).cut_top(0, MARGIN)[1].cut_bottom(0, 4)[1]
    most = max(1, int(room.width * (1 - LEAST_STAGE) / (NARROWEST + MARGIN)))
    stacks = _stacks(ui, [HEADER, *panels], room.height, max(1, most - controls)) + [[CONTROLS]] * controls
    stacks = stacks[-most:]
    spare = (room.width - room.height) / len(stacks) - MARGIN
    stretchy = any(panel.stretch > 1 for panel in panels)
    columns = []
    for k, stack in enumerate(stacks[:1] + stacks[:0:-1]):
        width = min(max(spare, NARROWEST), WIDEST if stretchy else LONE) + (24 if stack == [CONTROLS] else 0)
        rect, room = room.cut_right(width, MARGIN) if k % 2 else room.cut_left(width, MARGIN)
        columns.append(Column(rect, stack))
    # Centred on the window where that costs no size.
    side = min(room.width, room.height)
    x = min(max(area.centre[0] - side / 2, room.x), room.right - side)
    spare = min(x - room.x, room.right - x - side) + MARGIN / 2
    return Rect(x - spare, area.y, side + 2 * spare, area.height), columns


def _beneath(ui: Ui, area: Rect, panels: list[Panel], controls: bool) -> tuple[Rect, list[Column]]:
    room = area.inset(MARGIN, 0).cut_top(0, MARGIN)[1]
    top, room = room.cut_top(HEADER.height(ui, room.width))
    if not (panels or controls):
        return room, [Column(top, [HEADER])]
    most = max(1, int((room.width + MARGIN) / (NARROWEST + MARGIN)))
    stacks = (_stacks(ui, panels, 0, max(1, most - controls)) + [[CONTROLS]] * controls)[-most:]
    needed = max(
        sum(panel.height(ui, NARROWEST) * min(panel.stretch, 1.2) + GAP for panel in stack) - GAP
        for stack in stacks
    )
    height = min(max(needed, 480 * controls), room.height - area.height * LEAST_STAGE)
    strip, stage = room.cut_bottom(max(height, 0), MARGIN)
    if len(stacks) == 1:
        strip = strip.inset(max(0.0, strip.width - WIDEST) / 2, 0)
    cells = strip.columns(len(stacks), MARGIN)
    return stage, [Column(top, [HEADER]), *map(Column, cells, stacks)]


def _stacks(ui: Ui, panels: list[Panel], height: float, most: int) -> list[list[Panel]]:
    """The panels in order and evenly shared, in as few columns as hold them, or in `most` that scroll."""
    tops = list(accumulate((panel.height(ui, NARROWEST) + GAP for panel in panels), initial=0.0))

    def tallest(cuts: tuple[int, ...]) -> float:
        return max(tops[stop] - tops[start] for start, stop in pairwise(cuts)) - GAP

    cuts: tuple[int, ...] = ()
    for count in range(min(most, len(panels))):
        inner = combinations(range(1, len(panels)), count)
        cuts = min(((0, *each, len(panels)) for each in inner), key=tallest)
        if tallest(cuts) <= height:
            break
    return [panels[start:stop] for start, stop in pairwise(cuts)]
