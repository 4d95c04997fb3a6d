"""What the control law aims at, and the path that leads there."""

from dataclasses import replace
from functools import partial

import numpy as np

from app.run.motors import handle_of
from app.scene.control import Control
from app.scene.control_table import write_control
from app.scene.text.writing import short
from app.view.numbers import round_step
from app.view.widgets.button import Button, choices
from app.view.widgets.field import Field
from app.view.widgets.form import Form, Named
from app.view.widgets.slider import Scale
from app.world.commands import Set
from app.world.world import World
from swinglab_language import tr, tr_in

DURATIONS = Scale(0.1, 10, logarithmic=True)
RADII = Scale(0, 1)
SQUARE = np.array([(0.45, -0.15), (0.75, -0.15), (0.75, 0.15), (0.45, 0.15), (0.45, -0.15)])  # in reaches


def target_rows(form: Form, control: Control) -> None:
    path = control.path_in_force
    if control.uses("path"):
        _path_buttons(form, path)
    if control.uses("path") and control.follows:
        _elbow(form, control)
    if path == "circle":
        tip = tr("The radius of the tip's circle")
        form.quantity("control.radius", tr("Radius"), control.radius, "m", RADII, tip)
        tip = tr("The time for one turn. A negative period goes clockwise")
        form.quantity("control.period", tr("Period"), control.period, "s", DURATIONS, tip)
        return
    if path != "step":
        duration = control.move_duration
        tip = tr("The time that a move takes")
        form.quantity("control.duration", tr("Duration"), duration, "s", DURATIONS, tip)
    if path == "waypoints":
        _waypoints(form, control)
    elif control.uses("point"):
        _point(form, control)
    else:
        form.pose("control.target", control.target, lambda label: tr("Target {label}", label=label))


def _path_buttons(form: Form, path: str) -> None:
    labels = {
        "step": tr_in("path", "Step"),
        "quintic": tr("Quintic"),
        "circle": tr("Circle"),
        "waypoints": tr_in("path", "Lines"),
    }
    tip = tr(
        "Jump to the target, move to it smoothly, circle it, or follow straight lines. "
        "You can drag the marks on the stage"
    )
    choices(form.ui, "control.path", form.row(), labels, [path], partial(_choose_path, form.ui.world), tip)


def _choose_path(world: World, path: str) -> Set:
    """Waypoints begin as a square, if there are none yet."""
    scene = world.simulation.scene
    if path != "waypoints" or scene.control.points:
        return Set("control.path", path)
    points = tuple(map(tuple, (scene.mechanism.reach * SQUARE).round(9).tolist()))
    return Set("control", write_control(replace(scene.control, path=path, points=points), scene.q))


def _elbow(form: Form, control: Control) -> None:
    if [coordinate.is_angle for coordinate in form.ui.world.mechanism.coordinates] == [True, True]:
        tip = tr("Which of the two poses reaches the target")
        poses = {"up": tr_in("elbow", "Up"), "down": tr_in("elbow", "Down")}
        form.choice("control.elbow", tr("Elbow"), poses, control.elbow or "", tip)


def _point(form: Form, control: Control) -> None:
    mechanism = form.ui.world.mechanism
    x, y = handle_of(control, mechanism, 0.0)
    longest = round_step(mechanism.reach)
    scale = Scale(-longest, longest, notches=200)
    tip = tr("The point that the tip is pulled to")

    def move_across(to: object) -> Set:
        return Set("control.point", None if to is None else [to, y])

    def move_up(to: object) -> Set:
        return Set("control.point", None if to is None else [x, to])

    form.quantity(
        "control.point1", Named(tr_in("target", "Point"), "x"), x, "m", scale, tip, change=move_across
    )
    form.quantity("control.point2", Named(tr_in("target", "Point"), "y"), y, "m", scale, tip, change=move_up)


def _waypoints(form: Form, control: Control) -> None:
    ui = form.ui
    points = list(map(list, control.points))
    change = partial(Set, "control.points")
    text = ", ".join(f"[{short(x, 7)}, {short(y, 7)}]" for x, y in points)
    tip = tr("The x and y of each point, in metres. You can also drag them")
    ui.add(Field("control.points", form.labelled(tr_in("target", "Points")), text, change, tip=tip))

    add, remove = form.labelled("").columns(2, 4)
    middle = np.mean(points[-2:], axis=0).tolist()
    tip = tr("Add a last point, in the middle of the last line. Then drag it")
    ui.add(Button("control.points.add", add, tr("Add"), change([*points, middle]), tip=tip))
    tip = tr("Remove the last point")
    ui.add(Button("control.points.remove", remove, tr("Remove"), change(points[:-1] or points), tip=tip))
