"""The commands that give a swing-up its plans. The window sends them, so a replay never has to plan.

In each, `run` is 0 for the scene's own run, and counts the compared runs from 1.
"""

from dataclasses import dataclass, replace

from app.run.plan_state import PlanState, problem_of
from app.run.simulation import Simulation
from app.scene.compared_scenes import compared_scene
from app.scene.errors import SceneError
from app.world.world import Command, World
from physics.control.plan import Plan
from swinglab_language import tr


@dataclass(frozen=True)
class FollowPlan(Command):
    plan: Plan
    run: int = 0

    def apply(self, world: World) -> None:
        _give(world, self.run, PlanState(self.plan))


@dataclass(frozen=True)
class DropPlan(Command):
    """Brake until there is a new plan. With a `failure`, none is looked for until the run is changed."""

    run: int = 0
    failure: str = ""

    def apply(self, world: World) -> None:
        _give(world, self.run, PlanState(disturbed=not self.failure, failure=self.failure))


def _give(world: World, run: int, state: PlanState) -> None:
    scene = world.simulation.scene
    if not 0 <= run <= len(scene.compare):
        raise SceneError("run", tr("the runs are numbered from 0 to {most}", most=len(scene.compare)), run)
    comparison = scene.compare[run - 1] if run else None
    if comparison:
        scene = compared_scene(scene, comparison)
    problem = problem_of(scene)
    if not problem:
        raise SceneError("control.law", tr("follows no plan"), scene.control.law)
    if state.plan:
        replace(problem.controller, plan=state.plan).settings(scene.mechanism)  # refuses another's plan
    world.timeline.edit(Simulation.set_plan, state, comparison)
