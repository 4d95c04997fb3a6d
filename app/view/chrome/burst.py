"""While the copies still move as one: what is happening, and how long there is to wait."""

from math import ceil, inf

from app.instruments.burst import BurstInstrument, Forecast
from app.instruments.instrument import Readings
from app.run.gap import widest_gap
from app.view.numbers import with_prefix
from app.view.panels.panel import Instruments
from app.view.rect import Rect
from app.view.stage.members import drawn_as_light
from app.view.theme import BODY
from app.view.widgets.button import key_button
from app.view.widgets.ui import Ui
from app.world.commands import SkipTo
from app.world.intents import Intent, Say
from app.world.nouns import counted
from app.world.world import World
from swinglab_language import tr

LEAD_IN = 1.5  # seconds before the burst, at which a skip lands
SHORTEST_SKIP = 0.5
PROMISED = 30.0  # seconds that must be checked before the copies are said to stay together
AS_ONE = 0.05  # the largest gap, in reaches, for which the copies are said to move as one


def instruments(world: World) -> Instruments:
    timeline = world.timeline
    if world.simulation.count > 1:
        yield BurstInstrument(timeline.segment, lambda: timeline.time)


def skip(world: World, readings: Readings) -> Intent:
    forecast = _forecast(world, readings)
    if world.simulation.count == 1:
        return Say(tr("There are no copies to wait for. Press E to make them"))
    if not _move_as_one(world):
        return Say(tr("The copies have parted"))
    if controller := world.simulation.scene.controller:
        return Say(tr("When the copies part depends on what {file} will do", file=controller.name))
    if not forecast or forecast.burst == inf:
        return Say(_no_burst_text(forecast, world.time))
    if forecast.burst - LEAD_IN < world.time + SHORTEST_SKIP:
        is_past = forecast.burst <= world.time
        return Say(tr("The copies have parted") if is_past else tr("The copies are parting now"))
    return SkipTo(round(60 * (forecast.burst - LEAD_IN)) / 60)


def is_being_sought(world: World, readings: Readings) -> bool:
    if world.simulation.count == 1 or readings.of(BurstInstrument).refusal or not _move_as_one(world):
        return False
    return not _is_settled(_forecast(world, readings), world.time)


def _forecast(world: World, readings: Readings) -> Forecast | None:
    """The readings are those of the last frame, so an edit may have come since."""
    forecast = readings.of(BurstInstrument).value
    return forecast if forecast and forecast.segment is world.timeline.segment else None


def _is_settled(forecast: Forecast | None, now: float) -> bool:
    return forecast is not None and (forecast.burst < inf or forecast.checked - now > PROMISED)


def is_awaited(ui: Ui) -> bool:
    world = ui.world
    scene = world.simulation.scene
    if scene.controller or scene.control.balances:  # copies that balance are meant to come together
        return False
    forecast = _forecast(ui.world, ui.readings)
    is_past = forecast is not None and world.time >= forecast.burst
    return drawn_as_light(world) and not is_past and _move_as_one(world)


def _move_as_one(world: World) -> bool:
    most = AS_ONE * world.mechanism.reach
    return widest_gap(world.timeline, most) <= most


def draw_wait(ui: Ui, line: Rect) -> None:
    canvas = ui.canvas
    world = ui.world
    can_skip = isinstance(skip(world, ui.readings), SkipTo)
    label = tr("Skip to the burst")
    button_width = canvas.text_width(label, BODY - 1) + 24
    gap = with_prefix(widest_gap(world.timeline), "m")
    # The gap has a place of its own, so that its changing width moves nothing else.
    gap_width = canvas.text_width("888 mm", bold=True) + 12
    after = _forecast_text(ui)
    fixed_width = gap_width + canvas.text_width(after) + (button_width + 12 if can_skip else 0)
    copies = counted(world.mechanism, world.simulation.count)
    before = tr("{copies} are moving as one. Widest gap:", copies=copies)
    if canvas.text_width(before) + fixed_width > line.width:
        before = tr("Widest gap:")
    x = line.centre[0] - (canvas.text_width(before) + fixed_width) / 2
    y = line.centre[1]
    x += canvas.text(before, x, y, ui.theme.text)
    canvas.text(gap, x + gap_width / 2, y, ui.theme.accent, BODY, "centre", bold=True)
    x += gap_width
    x += canvas.text(after, x, y, ui.theme.muted)
    if can_skip:
        key_button(ui, Rect(x + 12, y - 11, button_width, 22), "B", label, on=True)


def _forecast_text(ui: Ui) -> str:
    forecast = _forecast(ui.world, ui.readings)
    if not forecast or forecast.burst == inf:
        return _no_burst_text(forecast, ui.world.time)
    return tr("They part in {seconds} s", seconds=ceil(forecast.burst - ui.world.time))


def _no_burst_text(forecast: Forecast | None, now: float) -> str:
    if _is_settled(forecast, now):
        return tr("They stay together for at least {seconds:g} s", seconds=PROMISED)
    return tr("Looking for the moment when they part…")
