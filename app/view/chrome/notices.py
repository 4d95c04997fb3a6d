"""Text for the user: hints, messages, and the state of the run."""

from collections.abc import Iterable
from typing import NamedTuple

from app.run.balancing import has_fallen
from app.view.blackboard.store import blackboard_step
from app.view.chrome import burst
from app.view.rect import Rect
from app.view.theme import BODY, MARGIN, Colour
from app.view.widgets.ui import Ui
from app.world.bindings import GROUPS, HINTS, key_label
from app.world.world import World
from swinglab_language import tr

LINE_HEIGHT = 26.0
RUNNING_SLOW = 0.92  # of the speed asked for

_BINDINGS = {binding.keys[0]: binding for group in GROUPS.values() for binding in group}
NOT_ON_THE_MAP = ("Drag", "E")  # not translated


class Message(NamedTuple):
    text: str
    alarming: bool = False  # whether it tells of a failure


class Status(NamedTuple):
    """What the window has to say about itself."""

    message: Message | None = None
    waiting_for: str | None = None
    recorded: float | None = None  # seconds of video
    speed_share: float = 1.0  # simulated time over what was asked for
    lesson_hints: dict[str, str] | None = None


def draw_status(ui: Ui, line: Rect, status: Status) -> None:
    """The line above the toolbar says the one thing that matters most just now."""
    world = ui.world
    theme = ui.theme
    if status.recorded is None:
        line = line.inset(MARGIN, 0)
    else:
        _recording_time(ui, line, status.recorded)
        line = line.inset(72, 0)
    if status.message:
        _banner(ui, line, status.message.text, theme.warning if status.message.alarming else theme.text)
    elif world.fault:
        _banner(ui, line, tr("Paused: {reason}", reason=tr(world.fault)), theme.warning)
    elif status.waiting_for:
        _banner(ui, line, status.waiting_for, theme.accent)
    elif failures := _plan_failures(world):
        _banner(ui, line, failures[0], theme.warning)
    elif world.timeline.ensemble.rows is None:
        done = world.timeline.ensemble.time
        text = tr("The copies are catching up: {done:.1f} of {now:.1f} s", done=done, now=world.time)
        _banner(ui, line, text, theme.accent)
    elif fault := world.timeline.energy_fault:
        _banner(ui, line, tr("Warning: {reason}", reason=fault), theme.warning)
    elif warnings := world.compared.warnings(brief=True):
        _banner(ui, line, tr("Warning: {reason}", reason=warnings[0]), theme.warning)
    elif ui.state.panels_hidden or ui.state.dialog:
        return
    elif world.view.blackboard:
        onwards = {tr("Click, PageDown"): tr("next step")} if blackboard_step(world, 1) else {}
        _hints(ui, line, status.lesson_hints or onwards | {"D": tr("back to the mechanism")})
    elif status.speed_share < RUNNING_SLOW and not world.paused:
        _banner(ui, line, slow_text(status.speed_share), theme.muted)
    elif burst.is_awaited(ui) and not (status.lesson_hints and world.paused):
        burst.draw_wait(ui, line)
    elif status.lesson_hints:
        _hints(ui, line, status.lesson_hints)
    else:
        _hints(ui, line, _map_hints() if world.view.draw == "map" else _key_hints(HINTS))


def slow_text(speed_share: float) -> str:
    speed = f"{speed_share:.0%}" if speed_share >= 0.01 else tr("under 1%")
    return tr("Running at {speed} of the speed asked for: this computer cannot keep up", speed=speed)


def _key_hints(keys: Iterable[str]) -> dict[str, str]:
    return {key_label(key): tr(_BINDINGS[key].text).lower() for key in keys}


def _map_hints() -> dict[str, str]:
    own = {"Shift+8": tr("back to the mechanism"), tr("Wheel"): tr("zoom")}
    return own | _key_hints(key for key in HINTS if key not in NOT_ON_THE_MAP)


def _plan_failures(world: World) -> list[str]:
    failures = []
    state = world.simulation.motor_state.plan_state
    if state.failure:
        failures.append(tr(state.failure))
    elif state.plan and not state.disturbed and has_fallen(world.timeline):
        failures.append(tr("It has fallen, so the motors only brake. Press K to kick it, and it plans again"))
    for run in world.compared.runs:
        if run.timeline and (reason := run.timeline.simulation.motor_state.plan_state.failure):
            failures.append(f"{run.label}: {tr(reason)}")
    return failures


def _recording_time(ui: Ui, line: Rect, recorded: float) -> None:
    minutes, seconds = divmod(int(recorded), 60)
    ui.canvas.disc((line.right - 62, line.centre[1]), 4.5, ui.theme.warning)
    ui.canvas.text(f"{minutes}:{seconds:02}", line.right - 52, line.centre[1], ui.theme.warning)


def _banner(ui: Ui, line: Rect, text: str, colour: Colour) -> None:
    rows = ui.canvas.wrap(text, min(line.width, 900) - 24)[:6]
    width = max(map(ui.canvas.text_width, rows)) + 24
    height = 18 * len(rows) + 4
    box = Rect(line.centre[0] - width / 2, line.bottom - 2 - height, width, height)
    ui.canvas.box(box, ui.theme.raised, 11)
    for k, row in enumerate(rows):
        ui.canvas.text(row, box.centre[0], box.y + 11 + 18 * k, colour, align="centre")


def _hints(ui: Ui, line: Rect, hints: dict[str, str]) -> None:
    """As many as fit."""
    canvas = ui.canvas
    size = BODY - 1
    gap = 24
    widths = {
        key: canvas.text_width(key, size, bold=True) + 6 + canvas.text_width(text, size) + gap
        for key, text in hints.items()
    }
    while widths and sum(widths.values()) - gap > line.width:
        widths.popitem()
    x = line.centre[0] - (sum(widths.values()) - gap) / 2
    y = line.centre[1]
    for key, width in widths.items():
        key_width = canvas.text(key, x, y, ui.theme.accent, size, bold=True)
        canvas.text(hints[key], x + key_width + 6, y, ui.theme.muted, size)
        x += width
