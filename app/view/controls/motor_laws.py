"""The buttons that choose the control law."""

from typing import NamedTuple

from app.scene.control import Control
from app.view.widgets.button import Button
from app.view.widgets.form import Form
from app.world.commands import RestartController, Set
from physics.control.settings import LAWS
from swinglab_language import tr, tr_in


class LawButton(NamedTuple):
    law: str
    label: str
    tip: str


def _rows() -> tuple[tuple[LawButton, ...], ...]:
    return (
        (
            LawButton("none", tr("Off"), tr("No motors. M switches them off and on")),
            LawButton("torque", tr("Torque"), tr("A constant torque at each joint")),
            LawButton(
                "gravity",
                tr_in("control law", "Gravity"),
                tr("The motors carry the weight, so the mechanism floats"),
            ),
            LawButton("pd", "PD", tr("A spring and a damper pull each joint to its target")),
        ),
        (
            LawButton("pd-gravity", tr("PD + gravity"), tr("PD, and the motors carry the weight too")),
            LawButton("pid", "PID", tr("PD, and a torque that grows for as long as an error is left")),
            LawButton(
                "computed-torque",
                tr_in("control law", "Computed"),
                tr("Computed torque: a model gives the torque for the motion"),
            ),
        ),
        (
            LawButton("impedance", tr("Impedance"), tr("A spring and a damper pull the tip to a point")),
            LawButton("lqr", "LQR", tr("Balance at the target, with the best gains for small errors")),
            LawButton("swing-up", tr("Swing-up"), tr("Plan a motion to the target, follow it, then balance")),
        ),
    )


def law_buttons(form: Form, control: Control) -> None:
    world = form.ui.world
    by_file = world.simulation.scene.controller is not None
    if name := world.controller_name:
        tip = tr("Your own controller. A click starts it again, and so does saving the file")
        form.ui.add(Button("control.file", form.row(), name, RestartController(), by_file, tip=tip))
    chosen = None if by_file else control.law
    for row in _rows():
        buttons = [each for each in row if each.law in LAWS]
        if not buttons:
            continue
        for (law, label, tip), cell in zip(buttons, form.row().columns(len(buttons), 4), strict=True):
            choose = Set("control.law", law)
            form.ui.add(Button(f"control.law.{law}", cell, label, choose, law == chosen, tip=tip))
