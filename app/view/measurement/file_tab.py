"""How the file was read, and the [data] keys that say how to read it."""

from collections.abc import Mapping
from math import degrees

from app.scene.text.writing import short
from app.view.measurement_status import MeasurementStatus
from app.view.widgets.button import choices
from app.view.widgets.field import Field
from app.view.widgets.form import Form
from app.world.commands import Set
from swinglab_language import tr

AUTOMATIC = "auto"


def file_tab(form: Form, status: MeasurementStatus) -> None:
    theme = form.ui.theme
    if status.refusal:
        form.paragraph(status.refusal, theme.warning)
    elif measured := form.ui.world.measured:
        for warning in measured.motion.warnings:
            form.paragraph(warning, theme.warning)
        form.paragraph(measured.motion.summary, theme.text)
    if status.name:
        _keys(form)


def _keys(form: Form) -> None:
    data = form.ui.world.scene.data
    form.heading(tr("How to read the file"))
    tip = tr("data.columns: what each column holds, as in t, q1, q2 or t, x1, y1, x2, y2. A - skips one")
    _field(form, "data.columns", tr("Columns"), ", ".join(data.columns), tip)
    tip = tr("data.fps: the frames in a second, for a file with no column of times")
    _field(form, "data.fps", tr("Frame rate"), short(data.fps, 6) if data.fps else "", tip)
    units = {"deg": tr("Degrees"), "rad": tr("Radians")}
    _choice(form, "data.unit", tr("Unit"), units, data.unit, tr("data.unit: the unit of the angles"))
    zeros = {"down": tr("Down"), "up": tr("Up"), "right": tr("Right")}
    tip = tr("data.zero: where a link points when its angle is 0")
    _choice(form, "data.zero", tr("0° points"), zeros, data.zero, tip)
    relative = None if data.relative is None else str(data.relative).lower()
    tip = tr("data.relative: whether each angle is measured from the link before it")
    _choice(form, "data.relative", tr("Relative"), {"true": tr("Yes"), "false": tr("No")}, relative, tip)
    offsets = ", ".join(f"{short(degrees(each), 6)}°" for each in data.offsets)
    tip = tr("data.offsets: the amount to subtract from each angle, as in 1.5 deg, -2 deg")
    _field(form, "data.offsets", tr("Offsets"), offsets, tip)


def _field(form: Form, key: str, label: str, text: str, tip: str) -> None:
    """An emptied one gives the default. It also takes the whole key=value that a message suggests."""

    def submit(typed: str) -> Set:
        return Set(key, typed.strip(' "').removeprefix(f"{key}=") or None)

    form.ui.add(Field(key, form.labelled(label), text, submit, tip=tip))


def _choice(
    form: Form, key: str, label: str, options: Mapping[str, str], chosen: str | None, tip: str
) -> None:
    def choose(option: str) -> Set:
        return Set(key, None if option == AUTOMATIC else option)

    labels = {AUTOMATIC: tr("Auto"), **options}
    choices(form.ui, key, form.labelled(label), labels, [chosen or AUTOMATIC], choose, tip)
