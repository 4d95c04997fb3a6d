"""The [control] table: what the motors do."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

from app.scene.errors import SceneError
from app.scene.limits import LONGEST_DURATION
from app.scene.readers import Reader, bounded, entries, one_of, quantity, several
from app.scene.table import Document, Table, changed_settings, numbered
from physics.errors import InvalidValue
from physics.forces.controller import FOLLOWING, LAWS, Controller
from physics.forces.force import Force
from physics.forces.motors import Motors
from physics.forces.paths import Circle, Quintic, Target
from physics.kinematics import ELBOWS, Elbow
from physics.mechanisms.description import LARGEST
from physics.mechanisms.mechanism import Mechanism

PATHS = ("step", "quintic", "circle")

PerJoint = float | tuple[float, ...]  # one number for all the joints, or one for each


@dataclass(frozen=True)
class Control:
    """Every setting is kept while a law or path that does not use it is in force."""

    law: str = "none"
    delay: float = 0.0  # the motors are off until this time
    torque: tuple[float, ...] = ()  # one for each joint
    target: tuple[float, ...] = ()  # the start, unless it is given
    kp: PerJoint = 100.0
    kd: PerJoint = 20.0
    limit: PerJoint | None = None
    model_mass: float = 1.0
    elbow: Elbow = None
    path: str = "step"
    duration: float = 1.5  # of a quintic
    centre: tuple[float, ...] = (1.0, 0.0)  # of a circle, and its
    radius: float = 0.4
    period: float = 3.0

    @property
    def follows(self) -> bool:
        return self.law in FOLLOWING

    def forces(self, since: float, pose: Sequence[float]) -> tuple[Force, ...]:
        """What the law applies, for a path that sets out from this pose at this time."""
        if self.law == "none":
            return ()
        if self.law == "torque" and self.limit is None:
            return (Motors(self.torque),)
        target: Target = self.target
        if self.follows and self.path == "quintic":
            target = Quintic(pose, self.target, self.duration, since)
        elif self.follows and self.path == "circle":
            target = Circle(self.centre, self.radius, self.period, since, self.elbow, pose)
        return (Controller(self.law, target, self.kp, self.kd, self.torque, self.limit, self.model_mass),)


def torque_units(mechanism: Mechanism) -> list[str]:
    return ["N·m" if each.is_angle else "N" for each in mechanism.coordinates]


def read_control(given: object, mechanism: Mechanism, start: Sequence[float]) -> Control:
    size, usual, units = mechanism.size, Control(), torque_units(mechanism)
    single = [*numbered("torque", size), *numbered("target", size)]
    table = Table("control", given, [*(each.name for each in fields(Control)), *single])
    torque = table.vector("torque", [bounded(unit) for unit in units], [0.0] * size)
    readers: dict[str, Reader[object]] = {
        "delay": quantity("s", 0, LONGEST_DURATION),
        "kp": _per_joint([""] * size),
        "kd": _per_joint([""] * size),
        "limit": _per_joint(units),
        "model_mass": quantity("", 0, 1000),
        "elbow": one_of(ELBOWS),
        "path": one_of(PATHS),
        "duration": quantity("s", 1e-3, LONGEST_DURATION),
        "centre": several(bounded("m"), 2),
        "radius": quantity("m", 0, LARGEST),
        "period": quantity("s", -LONGEST_DURATION, LONGEST_DURATION),
    }
    # A target or a torque with no law named is meant to act.
    aimed = any(key.startswith(("target", "path")) for key in table.given if key in table)
    law = table.read("law", one_of(LAWS), "computed-torque" if aimed else "torque" if any(torque) else "none")
    control = Control(
        law=law,
        torque=torque,
        target=table.vector("target", [bounded(each.unit) for each in mechanism.coordinates], start),
        **{key: table.read(key, read, getattr(usual, key)) for key, read in readers.items()},  # type: ignore[arg-type]
    )
    try:
        for force in control.forces(0.0, start):
            force.settings(mechanism)
    except InvalidValue as error:
        raise SceneError(
            table.path(error.key), error.reason, table.given.get(error.key, error.value)
        ) from None
    return control


def write_control(control: Control, start: Sequence[float]) -> Document:
    table = changed_settings(control)
    if not any(control.torque):
        table.pop("torque", None)
    if control.target == tuple(start) and not control.follows:
        table.pop("target", None)
    return table and {"law": control.law, **table}


def _per_joint(units: list[str]) -> Reader[PerJoint]:
    def read(given: object) -> PerJoint:
        if isinstance(given, list | tuple) or (
            isinstance(given, str) and any(sign in given for sign in "[;")
        ):
            listed = zip(units, entries(given, len(units)), strict=True)
            return tuple(quantity(unit, 0, LARGEST)(each) for unit, each in listed)
        return quantity(units[0] if len(set(units)) == 1 else "", 0, LARGEST)(given)

    return read
