"""One step of the blackboard, in the largest type that fits."""

from math import ceil

from app.scene.caption import caption_of
from app.scene.text.writing import short
from app.view.blackboard.arranging import Arrangement, arranged
from app.view.blackboard.board import Board, TypesetEquation
from app.view.blackboard.diagram import draw_diagram
from app.view.blackboard.store import board_of, shown_step
from app.view.canvas import Canvas
from app.view.equations.drawing import draw_piece
from app.view.equations.page import EM
from app.view.rect import Rect
from app.view.theme import Theme, theme_of
from app.world.world import World
from physics.mechanisms.mechanism import Mechanism

# The board has units of its own, so that its writing always fills it. One of these fits in it.
LEAST_SIZES = ((1280.0, 620.0), (960.0, 720.0), (720.0, 1000.0))

EDGE = 44.0
HEADING = 38.0
NOTE = 24.0
CORNER = 18.0
LARGEST_TYPE = 56
GOOD_TYPE = 44  # the diagram makes way for equations that would be smaller than this
LEAST_TYPE = 8
VALUE_TYPE = 50.0
DIAGRAM_SHARE = 0.26
FIRST_DIAGRAM_SHARE = 0.42


def draw_blackboard(canvas: Canvas, area: Rect, world: World) -> None:
    """Replace the canvas's picture. `area` is in its design units."""
    theme = theme_of(world.view)
    canvas.clear(theme.background)
    pixels = area.scaled(canvas.unit)
    unit = max(min(pixels.width / width, pixels.height / height) for width, height in LEAST_SIZES)
    if unit <= 0:
        return
    canvas = canvas.in_units_of(unit)
    room = pixels.scaled(1 / unit).inset(EDGE, 0).trimmed(22, 8)
    board = board_of(world.simulation.scene)
    number = shown_step(world)
    step = board.steps[number - 1]
    heading, room = room.cut_top(1.4 * HEADING, 12)
    _draw_heading(canvas, theme, heading, world, board)
    if step.equations:
        room = _draw_note(canvas, theme, room, step.note.text)
        _draw_equations(canvas, theme, room, world, board, step.equations)
        return
    if board.symbols and world.mechanism.has_bodies:
        diagram, room = _split(room, FIRST_DIAGRAM_SHARE)
        draw_diagram(canvas, diagram, world, board)
    room = _draw_note(canvas, theme, room, step.note.text)
    _draw_values(canvas, theme, room, world.mechanism, board)


def _draw_heading(canvas: Canvas, theme: Theme, rect: Rect, world: World, board: Board) -> None:
    """The line under it fills up as the steps go by."""
    number = shown_step(world)
    text = board.steps[number - 1].heading.text
    y = rect.centre[1] - 3
    size = HEADING * min(1, (rect.width - 90) / canvas.text_width(text, HEADING, bold=True))
    used = canvas.text(text, rect.x, y, theme.text, size, bold=True)
    line = rect.cut_bottom(3)[0]
    canvas.box(line, theme.line)
    if len(board.steps) == 1:
        return
    canvas.box(line._replace(width=line.width * number / len(board.steps)), theme.accent)
    count = canvas.text(f"{number} / {len(board.steps)}", rect.right, y + 6, theme.muted, CORNER, "right")
    spare = rect.width - used - count - 60
    if spare > 120:
        title = caption_of(world.simulation.scene).title
        canvas.text(title, rect.right - count - 22, y + 6, theme.muted, CORNER, "right", fit=spare)


def _draw_note(canvas: Canvas, theme: Theme, room: Rect, note: str) -> Rect:
    """Returns the room that is left."""
    for text in canvas.wrap(note, room.width, NOTE) if note else ():
        line, room = room.cut_top(1.4 * NOTE)
        canvas.text(text, line.x, line.centre[1], theme.muted, NOTE)
    return room.trimmed(top=18)


def _draw_equations(
    canvas: Canvas,
    theme: Theme,
    room: Rect,
    world: World,
    board: Board,
    equations: tuple[TypesetEquation, ...],
) -> None:
    size, arrangement = _fitted(equations, room)
    if world.mechanism.has_bodies:
        diagram, rest = _split(room, DIAGRAM_SHARE)
        size_beside, beside = _fitted(equations, rest)
        if size_beside >= min(size, GOOD_TYPE) and beside.lines <= arrangement.lines + 1:
            draw_diagram(canvas, diagram, world, board)
            size = size_beside
            arrangement = beside
            room = rest
    top = room.y + 0.35 * (room.height - size * arrangement.height)
    colours = {"name": theme.accent, "term": theme.text, "rule": theme.accent}
    for piece, role, x, y in arrangement.pieces:
        draw_piece(canvas, piece, room.x + size * x, top + size * y, size / EM, colours[role])


def _fitted(equations: tuple[TypesetEquation, ...], room: Rect) -> tuple[int, Arrangement]:
    """The size of the type. It is made a little smaller where that saves breaking a line."""
    fitting: list[tuple[int, Arrangement]] = []
    for size in range(LARGEST_TYPE, LEAST_TYPE - 1, -2):
        arrangement = arranged(equations, room.width / size)
        if fitting and size < GOOD_TYPE:
            break
        if size * arrangement.width <= room.width and size * arrangement.height <= room.height:
            fitting.append((size, arrangement))
    return min(fitting, key=lambda each: each[1].lines, default=(size, arrangement))


def _split(room: Rect, share: float) -> tuple[Rect, Rect]:
    """Room for the diagram, and the rest."""
    if room.width >= room.height:
        return room.cut_right(share * room.width, 24)
    return room.cut_bottom(1.2 * share * room.height, 24)


def _draw_values(canvas: Canvas, theme: Theme, room: Rect, mechanism: Mechanism, board: Board) -> None:
    """In as many columns as give the largest type."""
    values = [
        (
            board.symbols[each.name],
            f" = {short(mechanism.values[each.name], 4)} {each.unit}".replace("-", "−"),
        )
        for each in mechanism.parameters
        if each.name in board.symbols
    ]
    if not values or room.height <= 0:
        return
    # In ems of the symbols. The text's own letters are larger.
    text_share = 0.72
    row_height = 1.35
    symbol_width = max(piece.width for piece, _ in values) / EM
    text_width = max(canvas.text_width(text, text_share * VALUE_TYPE) for _, text in values) / VALUE_TYPE
    column_width = symbol_width + text_width + 0.8

    def size_for(rows: int) -> float:
        columns = ceil(len(values) / rows)
        return min(VALUE_TYPE, room.height / rows / row_height, room.width / columns / column_width)

    rows = max((ceil(len(values) / columns) for columns in range(1, len(values) + 1)), key=size_for)
    size = size_for(rows)
    for k, (piece, text) in enumerate(values):
        x = room.x + size * (k // rows * column_width + symbol_width)
        baseline = room.y + size * (k % rows * row_height + 1)
        scale = size / EM
        top = baseline - scale * (piece.height - piece.depth)
        draw_piece(canvas, piece, x - scale * piece.width, top, scale, theme.accent)
        canvas.text(text, x, baseline - 0.365 * text_share * size, theme.text, text_share * size)
