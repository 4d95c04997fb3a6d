"""Finding the plan that a run needs. It takes a while, so it is never done on the window's thread."""

from collections.abc import Callable, Generator
from dataclasses import replace
from threading import Lock
from typing import NamedTuple

from app.errors import Failure
from app.run.compared.runs import compared_scenes
from app.run.plan_state import PlanProblem, problem_of
from app.run.resumable import WORK_PER_PIECE
from app.run.simulation import Simulation
from app.scene.scene import Scene
from app.scene.start import TimedState
from physics.control.plan import Plan
from physics.control.swing_up.planning import SearchProgress, search
from physics.errors import NotApplicable
from physics.generators import result_of
from physics.integrate.solver import sample_of
from swinglab_language import tr

MOST_REMEMBERED = 64


class PlanRequest(NamedTuple):
    problem: PlanProblem
    start: TimedState


_remembered: dict[PlanRequest, Plan] = {}  # so that a restart, or a slide that was preloaded, need not wait
_remembering = Lock()


def search_ahead(simulation: Simulation, begin: float) -> Generator[SearchProgress | None, None, Plan]:
    """For the state that the lead will have at `begin`. It moves the simulation, so give it a copy.

    Raises NotApplicable if it finds no motion.
    """
    while not simulation.step_towards(begin, WORK_PER_PIECE):
        yield None
    problem = problem_of(simulation.scene)
    assert problem
    start = TimedState.of(simulation.rows_at(begin), begin)
    request = PlanRequest(problem, start)
    if known := _remembered.get(request):
        return known
    plan = yield from search(problem.controller, simulation.scene.mechanism, start.q, start.v, begin)
    with _remembering:
        _remembered[request] = plan
        if len(_remembered) > MOST_REMEMBERED:
            del _remembered[next(iter(_remembered))]
    return plan


def planned_runs(scene: Scene) -> list[Scene]:
    """Those of the scene's own run and the compared ones whose law needs a plan."""
    return [run for run in (scene, *compared_scenes(scene)) if run.control.needs_plan]


def with_plans(scene: Scene, reached: Callable[[float], None] = lambda share: None) -> Scene:
    """With the plan that each run starts with. Raises Failure if one of them has no motion."""
    count = len(planned_runs(scene))
    plans: list[Plan | None] = []

    def reached_in_run(share: float) -> None:
        reached((len(plans) - plans.count(None) + share) / count)

    for number, run in enumerate((scene, *compared_scenes(scene))):
        try:
            plans.append(_first_plan(run, reached_in_run) if run.control.needs_plan else None)
        except NotApplicable as refusal:
            raise Failure(
                tr("compared run {number}: {refusal}", number=number, refusal=refusal)
                if number
                else str(refusal)
            ) from None
    return replace(scene, plans=tuple(plans)) if count else scene


def _first_plan(scene: Scene, reached: Callable[[float], None]) -> Plan:
    steps = search_ahead(Simulation(scene, sample_of), max(scene.t, scene.control.delay))
    return result_of(steps, lambda progress: reached(progress.fraction) if progress else None)
