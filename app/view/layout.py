"""Sharing the window between the stage and the panels, at any size and either way up.

The stage stays the largest thing. The panels that were asked for last get the rest, and any others wait.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from app.scene.panels import LARGE_PANELS
from app.view.column import Column
from app.view.packing import PanelSize, Space, packed
from app.view.panels.catalogue import PANELS
from app.view.panels.header import BRIEF_HEADER, HEADER, SHORT_HEADER
from app.view.panels.panel import NARROWEST, Panel
from app.view.rect import Rect
from app.view.stage.grid import has_cells
from app.view.theme import MARGIN
from app.view.widgets.card import CARD_GAP
from app.view.widgets.ui import Ui

# The stage keeps at least this length, and this share of the window's longer side.
LEAST_STAGE = 360.0
STAGE_SHARE = 0.3
UPRIGHT_STAGE_SHARE = 0.4

WIDEST = 520.0  # of a column of small panels
LARGE_EXTRA = 72.0  # by which a large panel is taller than it is wide
GOOD_HEIGHT = 560.0  # for a panel that fills its column
SHORT_ROOM = 480.0  # in less than this, the header makes way for panels

LARGE = {PANELS[name] for name in LARGE_PANELS}
# Columns hold the panels in this order.
ORDER = sorted(PANELS, key=lambda name: (name == "controls", name in LARGE_PANELS))


@dataclass
class PanelOrder:
    """The open panels, with the one that was asked for last in front."""

    names: list[str] = field(default_factory=list)

    def follow(self, open_panels: tuple[str, ...]) -> None:
        opened = [name for name in open_panels if name not in self.names]
        self.names = opened + [name for name in self.names if name in open_panels]

    def bring_forward(self, name: str) -> None:
        self.names.sort(key=lambda each: each != name)


class Layout(NamedTuple):
    """The columns never overlap the stage."""

    stage: Rect
    columns: list[Column]
    waiting: list[str]  # open panels for which there is no room

    def draw(self, ui: Ui) -> None:
        for k, column in enumerate(self.columns):
            column.draw(ui, f"column.{k}")


class Stacks(NamedTuple):
    panels: list[list[Panel]]  # of each column
    waiting: list[str]


def lay_out(ui: Ui, area: Rect) -> Layout:
    order = ui.state.own(PanelOrder)
    order.follow(ui.world.view.panels)
    if ui.world.view.blackboard:
        return _beside_blackboard(ui, area)
    if area.width >= area.height:
        return _beside(ui, area, order.names)
    return _beneath(ui, area, order.names)


def _beside_blackboard(ui: Ui, area: Rect) -> Layout:
    """Only the controls stay, since they can change what is on the board."""
    if "controls" not in ui.world.view.panels:
        return Layout(area, [], [])
    controls = PANELS["controls"]
    if area.width >= area.height:
        strip, stage = area.cut_right(min(controls.least_width, 0.45 * area.width) + MARGIN)
        rect = strip.cut_left(strip.width - MARGIN)[0].trimmed(MARGIN, 4)
    else:
        strip, stage = area.cut_bottom(UPRIGHT_STAGE_SHARE * area.height)
        rect = strip.inset(MARGIN, 0)
    return Layout(stage, [Column(ui, rect, [controls])], [])


def _beside(ui: Ui, area: Rect, names: list[str]) -> Layout:
    room = area.inset(MARGIN, 0).trimmed(MARGIN, 4)
    least_stage = max(STAGE_SHARE * room.width, min(LEAST_STAGE, room.height))
    space = Space(room.width - least_stage, room.height, spread=False)
    stacks, waiting = _stacks(ui, [HEADER], names, space)
    if room.height < SHORT_ROOM and (waiting or any(PANELS[name].fills for name in names)):
        stacks, waiting = _under_small_header(ui, names, space)
    placed = list(zip(stacks, _widths(stacks, room, least_stage), strict=True))
    columns = []
    # The first goes to the left, and the last to the right. The others fill in on alternate sides.
    for k, (stack, width) in enumerate([placed[0], *reversed(placed[1:])]):
        rect, room = room.cut_right(width, MARGIN) if k % 2 else room.cut_left(width, MARGIN)
        if LARGE.issuperset(stack):
            rect = rect._replace(height=min(rect.height, len(stack) * (width + LARGE_EXTRA)))
        columns.append(Column(ui, rect, stack))
    if has_cells(ui.world):
        return Layout(Rect(room.x, area.y, room.width, area.height), columns, waiting)
    # The stage is centred on the window where that costs no size.
    side = min(room.width, room.height)
    x = min(max(area.centre[0] - side / 2, room.x), room.right - side)
    spare = min(x - room.x, room.right - x - side) + MARGIN / 2
    return Layout(Rect(x - spare, area.y, side + 2 * spare, area.height), columns, waiting)


def _under_small_header(ui: Ui, names: list[str], space: Space) -> Stacks:
    """It keeps the description and the key to the colours, unless they would take a panel's room."""
    brief = _stacks(ui, [BRIEF_HEADER], names, space)
    first, *others = brief.panels
    panels = [SHORT_HEADER, *first[1:]]
    width = max(panel.least_width for panel in panels)
    height = sum(panel.height(ui, width) + CARD_GAP for panel in panels) - CARD_GAP
    if height > space.height or any(panel.fills for panel in panels):
        return brief
    return Stacks([panels, *others], brief.waiting)


