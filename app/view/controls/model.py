"""Parameters and the start, from what the mechanism says of itself."""

from app.view.symbols import described, is_user_named, rate_symbol
from app.view.widgets.form import Form, Named
from app.view.widgets.slider import Scale
from physics.custom.system import Custom
from physics.mechanisms.description import Parameter
from physics.mechanisms.mechanism import Mechanism

RATES = Scale(-10, 10, notches=200)


def model_tab(form: Form) -> None:
    scene = form.ui.world.simulation.scene
    mechanism = scene.mechanism
    form.heading("Parameters")
    for parameter in mechanism.parameters:
        if parameter.name != "g" or not isinstance(mechanism, Custom) or mechanism.parsed.uses_gravity:
            _parameter(form, mechanism, parameter)
    form.heading("Start")
    form.pose("start.q", scene.q, "Starting")
    for k, (coordinate, rate) in enumerate(zip(mechanism.coordinates, scene.v, strict=True), start=1):
        tip = f"Starting rate of the {described(coordinate)}"
        label = rate_symbol(coordinate, k - 1) if is_user_named(coordinate) else Named(f"Speed {k}", f"v{k}")
        form.quantity(f"start.v{k}", label, rate, f"{coordinate.unit}/s", RATES, tip)


def _parameter(form: Form, mechanism: Mechanism, parameter: Parameter) -> None:
    name = parameter.name
    low, high = parameter.usual
    scale = Scale(low, high, logarithmic=low > 0)
    tip = f"The system's parameter {name}" if parameter.label == name else f"The {parameter.label}"
    is_default = False
    if callable(parameter.default):
        tip += ". Emptied, it follows the link's other values"
        is_default = name not in mechanism.given
    value = mechanism.values[name]
    label = Named(parameter.title, name) if parameter.title else name
    form.quantity(f"parameters.{name}", label, value, parameter.unit, scale, tip, is_default=is_default)
