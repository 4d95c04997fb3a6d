"""The commands that work the motors."""

from dataclasses import dataclass

from app.run.motors import NO_TWIST, JointTwist
from app.run.resumable import planning_in_pieces
from app.run.simulation import Simulation
from app.scene.controller_file import controlled
from app.world.world import Command, World
from swinglab_language import tr


@dataclass(frozen=True)
class SwitchMotors(Command):
    """Off, or on again under the user's file or else the last law."""

    @planning_in_pieces()
    def apply(self, world: World) -> str:
        scene = world.scene
        running = bool(world.simulation.motors)
        if world.controller_name and not running:
            switched = controlled(scene.edited("control.delay", None), world.controller_name)
            world.timeline.edit(Simulation.adopt, switched)
            return tr("Motors on: {law}", law=world.controller_name)
        last = world.last_law if scene.control.law == "none" else scene.control.law
        switched = scene.edited("control.law", "none" if running else last).edited("control.delay", None)
        world.timeline.edit(Simulation.adopt, switched)
        world.last_law = last
        return tr("Motors off") if running else tr("Motors on: {law}", law=last)


@dataclass(frozen=True)
class Aim(Command):
    """Move the target of the tip."""

    x: float
    y: float

    def apply(self, world: World) -> None:
        world.timeline.edit(Simulation.aim, (self.x, self.y))


@dataclass(frozen=True)
class ChooseJoint(Command):
    """For the torque keys, and for the panels that show one joint or link at a time."""

    joint: int

    def apply(self, world: World) -> str:
        world.joint = self.joint % world.mechanism.size
        return tr("Joint {number}: Z and X turn it", number=world.joint + 1)


@dataclass(frozen=True)
class Twist(Command):
    """Hold a torque on the chosen joint: 1 forwards, -1 backwards, 0 to let go."""

    way: int

    def apply(self, world: World) -> None:
        twist = JointTwist(world.joint, self.way) if self.way else NO_TWIST
        if twist != world.simulation.motor_state.twist:
            world.timeline.edit(Simulation.twist, twist)
        world.twist = twist
