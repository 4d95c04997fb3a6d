"""The control law, its gains and what it follows."""

import numpy as np

from app.scene.control import Control, PerJoint, torque_units
from app.view.numbers import short
from app.view.widgets.form import Form
from app.view.widgets.slider import Scale
from app.world.commands import Set

LAWS = (
    {"none": "Off", "torque": "Torque", "gravity": "Gravity"},
    {"pd": "PD", "pd-gravity": "PD + gravity", "computed-torque": "Computed"},
)
PATHS = {"step": "Step", "quintic": "Quintic", "circle": "Circle"}
TORQUES, LIMITS = Scale(-20, 20, notches=200), Scale(0.1, 1000, True)
STIFFNESSES, DAMPINGS, MASSES = Scale(1, 10_000, True), Scale(0.1, 1000, True), Scale(0, 2)
DURATIONS, RADII = Scale(0.1, 10, True), Scale(0, 1)


def motors_tab(form: Form) -> None:
    world = form.ui.world
    control, units = world.simulation.scene.control, torque_units(world.mechanism)
    form.heading("Law")
    for laws in LAWS:
        form.choice("control.law", "", laws, control.law, "What the motors do. M switches them off and on")
    if control.follows:
        _per_joint(form, "kp", control.kp, "", STIFFNESSES, "Gain on the error")
        _per_joint(form, "kd", control.kd, "", DAMPINGS, "Gain on the error's rate")
    if control.law.endswith(("gravity", "computed-torque")):
        tip = "How heavy the controller believes the mechanism is, against the truth"
        form.quantity("control.model_mass", "model", control.model_mass, "× m", MASSES, tip)
    if control.law != "none":
        unit = units[0] if len(set(units)) == 1 else ""
        _per_joint(
            form, "limit", control.limit, unit, LIMITS, "The most that a motor gives; empty for no limit"
        )
    if control.follows:
        _target(form, control)
    if control.law == "torque" or any(control.torque):
        form.heading("Constant torque")
        for k, (torque, unit) in enumerate(zip(control.torque, units, strict=True), start=1):
            form.quantity(f"control.torque{k}", f"τ{k}", torque, unit, TORQUES, f"At joint {k}")
    form.heading("By hand")
    way = world.twist[1]
    form.keys(("Z", "Back", way < 0), ("J", f"Joint {world.joint + 1}", False), ("X", "Forward", way > 0))


def _target(form: Form, control: Control) -> None:
    form.heading("Target: drag its cross")
    form.choice("control.path", "path", PATHS, control.path, "Jump to the target, ease to it, or circle it")
    if [each.is_angle for each in form.ui.world.mechanism.coordinates] == [True, True]:
        tip = "Which of the two poses reaches the target"
        form.choice("control.elbow", "elbow", {"up": "Up", "down": "Down"}, control.elbow or "", tip)
    if control.path == "circle":
        form.quantity("control.radius", "radius", control.radius, "m", RADII, "Of the tip's circle")
        form.quantity("control.period", "period", control.period, "s", DURATIONS, "Negative for clockwise")
        return
    if control.path == "quintic":
        form.quantity("control.duration", "time", control.duration, "s", DURATIONS, "That a move takes")
    form.pose("control.target", control.target, "Target")


def _per_joint(form: Form, name: str, value: PerJoint | None, unit: str, scale: Scale, tip: str) -> None:
    key, each = f"control.{name}", np.atleast_1d(scale.high if value is None else value)
    text, tip = (
        "none" if value is None else "; ".join(map(short, each)),
        f"{tip}. Type 1; 2 for each joint's own",
    )

    def change(given: object) -> Set:
        return Set(key, None if given == "none" else given)

    form.quantity(key, name, float(each.max()), unit, scale, tip, text, value is None, change)
