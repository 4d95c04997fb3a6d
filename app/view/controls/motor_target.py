"""What the control law aims at, and the path that leads there."""

from app.scene.control import Control
from app.view.widgets.form import Form
from app.view.widgets.slider import Scale

PATHS = {"step": "Step", "quintic": "Quintic", "circle": "Circle"}
DURATIONS = Scale(0.1, 10, logarithmic=True)
RADII = Scale(0, 1)


def target_rows(form: Form, control: Control) -> None:
    path = control.path if control.uses("path") else "step"
    if control.uses("path"):
        form.choice(
            "control.path", "", PATHS, path, "Jump to the target, ease to it, or circle it. Drag its cross"
        )
        _elbow(form, control)
    if path == "circle":
        form.quantity("control.radius", "Radius", control.radius, "m", RADII, "Of the tip's circle")
        form.quantity("control.period", "Period", control.period, "s", DURATIONS, "Negative for clockwise")
        return
    if path == "quintic":
        form.quantity("control.duration", "Duration", control.duration, "s", DURATIONS, "That a move takes")
    form.pose("control.target", control.target, "Target")


def _elbow(form: Form, control: Control) -> None:
    if [coordinate.is_angle for coordinate in form.ui.world.mechanism.coordinates] == [True, True]:
        tip = "Which of the two poses reaches the target"
        form.choice("control.elbow", "Elbow", {"up": "Up", "down": "Down"}, control.elbow or "", tip)
