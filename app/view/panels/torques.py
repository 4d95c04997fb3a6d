"""Each joint's torque. What the motion takes, above the line, equals what is applied, below it."""

import numpy as np

from app.run.force_balance import ForceBalance
from app.scene.control import torque_units
from app.view.numbers import fixed, in_units, subscripted
from app.view.panels.panel import Panel
from app.view.rect import Rect
from app.view.theme import BODY, SMALL, Colour
from app.view.widgets.button import joint_button
from app.view.widgets.card import card
from app.view.widgets.redrawing import every_few_frames
from app.view.widgets.ui import Backdrop, Ui
from swinglab_language import N_, tr

ROW_HEIGHT = 18.0
LABEL_WIDTH = 62.0
TIPS = {
    "inertial": N_("M dv/dt. The three rows above the line add up to the three below it"),
    "Coriolis": N_("h: the centrifugal and Coriolis terms"),  # not translated
    "gravity": N_("g: the torque that holds the joint against gravity and springs"),
    "friction": N_("The torque from the joint's friction and stops"),
    "hand": N_("Jᵀ F, from the force of the mouse"),
    "motor": N_("The torque from the control law and from the Z and X keys"),
}


def _draw(ui: Ui, rect: Rect) -> None:
    canvas = ui.canvas
    theme = ui.theme
    mechanism = ui.world.mechanism
    balance = ForceBalance.of(ui.world.timeline)
    room = card(ui, rect, tr("Torque at each joint"))
    joints = list(range(mechanism.size))
    if len(joints) > 2:
        joints = [ui.world.joint]
        joint_button(ui, rect, "torques")

    def cells(row: Rect) -> list[tuple[int, Rect]]:
        return list(zip(joints, row.cut_left(LABEL_WIDTH)[1].columns(len(joints), 8), strict=True))

    full_scale = max(balance.torque_scale, *(np.abs(part[joints]).max() for part in balance.parts.values()))
    heading, room = room.cut_top(16)
    for joint, cell in cells(heading):
        _, unit, _ = in_units(full_scale, torque_units(mechanism)[joint])
        name = subscripted(f"τ{joint + 1}")
        canvas.text(f"{name} ({unit})", cell.right, cell.centre[1], theme.muted, SMALL, "right")

    divisor, _, decimals = in_units(full_scale, "")
    for k, (name, part) in enumerate(balance.parts.items()):
        if name == "friction":
            canvas.box(room.cut_top(1)[0], theme.faint)
        row, room = room.cut_top(ROW_HEIGHT)
        y = row.centre[1]
        ui.add(Backdrop(f"torques.{name}", row, tip=tr(TIPS[name])))
        canvas.text(tr(name), row.x, y, theme.muted, BODY - 2, fit=LABEL_WIDTH)
        for joint, cell in cells(row):
            _bar(ui, cell, part[joint] / full_scale, theme.nth(k))
            canvas.text(fixed(part[joint] / divisor, decimals - 1), cell.right, y, theme.text, SMALL, "right")


def _bar(ui: Ui, cell: Rect, share: float, colour: Colour) -> None:
    half = (cell.width - 42) / 2
    zero = cell.x + half
    y = cell.centre[1]
    length = half * share
    ui.canvas.box(Rect(zero - 0.5, y - 6, 1, 12), ui.theme.line)
    ui.canvas.box(Rect(zero + min(0, length), y - 3, abs(length), 6), colour, 1.5)


PANEL = Panel(_draw, least_height=52 + len(TIPS) * ROW_HEIGHT, redraw_key=every_few_frames(phase=1))
