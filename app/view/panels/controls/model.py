"""Parameters and the start, from what the mechanism says of itself."""

from app.view.widgets.form import Form
from app.view.widgets.slider import Scale

RATES = Scale(-10, 10, notches=200)


def model_tab(form: Form) -> None:
    scene = form.ui.world.simulation.scene
    mechanism = scene.mechanism
    form.heading("Parameters")
    for each in mechanism.parameters:
        key, value = f"parameters.{each.name}", mechanism.values[each.name]
        scale = Scale(*each.usual, logarithmic=each.usual[0] > 0)
        following = callable(each.default) and each.name not in mechanism.given
        tip = f"The {each.label}" if each.label != each.name else f"The system's parameter {each.name}"
        tip += ". Emptied, it follows the link's other values" * callable(each.default)
        form.quantity(key, each.name, value, each.unit, scale, tip, following=following)
    form.heading("Start")
    form.pose("start.q", scene.q, "Starting")
    for k, (coordinate, rate) in enumerate(zip(mechanism.coordinates, scene.v, strict=True), start=1):
        tip = f"Starting rate of the {coordinate.label}"
        form.quantity(f"start.v{k}", f"v{k}", rate, f"{coordinate.unit}/s", RATES, tip)
