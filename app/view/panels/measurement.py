"""A measured motion: how its file was read, and its fit. The tabs are in app/view/measurement."""

from app.scene.presets import SHIPPED_MEASUREMENT
from app.view.measurement.file_tab import file_tab
from app.view.measurement.known_tab import known_tab
from app.view.measurement.result_tab import prediction, result_tab
from app.view.measurement_status import TAB_GROUP, MeasurementStatus
from app.view.panels.controls import FormHeights
from app.view.panels.panel import FILL, Panel
from app.view.rect import Rect
from app.view.theme import BODY, PADDING, mix
from app.view.widgets.button import Button, key_button, tabs
from app.view.widgets.card import blank_card, card
from app.view.widgets.form import Form
from app.view.widgets.notes import note
from app.view.widgets.redrawing import every_few_frames
from app.view.widgets.scroller import scrolling
from app.view.widgets.ui import Ui
from app.world.intents import Action, OpenNamed
from swinglab_language import tr, tr_in

TABS = {"file": file_tab, "known": known_tab, "result": result_tab}
BUTTON_HEIGHT = 28.0
SMALL_BUTTON_WIDTH = 64.0


def _draw(ui: Ui, rect: Rect) -> None:
    status = ui.state.measurement
    measured = ui.world.measured
    if status is None:
        _draw_in_film(ui, rect)
    elif status.name or measured:
        _draw_tabs(ui, rect, status, measured.motion.name if measured else status.name)
    else:
        _draw_invitation(ui, card(ui, rect, tr("Measurement")))


def _draw_in_film(ui: Ui, rect: Rect) -> None:
    measured = ui.world.measured
    room = card(ui, rect, measured.motion.name if measured else tr("Measurement"))
    if measured and measured.fit:
        with ui.canvas.clipped(room):
            prediction(Form(ui, room), measured.fit)
    else:
        note(ui, room, tr("Nothing has been fitted"))


def _draw_invitation(ui: Ui, room: Rect) -> None:
    form = Form(ui, room)
    text = tr(
        "Compare a real pendulum with the simulation. Drop a table of its angles or positions on this "
        "window, as Tracker, phyphox or a spreadsheet saved it."
    )
    form.paragraph(text, ui.theme.muted)
    left, right = form.row(BUTTON_HEIGHT).columns(2, 4)
    key_button(ui, left, "Ctrl+O", tr("Open a file"), group="measurement")
    tip = tr("Open a made-up measurement that comes with Swinglab")
    ui.add(
        Button("measurement.example", right, tr("Try an example"), OpenNamed(SHIPPED_MEASUREMENT), tip=tip)
    )


def _draw_tabs(ui: Ui, rect: Rect, status: MeasurementStatus, name: str) -> None:
    """In a replay the status has no name, and nothing can be changed."""
    blank_card(ui, rect)
    heading, room = rect.inset(PADDING, PADDING - 4).cut_top(22, 4)
    labels = {"file": tr("File"), "known": tr("Known values"), "result": tr("Result")}
    if status.name:
        corner, heading = heading.cut_right(SMALL_BUTTON_WIDTH, 4)
        tip = tr("Close this measurement. Its file stays as it is")
        label = tr_in("a measurement from the window", "Remove")
        ui.add(Button("measurement.remove", corner, label, Action.REMOVE_DATA, flat=True, tip=tip))
        actions, room = room.trimmed(bottom=4).cut_bottom(BUTTON_HEIGHT, 8)
        _draw_actions(ui, actions, status)
    ui.canvas.text(name, heading.x, heading.centre[1], ui.theme.text, BODY, bold=True, fit=heading.width)
    if status.name:
        strip, room = room.cut_top(24, 8)
        tab = tabs(ui, TAB_GROUP, strip, labels)
    else:
        tab = "result" if ui.world.measured and ui.world.measured.fit else "file"
    key = f"{TAB_GROUP}.{tab}"
    heights = ui.state.own(FormHeights).by_tab
    with scrolling(ui, f"{key}.scroll", room, heights.get(key, 0.0)) as content:
        form = Form(ui, content, room.height)
        with ui.canvas.clipped(room.inset(-3, 0)):
            TABS[tab](form, status)
    heights[key] = form.height


def _draw_actions(ui: Ui, row: Rect, status: MeasurementStatus) -> None:
    measured = ui.world.measured
    tip = tr("Find the parameters with which the model follows the measurement")
    if status.reading:
        _draw_progress(ui, row, 0.0, tr("Reading the file…"))
    elif status.progress is not None:
        stop, bar = row.cut_right(SMALL_BUTTON_WIDTH, 4)
        _draw_progress(ui, bar, status.progress, tr(status.activity))
        ui.add(Button("measurement.stop", stop, tr("Stop"), Action.STOP_FIT, tip=tr("Give up this fit")))
    elif measured and measured.fit:
        left, right = row.columns(2, 4)
        ui.add(Button("measurement.fit", left, tr("Fit again"), Action.FIT, status.outdated, tip=tip))
        tip = tr("Save the fitted scene and the figures in a new folder")
        ui.add(Button("measurement.save", right, tr("Save the report"), Action.SAVE_REPORT, tip=tip))
    elif measured:
        ui.add(Button("measurement.fit", row, tr("Fit the model"), Action.FIT, on=True, tip=tip))


def _draw_progress(ui: Ui, bar: Rect, share: float, text: str) -> None:
    theme = ui.theme
    ui.canvas.box(bar, theme.raised, 6)
    with ui.canvas.clipped(bar._replace(width=share * bar.width)):
        ui.canvas.box(bar, mix(theme.card, theme.accent, 0.3), 6)
    ui.canvas.text(text, *bar.centre, theme.text, BODY - 1, "centre", fit=bar.width - 12)


def _redraw_key(ui: Ui) -> object:
    world = ui.world
    state = ui.state
    typing = repr(state.editor), state.tooltip
    place = dict(state.scroll), dict(state.own(FormHeights).by_tab)
    return every_few_frames(phase=1)(ui), world.simulation.scene, state.measurement, typing, place


PANEL = Panel(_draw, least_height=300, stretch=FILL, least_width=300, redraw_key=_redraw_key)
