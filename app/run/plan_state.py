"""The plan that a swing-up follows in a run, and what has become of it."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from app.scene.scene import Scene
from physics.control.controller import Controller
from physics.control.plan import Plan
from physics.mechanisms.mechanism import Mechanism


class PlanProblem(NamedTuple):
    """All that a plan depends on, apart from its start."""

    model: Mechanism
    travel: bytes  # the joints' limits, which the model lacks
    controller: Controller
    delay: float


def problem_of(scene: Scene) -> PlanProblem | None:
    """None under a law that needs no plan."""
    if not scene.control.needs_plan:
        return None
    # These settings only put a plan to the test.
    control = replace(scene.control, torque=(0.0,) * scene.mechanism.size, latency=0.0, noise=0.0, seed=0)
    (controller,) = control.forces(scene.t, scene.q)
    assert isinstance(controller, Controller)
    mechanism = scene.mechanism
    return PlanProblem(mechanism.nominal, mechanism.limits.tobytes(), controller, control.delay)


@dataclass(frozen=True)
class PlanState:
    """With no plan, the law brakes. A run never plans by itself: it is given each plan."""

    plan: Plan | None = None
    disturbed: bool = False  # by the user, since the plan was made. Only then does a fall lead to a new one.
    failure: str = ""  # why no plan was found

    @classmethod
    def at_start(cls, scene: Scene) -> Self:
        return cls(scene.plans[0] if scene.plans else None)

    @property
    def is_wanted(self) -> bool:
        return not (self.plan or self.failure)

    def after_disturbance(self, t: float) -> Self:
        """A plan that has not begun would start from a state that the run will no longer reach."""
        plan = self.plan if self.plan and self.plan.begin <= t else None
        return replace(self, plan=plan, disturbed=True, failure="")

    def after_change(self, old: Scene, new: Scene, t: float) -> Self:
        """Of the settings. A change that the controller knows nothing of is only a disturbance."""
        if problem_of(old) != problem_of(new):
            is_braking = self.disturbed and not self.plan and old.control.needs_plan
            return type(self)(disturbed=is_braking)
        if self.plan and (old.mechanism.values, old.control) != (new.mechanism.values, new.control):
            return self.after_disturbance(t)
        return self
