"""The control law, its gains and what it follows."""

import numpy as np

from app.scene.control import Control, PerJoint, torque_units
from app.scene.text.writing import short
from app.view.widgets.form import Form, KeyLabel, Named
from app.view.widgets.slider import Scale
from app.world.commands import Set

LAW_ROWS = (
    {"none": "Off", "torque": "Torque", "gravity": "Gravity"},
    {"pd": "PD", "pd-gravity": "PD + gravity", "computed-torque": "Computed"},
)
LAWS_WITH_A_MODEL = ("gravity", "pd-gravity", "computed-torque")
PATHS = {"step": "Step", "quintic": "Quintic", "circle": "Circle"}
TORQUES = Scale(-20, 20, notches=200)
LIMITS = Scale(0.1, 1000, logarithmic=True)
STIFFNESSES = Scale(1, 10_000, logarithmic=True)
DAMPINGS = Scale(0.1, 1000, logarithmic=True)
MASSES = Scale(0, 2)
DURATIONS = Scale(0.1, 10, logarithmic=True)
RADII = Scale(0, 1)


def motors_tab(form: Form) -> None:
    world = form.ui.world
    control = world.simulation.scene.control
    units = torque_units(world.mechanism)
    _law(form, control, units[0] if len(set(units)) == 1 else "")
    if control.follows:
        _target(form, control)
    if control.law == "torque" or any(control.torque):
        form.heading("Constant torque")
        for k, (torque, unit) in enumerate(zip(control.torque, units, strict=True), start=1):
            form.quantity(
                f"control.torque{k}", Named(f"Torque {k}", f"τ{k}"), torque, unit, TORQUES, f"At joint {k}"
            )
    form.heading("By hand")
    direction = world.twist.way
    form.keys(
        KeyLabel("Z", "Back", direction < 0),
        KeyLabel("J", f"Joint {world.joint + 1}"),
        KeyLabel("X", "Forward", direction > 0),
    )


def _law(form: Form, control: Control, unit: str) -> None:
    form.heading("Law")
    for laws in LAW_ROWS:
        form.choice("control.law", "", laws, control.law, "What the motors do. M switches them off and on")
    if control.follows:
        _per_joint(
            form, "control.kp", Named("Stiffness", "kp"), control.kp, "", STIFFNESSES, "Gain on the error"
        )
        _per_joint(
            form, "control.kd", Named("Damping", "kd"), control.kd, "", DAMPINGS, "Gain on the error's rate"
        )
    if control.law in LAWS_WITH_A_MODEL:
        tip = "How heavy the controller believes the mechanism is, against the truth"
        form.quantity("control.model_mass", "Model mass", control.model_mass, "×", MASSES, tip)
    if control.law != "none":
        tip = "The most that a motor gives; empty for no limit"
        _per_joint(form, "control.limit", "Limit", control.limit, unit, LIMITS, tip)


def _target(form: Form, control: Control) -> None:
    form.heading("Target: drag its cross")
    form.choice("control.path", "", PATHS, control.path, "Jump to the target, ease to it, or circle it")
    if [coordinate.is_angle for coordinate in form.ui.world.mechanism.coordinates] == [True, True]:
        tip = "Which of the two poses reaches the target"
        form.choice("control.elbow", "Elbow", {"up": "Up", "down": "Down"}, control.elbow or "", tip)
    if control.path == "circle":
        form.quantity("control.radius", "Radius", control.radius, "m", RADII, "Of the tip's circle")
        form.quantity("control.period", "Period", control.period, "s", DURATIONS, "Negative for clockwise")
        return
    if control.path == "quintic":
        form.quantity("control.duration", "Duration", control.duration, "s", DURATIONS, "That a move takes")
    form.pose("control.target", control.target, "Target")


def _per_joint(
    form: Form, key: str, label: str | Named, value: PerJoint | None, unit: str, scale: Scale, tip: str
) -> None:
    values = np.atleast_1d(scale.high if value is None else value)
    text = "none" if value is None else "; ".join(map(short, values))
    tip += ". Type 1; 2 for each joint's own"

    def change(given: object) -> Set:
        return Set(key, None if given == "none" else given)

    form.quantity(key, label, float(values.max()), unit, scale, tip, text, value is None, change)
