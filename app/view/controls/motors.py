"""The control law, its gains, what it follows, and the motors. A row is shown only if the law uses it."""

from dataclasses import replace

import numpy as np

from app.scene.control import Control, PerJoint, torque_units
from app.scene.controller_file import SampleTiming
from app.scene.readers import common_unit
from app.scene.text.writing import short
from app.view.controls.motor_laws import law_buttons
from app.view.controls.motor_target import DURATIONS, target_rows
from app.view.controls.motor_weights import weight_rows
from app.view.widgets.button import choices, key_button, tabs
from app.view.widgets.field import Field
from app.view.widgets.form import Form, Named
from app.view.widgets.slider import Scale, in_proportion
from app.world.commands import Set
from swinglab_language import N_, tr, tr_in

TORQUES = Scale(-20, 20, notches=200)
LIMITS = Scale(0.1, 1000, logarithmic=True)
STIFFNESSES = Scale(1, 10_000, logarithmic=True)
DAMPINGS = Scale(0.1, 1000, logarithmic=True)
MASSES = Scale(0, 2)
RATES = Scale(10, 10_000, logarithmic=True)
LATENCIES = Scale(0, 0.1)
NOISES = Scale(0, 0.05)
MOST_JOINT_BUTTONS = 6
WHOLE_HEIGHT = 500.0  # with less room than this, one section is shown at a time


def motors_tab(form: Form) -> None:
    scene = form.ui.world.simulation.scene
    control = scene.control
    law_buttons(form, control)
    if scene.controller:  # whose torques reach the joints as those of the law "torque" do
        form.heading(tr("Joints"))
        _motor_rows(form, replace(control, law="torque", rate=SampleTiming.of(scene).rate))
        return
    if not control.aims:
        _law_rows(form, control)
        if form.room >= WHOLE_HEIGHT:
            form.heading(tr("Joints"))
        _motor_rows(form, control)
        return
    sections = {"tuning": _law_rows, "target": target_rows, "joints": _motor_rows}
    labels = {"tuning": tr("Tuning"), "target": tr("Target"), "joints": tr("Joints")}
    if form.room < WHOLE_HEIGHT:
        sections[tabs(form.ui, "motors", form.row(), labels)](form, control)
        return
    for name, rows in sections.items():
        form.heading(labels[name])
        rows(form, control)


def _law_rows(form: Form, control: Control) -> None:
    """The law's own numbers."""
    if control.uses("point"):
        _tip_gains(form, control)
    elif control.uses("kp"):
        label = Named(tr("Stiffness"), "kp")
        _per_joint(form, "control.kp", label, control.kp, "", STIFFNESSES, tr("Gain on the error"))

    if control.uses("ki"):
        label = Named(tr("Integral"), "ki")
        _per_joint(form, "control.ki", label, control.ki, "", STIFFNESSES, tr("Gain on the error's integral"))

    if control.uses("kd") and not control.uses("point"):
        label = Named(tr("Damping"), "kd")
        _per_joint(form, "control.kd", label, control.kd, "", DAMPINGS, tr("Gain on the error's rate"))

    if control.uses("state_weights"):
        weight_rows(form, control)

    if control.uses("duration"):
        tip = tr("The time that the swing-up takes. Empty the field to let the planner choose")
        _one_or_several(
            form, "control.duration", tr("Duration"), control.duration, "s", DURATIONS, tip, N_("auto")
        )

    if control.uses("model_mass"):
        tip = tr("The mass in the controller's model, as a multiple of the true mass")
        form.quantity("control.model_mass", tr("Model mass"), control.model_mass, "×", MASSES, tip)

    if control.uses("torque") and (control.law == "torque" or any(control.torque)):
        units = torque_units(form.ui.world.mechanism)
        for k, (torque, unit) in enumerate(zip(control.torque, units, strict=True), start=1):
            label = Named(tr("Torque {k}", k=k), f"τ{k}")
            tip = tr("A constant torque at joint {k}", k=k)
            form.quantity(f"control.torque{k}", label, torque, unit, TORQUES, tip)


