"""PackedPixels for the user: hints, messages, the state of the run, and tooltips."""

from app.view.rect import Rect
from app.view.theme import BODY, MARGIN, SMALL, Colour
from app.view.widgets.ui import Ui
from app.world.bindings import GROUPS, HINTS

LINE_HEIGHT = 26.0
RUNNING_SLOW = 0.92

_HINTS = [each for key in HINTS for group in GROUPS.values() for each in group if each.keys[0] == key]


def draw_status(ui: Ui, line: Rect, hints: bool) -> None:
    """The line above the toolbar says the one thing that matters most just now."""
    overlay, world, theme = ui.overlay, ui.world, ui.theme
    if overlay.recorded is not None:
        minutes, seconds = divmod(int(overlay.recorded), 60)
        ui.canvas.disc((line.right - 62, line.centre[1]), 4.5, theme.warning)
        ui.canvas.text(f"{minutes}:{seconds:02}", line.right - 52, line.centre[1], theme.warning)
    line = line.inset(72 if overlay.recorded is not None else MARGIN, 0)
    if overlay.message:
        _banner(ui, line, overlay.message, theme.warning if overlay.alarming else theme.text)
    elif world.fault:
        _banner(ui, line, f"Paused: {world.fault}", theme.warning)
    elif overlay.waiting_for:
        _banner(ui, line, f"{overlay.waiting_for}…", theme.accent)
    elif world.timeline.ensemble_rows is None:
        _banner(
            ui,
            line,
            f"The copies are catching up: {world.timeline.ensemble_time:.1f} of {world.time:.1f} s",
            theme.accent,
        )
    elif overlay.pace < RUNNING_SLOW and not world.paused and hints:
        _banner(
            ui,
            line,
            f"Running at {overlay.pace:.0%} of the speed asked for: this computer cannot keep up",
            theme.muted,
        )
    elif hints:
        _hints(ui, line)


def _banner(ui: Ui, line: Rect, text: str, colour: Colour) -> None:
    lines = ui.canvas.wrap(text, min(line.width, 900) - 24)[:6]
    width, height = max(map(ui.canvas.text_width, lines)) + 24, 18 * len(lines) + 4
    plate = Rect(line.centre[0] - width / 2, line.bottom - 2 - height, width, height)
    ui.canvas.box(plate, ui.theme.raised, 11)
    for k, each in enumerate(lines):
        ui.canvas.text(each, plate.centre[0], plate.y + 11 + 18 * k, colour, align="centre")


def _hints(ui: Ui, line: Rect) -> None:
    canvas, size = ui.canvas, BODY - 1
    pairs = [(each.keys[0], each.text.lower()) for each in _HINTS]
    if ui.world.view.draw == "map":
        pairs[:2] = [("Shift+8", "back to the mechanism"), ("Wheel", "zoom")]
    widths = [canvas.text_width(key, size, True) + canvas.text_width(text, size) + 30 for key, text in pairs]
    while sum(widths) - 24 > line.width and pairs:
        del pairs[-1], widths[-1]
    x, y = line.centre[0] - (sum(widths) - 24) / 2, line.centre[1]
    for (key, text), width in zip(pairs, widths, strict=True):
        canvas.text(
            text, x + canvas.text(key, x, y, ui.theme.accent, size, bold=True) + 6, y, ui.theme.muted, size
        )
        x += width


def draw_tooltip(ui: Ui) -> None:
    """A refused field's reason, or else the tip of the widget that was lingered on."""
    editor = ui.overlay.editor
    complaint = editor and editor.complaint
    widget = ui.find(editor.field if editor and complaint else ui.overlay.tooltip)
    if not widget or not (text := complaint or widget.tip):
        return
    canvas, theme, window = ui.canvas, ui.theme, ui.canvas.rect.inset(6)
    lines = canvas.wrap(text, min(280, window.width - 16), SMALL + 1)[:8]
    width, height = max(canvas.text_width(line, SMALL + 1) for line in lines) + 16, 16 * len(lines) + 10
    x = max(window.x, min(widget.rect.centre[0] - width / 2, window.right - width))
    below = widget.rect.bottom + 5
    plate = Rect(x, below if below + height < window.bottom else widget.rect.y - 8 - height, width, height)
    canvas.box(plate, theme.raised, 6)
    canvas.box(plate, theme.warning if complaint else theme.faint, 6, stroke=1)
    for k, line in enumerate(lines):
        canvas.text(line, x + 8, plate.y + 13 + 16 * k, theme.warning if complaint else theme.text, SMALL + 1)
