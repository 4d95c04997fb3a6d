"""What the fit has found, and how long the model predicts."""

from app.view.measurement.error_plot import draw_error_plot
from app.view.measurement_status import MeasurementStatus
from app.view.numbers import fixed, subscripted
from app.view.theme import BODY, LARGE, SMALL
from app.view.widgets.button import Button
from app.view.widgets.form import Form
from app.view.widgets.slider import Scale, Slider
from app.view.widgets.ui import Backdrop
from app.world.commands.measurement import is_predicting
from app.world.intents import PredictFrom
from app.world.measured import FitResult, MeasuredMotion, Quantity
from swinglab_language import tr

PLOT_HEIGHT = 150.0


def result_tab(form: Form, status: MeasurementStatus) -> None:
    theme = form.ui.theme
    measured = form.ui.world.measured
    if status.failure:
        form.paragraph(status.failure, theme.warning)
    if status.outdated:
        form.paragraph(tr("You have changed the known values. Fit again to use them."), theme.accent)
    if measured and measured.fit:
        prediction(form, measured.fit)
    elif not status.failure:
        text = tr(
            "The simulation starts as the measured motion does, but its masses and lengths are only a guess. "
            "Fit the model, and see how long it can follow the real motion."
        )
        form.paragraph(text, theme.muted)
    if measured and status.name:
        _start(form, measured.motion)
    if measured and measured.fit:
        _findings(form, measured.fit)


def prediction(form: Form, fit: FitResult) -> None:
    """The part that a film shows too."""
    theme = form.ui.theme
    form.paragraph(fit.headline, theme.warning if fit.warnings else theme.text, LARGE, bold=True)
    for warning in fit.warnings:
        form.paragraph(warning, theme.warning)
    form.paragraph(fit.explanation, theme.muted)
    if fit.warnings:
        return
    draw_error_plot(form.ui, form.row(PLOT_HEIGHT), fit)
    if is_predicting(form.ui.world):
        text = tr(
            "The coloured copies differ only by the uncertainty of the fit. In chaos, such tiny differences "
            "grow. Once the copies have spread, the model cannot tell which one is right."
        )
        form.paragraph(text, theme.text)


def _start(form: Form, motion: MeasuredMotion) -> None:
    ui = form.ui
    start = ui.world.timeline.start_time
    label, rest = form.row().cut_left(104)
    button, track = rest.cut_right(52, 4)
    text = tr("Starts at {t} s", t=fixed(start, 1))
    ui.canvas.text(text, label.x, label.centre[1], ui.theme.text, BODY - 1, fit=label.width)
    tip = tr("The moment of the measurement from which the simulation starts")
    scale = Scale(motion.start, motion.end, notches=200)
    ui.add(Slider("measurement.start", track, start, scale, PredictFrom, tip=tip))
    tip = tr("Start again from the measured motion as it is now")
    ui.add(Button("measurement.now", button, tr("Now"), PredictFrom(None), tip=tip))


def _findings(form: Form, fit: FitResult) -> None:
    theme = form.ui.theme
    form.heading(tr("Unreliable values") if fit.warnings else tr("Determined"))
    form.paragraph(fit.verdict, theme.muted)
    for k, quantity in enumerate(fit.quantities):
        _quantity(form, quantity, k)
    for heading, sentences in ((tr("Not determined"), fit.undetermined), (tr("Notes"), fit.notes)):
        if sentences:
            form.heading(heading)
        for sentence in sentences:
            form.paragraph(sentence, theme.muted)


def _quantity(form: Form, quantity: Quantity, number: int) -> None:
    ui = form.ui
    row = form.row(15)
    y = row.centre[1]
    ui.add(Backdrop(f"measurement.quantity.{number}", row, tip=quantity.meaning))
    name = subscripted(quantity.name)
    width = ui.canvas.text(name, row.x, y, ui.theme.accent, SMALL + 1, bold=True, fit=row.width / 2)
    ui.canvas.text(quantity.value, row.right, y, ui.theme.text, BODY - 1, "right", fit=row.width - width - 8)
