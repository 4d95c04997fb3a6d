"""The weights of LQR's cost."""

from collections.abc import Sequence

import numpy as np

from app.scene.control import Control
from app.scene.text.writing import short
from app.view.numbers import subscripted
from app.view.widgets.form import Form, Named
from app.view.widgets.slider import Scale, in_proportion
from app.world.commands import Set
from swinglab_language import tr

WEIGHTS = Scale(0.001, 1000, logarithmic=True)
MOST_SEPARATE = 2  # coordinates. More share one row, and so do their rates


def weight_rows(form: Form, control: Control) -> None:
    coordinates = form.ui.world.mechanism.coordinates
    n = len(coordinates)
    weights = np.full(2 * n, control.state_weights).tolist()
    if n <= MOST_SEPARATE:
        names = [subscripted(each.name) for each in coordinates]
        names += [f"{name}′" for name in names]
        for k, name in enumerate(names):
            _state_row(form, name, weights, range(k, k + 1), tr("The cost of an error in {name}", name=name))
    else:
        tip = tr("The cost of an error in the pose. Type 1; 2; 3 to give each coordinate its own")
        _state_row(form, "q", weights, range(n), tip)
        tip = tr("The cost of moving. Type 1; 2; 3 to give each rate its own")
        _state_row(form, "v", weights, range(n, 2 * n), tip)
    torque_weights = np.atleast_1d(control.torque_weights).tolist()
    tip = tr("The cost of torque. Type 1; 2 to give each motor its own")
    label = Named(tr("Weight"), "τ")
    key = "control.torque_weights"

    def change(given: object) -> Set:
        if isinstance(given, float) and len(set(torque_weights)) > 1:
            return Set(key, in_proportion(torque_weights, given))
        return Set(key, given)

    form.quantity(key, label, max(torque_weights), "", WEIGHTS, tip, _text(torque_weights), change=change)


def _state_row(form: Form, name: str, weights: list[float], span: range, tip: str) -> None:
    own = weights[span.start : span.stop]

    def change(given: object) -> Set:
        new = in_proportion(own, given) if isinstance(given, float) else str(given or 1).split(";")
        entries = new * len(span) if len(new) == 1 else new
        return Set("control.state_weights", [*weights[: span.start], *entries, *weights[span.stop :]])

    key = f"control.state_weights{span.start + 1}"
    form.quantity(key, Named(tr("Weight"), name), max(own), "", WEIGHTS, tip, _text(own), change=change)


def _text(weights: Sequence[float]) -> str:
    return "; ".join(map(short, weights if len(set(weights)) > 1 else weights[:1]))
