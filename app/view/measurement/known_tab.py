"""The parameters that the user has measured, which a fit keeps as they are."""

from app.scene.text.writing import short
from app.view.measurement_status import MeasurementStatus
from app.view.theme import SMALL
from app.view.widgets.field import Field
from app.view.widgets.form import Form, Named
from app.world.commands import MarkKnown
from physics.mechanisms.description import Parameter
from swinglab_language import tr

UNIT_WIDTH = 64.0


def known_tab(form: Form, status: MeasurementStatus) -> None:
    text = tr(
        "A free swing determines only ratios. If you have weighed or measured some parts, type those values "
        "here, and the fit gives the rest. Leave the other fields empty."
    )
    form.paragraph(text, form.ui.theme.muted)
    for parameter in form.ui.world.mechanism.parameters_in_use:
        if parameter.name != "g":
            _row(form, parameter)


def _row(form: Form, parameter: Parameter) -> None:
    ui = form.ui
    name = parameter.name
    row = form.labelled(Named(parameter.title, name) if parameter.title else name)
    unit, field = row.inset(8, 0).cut_right(UNIT_WIDTH, 6)
    text = short(ui.world.mechanism.values[name], 6) if name in ui.world.scene.data.known else ""
    tip = tr("data.known: type what you measured for {name}, with any unit, such as 12 cm or 85 g", name=name)
    ui.add(Field(f"known.{name}", field, text, lambda typed: MarkKnown(name, typed.strip() or None), tip=tip))
    ui.canvas.text(parameter.unit, unit.x, unit.centre[1], ui.theme.muted, SMALL, fit=unit.width)
