"""The [control] table: what the motors do."""

from dataclasses import dataclass

from app.scene.readers import bounded, one_of
from app.scene.table import Document, Table, numbered
from physics.forces.force import Force
from physics.forces.motors import Motors
from physics.mechanisms.mechanism import Mechanism

LAWS = ("none", "torque")


@dataclass(frozen=True)
class Control:
    law: str = "none"
    torque: tuple[float, ...] = ()  # one for each joint; kept while another law is in use

    @property
    def forces(self) -> tuple[Force, ...]:
        return (Motors(self.torque),) if self.law == "torque" else ()


def read_control(given: object, mechanism: Mechanism) -> Control:
    table = Table("control", given, ["law", "torque", *numbered("torque", mechanism.size)])
    readers = [bounded("N·m" if each.is_angle else "N") for each in mechanism.coordinates]
    torque = table.vector("torque", readers, [0.0] * mechanism.size)
    # A torque with no law named is meant to act.
    return Control(table.read("law", one_of(LAWS), "torque" if any(torque) else "none"), torque)


def write_control(control: Control) -> Document:
    if control.law == "none" and not any(control.torque):
        return {}
    return {"law": control.law, "torque": list(control.torque)}
