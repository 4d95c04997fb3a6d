"""The one builder of a run's dynamics, for the window, the instruments, the commands and films."""

from dataclasses import dataclass
from typing import Self

from app.run.controller_file.sampling import check_foreseeable, file_motors
from app.run.motors import MotorState
from app.scene.scene import Scene
from app.scene.torque_record import TorqueRecord
from physics.chaos.dynamics import Dynamics
from physics.errors import NotApplicable
from physics.forces.force import Force
from physics.forces.hand import Hand
from swinglab_language import tr


def motors_of(scene: Scene, motor_state: MotorState, t: float) -> tuple[Force, ...]:
    if scene.recorded and not scene.has_motors:
        return (scene.recorded,)
    return file_motors(scene, t) or motor_state.motors(scene.control, t)


def build_dynamics(
    scene: Scene, motor_state: MotorState, t: float, hand: Hand | None = None, count: int = 1
) -> Dynamics:
    """What moves `count` members from the time t. The mechanism adds its own friction and stops."""
    forces = [*motors_of(scene, motor_state, t), *motor_state.twist_forces(scene.mechanism)]
    if hand:
        forces.append(hand)
    return Dynamics(scene.mechanism, tuple(forces), scene.solver.method, scene.solver.dt, count)


@dataclass(frozen=True)
class SceneDynamics:
    """All that the motion from a start depends on, when nobody touches it. It can be compared."""

    at_start: Dynamics
    with_motors: Dynamics
    delay: float  # of the motors
    start: float  # the time
    controller: TorqueRecord | None = None
    needs_plan: bool = False

    @classmethod
    def of(cls, scene: Scene) -> Self:
        motor_state = MotorState.at_start(scene)
        delay = scene.control.delay
        at_start = build_dynamics(scene, motor_state, scene.t)
        with_motors = build_dynamics(scene, motor_state, max(scene.t, delay))
        return cls(at_start, with_motors, delay, scene.t, scene.controller, scene.control.needs_plan)

    def throughout(self) -> Dynamics:
        """Raises NotApplicable if the forces change on the way, or have memory."""
        check_foreseeable(self.controller)
        if self.needs_plan:
            raise NotApplicable(
                tr(
                    "this instrument needs one law throughout, and a swing-up follows a plan that is made for"
                    " one start: set control.law to lqr, or to none"
                )
            )
        if self.at_start != self.with_motors:
            raise NotApplicable(
                tr(
                    "this instrument needs one law throughout, and control.delay starts the motors at "
                    "{delay:g} s: set control.delay to 0, or control.law to none",
                    delay=self.delay,
                )
            )
        return self.at_start.without_memory()


def memory_rows(scene: Scene) -> int:
    """How many the controller has for each member, once its motors are on."""
    memories = [force.memory for force in SceneDynamics.of(scene).with_motors.forces]
    return sum(memory.row_count(scene.mechanism.size) for memory in memories if memory)


def dynamics_of(scene: Scene) -> Dynamics:
    """Of a scene that nobody touches. Raises NotApplicable if the forces change on the way."""
    return SceneDynamics.of(scene).throughout()