def _tip_gains(form: Form, control: Control) -> None:
    tip = tr("The stiffness of the spring at the tip. Type 1; 2 to give x and y their own")
    _one_or_several(form, "control.kp", Named(tr("Stiffness"), "kp"), control.kp, "N/m", STIFFNESSES, tip)
    tip = tr("The strength of the damper at the tip. Type 1; 2 to give x and y their own")
    _one_or_several(form, "control.kd", Named(tr("Damping"), "kd"), control.kd, "N·s/m", DAMPINGS, tip)


def _motor_rows(form: Form, control: Control) -> None:
    """What the motors and their sensors can do, whatever the law asks."""
    if control.uses("passive"):
        _driven_joints(form, control.passive)

    if control.uses("limit"):
        unit = common_unit(torque_units(form.ui.world.mechanism))
        tip = tr("The most that a motor gives. Empty the field for no limit")
        _per_joint(form, "control.limit", tr("Limit"), control.limit, unit, LIMITS, tip)

    if control.uses("rate"):
        _sampling_rows(form, control)

    _by_hand(form)


def _sampling_rows(form: Form, control: Control) -> None:
    tip = tr("How often the controller reads the state. Empty the field for continuous control")
    _one_or_several(form, "control.rate", tr("Sample rate"), control.rate, "Hz", RATES, tip)  # not translated
    if control.rate is None:
        return
    tip = tr("The time from a reading until its torque reaches the motors")
    form.quantity("control.latency", tr("Latency"), control.latency, "s", LATENCIES, tip)
    tip = tr("The standard deviation of each reading of q and v, in SI units and radians")
    _one_or_several(form, "control.noise", tr("Noise"), control.noise, "", NOISES, tip)


def _driven_joints(form: Form, passive: tuple[int, ...]) -> None:
    size = form.ui.world.mechanism.size
    if size > MOST_JOINT_BUTTONS:
        text = "; ".join(map(str, passive))
        tip = tr("The passive joints, which have no motor. Type 1; 3 for the first and the third")
        row = form.labelled(tr("No motor at"))
        form.ui.add(Field("control.passive", row, text, lambda typed: Set("control.passive", typed), tip=tip))
        return

    def toggle(joint: str) -> Set:
        return Set("control.passive", sorted({int(joint)} ^ set(passive)))

    joints = {str(k): str(k) for k in range(1, size + 1)}
    driven = [joint for joint in joints if int(joint) not in passive]
    tip = tr("Whether this joint has a motor. One with none is passive, and swings freely")
    choices(form.ui, "control.passive", form.labelled(tr("Motor at")), joints, driven, toggle, tip)


def _by_hand(form: Form) -> None:
    ui = form.ui
    way = ui.world.twist.way
    back, joint, forward = form.labelled(tr("By hand")).columns(3, 4)
    key_button(ui, back, "Z", tr_in("turning a joint", "Back"), way < 0)
    key_button(ui, joint, "J", tr("Joint {k}", k=ui.world.joint + 1))
    key_button(ui, forward, "X", tr_in("turning a joint", "Forward"), way > 0)


def _per_joint(
    form: Form, key: str, label: str | Named, value: PerJoint | None, unit: str, scale: Scale, tip: str
) -> None:
    tip = tr("{tip}. Type 1; 2 to give each joint its own", tip=tip)
    _one_or_several(form, key, label, value, unit, scale, tip)


def _one_or_several(
    form: Form,
    key: str,
    label: str | Named,
    value: PerJoint | None,
    unit: str,
    scale: Scale,
    tip: str,
    unset: str = N_("none"),
) -> None:
    values = np.atleast_1d(scale.high if value is None else value)
    text = tr(unset) if value is None else "; ".join(map(short, values))

    def change(given: object) -> Set:
        if isinstance(value, tuple) and isinstance(given, float):
            return Set(key, in_proportion(value, given))
        return Set(key, None if given in (unset, tr(unset)) else given)

    form.quantity(key, label, float(values.max()), unit, scale, tip, text, value is None, change)
