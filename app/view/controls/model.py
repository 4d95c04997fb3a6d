"""Parameters and the start, from what the mechanism says of itself."""

from math import degrees, radians

from app.scene.text.quantities import in_degrees_if_bare
from app.scene.text.writing import short
from app.view.symbols import described, is_user_named, rate_symbol
from app.view.widgets.button import Tab
from app.view.widgets.form import ANGLES, Form, Named
from app.view.widgets.slider import Scale
from app.world.commands import Set
from app.world.intents import Intent
from physics.custom.system import Custom
from physics.mechanisms.description import Parameter
from physics.mechanisms.linkage import Linkage
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import N_, tr

RATES = Scale(-10, 10, notches=200)
TRAVELS = Scale(5, 360, notches=71)
FREE = N_("free")
OPTIONAL = "model.optional"


def model_tab(form: Form) -> None:
    scene = form.ui.world.simulation.scene
    mechanism = scene.mechanism
    form.heading(tr("Parameters"))
    for parameter in mechanism.parameters:
        if parameter.optional:
            continue
        if parameter.name != "g" or not isinstance(mechanism, Custom) or mechanism.parsed.uses_gravity:
            _parameter(form, mechanism, parameter)
    form.heading(tr("Start"))
    form.pose("start.q", scene.q, lambda label: tr("Starting {label}", label=label))
    for k, (coordinate, rate) in enumerate(zip(mechanism.coordinates, scene.v, strict=True), start=1):
        tip = tr("Starting rate of the {label}", label=described(coordinate))
        speed = Named(tr("Speed {k}", k=k), f"v{k}")
        label = rate_symbol(coordinate, k - 1) if is_user_named(coordinate) else speed
        form.quantity(f"start.v{k}", label, rate, f"{coordinate.unit}/s", RATES, tip)
    if isinstance(mechanism, Linkage):
        _optional_rows(form, mechanism)


def _optional_rows(form: Form, mechanism: Linkage) -> None:
    """They wait behind a button, until it is pressed or the scene uses one of them."""
    optional = {each.name: each for each in mechanism.parameters if each.optional}
    if any(mechanism.values[name] for name in optional):
        form.ui.state.tabs[OPTIONAL] = "shown"  # so that they stay when the last goes back to 0
    if OPTIONAL not in form.ui.state.tabs:
        tip = tr("Show effects that a real arm has, but that its controller's model leaves out")
        label = tr("Load, dry friction and stops…")
        form.ui.add(Tab(OPTIONAL, form.row(), label, None, flat=True, tip=tip, group=OPTIONAL, name="shown"))
        return
    form.heading(tr("Load, dry friction and stops"))
    numbers = range(1, mechanism.size + 1)
    for name in ("payload", *(f"c{k}" for k in numbers)):
        _parameter(form, mechanism, optional[name])
    for k, coordinate in zip(numbers, mechanism.coordinates, strict=True):
        if travel := optional.get(f"travel{k}"):
            row = _limit_angle if coordinate.is_angle else _parameter
            row(form, mechanism, travel)
            if mechanism.values[travel.name]:
                row(form, mechanism, optional[f"stop{k}"])


def _limit_angle(form: Form, mechanism: Mechanism, parameter: Parameter) -> None:
    """In degrees. A joint with no stops has its slider at the far end, from where its travel narrows."""
    key = f"parameters.{parameter.name}"
    angle = round(degrees(mechanism.values[parameter.name]), 3)
    is_travel = parameter.sign != "any"
    is_free = is_travel and not angle
    scale = TRAVELS if is_travel else ANGLES

    def change(to: object) -> Intent:
        if isinstance(to, float):
            return Set(key, None if is_travel and to == TRAVELS.high else radians(to))
        return Set(key, None if to in (None, FREE, tr(FREE)) else in_degrees_if_bare(str(to)))

    label = Named(tr(parameter.title), parameter.name)
    position = min(max(scale.high if is_free else angle, scale.low), scale.high)
    text = tr(FREE) if is_free else f"{short(angle)}°"
    tip = tr("The {label}, in degrees. Empty the field for the default", label=tr(parameter.label))
    is_default = parameter.name not in mechanism.given
    form.quantity(key, label, position, "", scale, tip, text, is_default, change)


def _parameter(form: Form, mechanism: Mechanism, parameter: Parameter) -> None:
    name = parameter.name
    low, high = parameter.usual
    scale = Scale(low, high, logarithmic=low > 0)
    tip = _tip(parameter)
    is_default = callable(parameter.default) and name not in mechanism.given
    value = mechanism.values[name]
    label = Named(tr(parameter.title), name) if parameter.title else name
    form.quantity(f"parameters.{name}", label, value, parameter.unit, scale, tip, is_default=is_default)


def _tip(parameter: Parameter) -> str:
    if parameter.label == parameter.name:
        return tr("The system's parameter {name}", name=parameter.name)
    label = tr(parameter.label)
    if callable(parameter.default):
        return tr("The {label}. If you empty the field, it follows the link's other values", label=label)
    return tr("The {label}", label=label)