def _widths(stacks: list[list[Panel]], room: Rect, least_stage: float) -> list[float]:
    """Large panels grow until they are nearly as wide as the stage. Plots take what a square stage leaves."""
    narrow_window = max(NARROWEST, 0.45 * room.width)
    widths = [min(max(panel.least_width for panel in stack), narrow_window) for stack in stacks]

    def stage() -> float:
        return room.width - sum(widths) - MARGIN * len(widths)

    for k, stack in enumerate(stacks):
        if LARGE.intersection(stack):
            square = room.height - LARGE_EXTRA - widths[k]
            widths[k] += max(0.0, min(square, stage() - least_stage, 0.45 * (stage() - widths[k])))
    plots = [
        k for k, stack in enumerate(stacks) if any(each.stretch > 1 and not each.fills for each in stack)
    ]
    spare = max(0.0, stage() - max(room.height, 0.56 * room.width))
    for k in plots:
        widths[k] = max(widths[k], min(widths[k] + spare / len(plots), WIDEST))
    return widths


def _beneath(ui: Ui, area: Rect, names: list[str]) -> Layout:
    room = area.inset(MARGIN, 0).trimmed(MARGIN, 0)
    top, room = room.cut_top(HEADER.height(ui, room.width))
    columns = [Column(ui, top, [HEADER])]
    if not names:
        return Layout(room, columns, [])
    least_stage = max(UPRIGHT_STAGE_SHARE * area.height, min(LEAST_STAGE, room.height / 2))
    space = Space(room.width + MARGIN, max(0.0, room.height - least_stage - MARGIN), spread=True)
    stacks, waiting = _stacks(ui, [], names, space)
    wanted = max(sum(_wanted_height(ui, panel) + CARD_GAP for panel in stack) for stack in stacks) - CARD_GAP
    strip, stage = room.cut_bottom(min(wanted, space.height), MARGIN)
    widths = [max(panel.least_width for panel in stack) for stack in stacks]
    spare = (strip.width + MARGIN - sum(widths)) / len(stacks) - MARGIN
    widths = [min(width + spare, WIDEST) for width in widths]
    strip = strip.inset((strip.width + MARGIN - sum(widths) - MARGIN * len(widths)) / 2, 0)
    for stack, width in zip(stacks, widths, strict=True):
        cell, strip = strip.cut_left(width, MARGIN)
        columns.append(Column(ui, cell, stack))
    return Layout(stage, columns, waiting)


def _wanted_height(ui: Ui, panel: Panel) -> float:
    return GOOD_HEIGHT if panel.fills else panel.height(ui, panel.least_width) * min(panel.stretch, 1.2)


def _stacks(ui: Ui, header: list[Panel], names: list[str], space: Space) -> Stacks:
    """Each panel in turn is taken if it still fits. The first always does, though it may have to scroll."""
    header_height = sum(panel.height(ui, panel.least_width) + CARD_GAP for panel in header)

    def size(panel: Panel) -> PanelSize:
        height = panel.height(ui, panel.least_width)
        least = height if panel in header else min(height, space.height - header_height)
        return PanelSize(panel.least_width, least, min(GOOD_HEIGHT if panel.fills else height, space.height))

    sizes = {panel: size(panel) for panel in (*header, *(PANELS[name] for name in names))}
    stacks = [header]
    taken: list[str] = []
    for name in names:
        panels = header + [PANELS[each] for each in ORDER if each in (*taken, name)]
        if columns := packed(tuple(sizes[panel] for panel in panels), space):
            stacks = [panels[column] for column in columns]
            taken.append(name)
    return Stacks(stacks, [name for name in ORDER if name in names and name not in taken])
