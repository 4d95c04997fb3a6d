"""The search for a swing-up.

Each round optimises many seeded first guesses at once, and demands ever more strictly that they end at the
target and keep to the limits. The cheapest that works in a simulation of the closed loop is the plan. If none
does, the next round tries longer motions.
"""

from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from physics.arrays import Array, ensemble_of
from physics.checks import real_numbers
from physics.compiled.lanes import BLOCK
from physics.control.plan import Plan
from physics.control.settings import ControlSettings
from physics.control.swing_up.ilqr import Optimiser, backward_pass, forward_pass
from physics.control.swing_up.law import LONGEST, SwingUpLaw
from physics.control.swing_up.motions import Motions, Trajectory, at_target
from physics.control.swing_up.rig import Rig
from physics.control.swing_up.shooting import step_knot
from physics.control.swing_up.tracking import balance_of, plan_of
from physics.errors import InvalidValue, NotApplicable, Runaway
from physics.forces.force import Force
from physics.generators import result_of
from physics.integrate.methods import RK4
from physics.integrate.solver import Solver
from physics.integrate.stepper import Stepper
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import tr

KERNELS = (step_knot, backward_pass, forward_pass)


class Round(NamedTuple):
    """Durations are in the rig's unit of time, in which one small swing takes about 6."""

    intervals: int
    shortest: float
    longest: float
    guesses: int


class Phase(NamedTuple):
    end_weight: float
    bound_weight: float
    iterations: int
    guesses: int  # the most that are kept
    miss: float  # the round is given up if, after it, every guess ends further than this from the target
    substep: float  # the most radians that the fastest motion turns by in one step of RK4


ARRIVED = 0.01  # the error at the end, in the rig's units
ROUNDS = (Round(100, 3, 18, 2 * BLOCK), Round(200, 12, 40, BLOCK), Round(400, 35, LONGEST, BLOCK))
PHASES = (
    Phase(10, 3, 30, 4 * BLOCK, np.inf, 0.8),
    Phase(20, 5, 50, 4 * BLOCK, 1.0, 0.8),
    Phase(30, 10, 50, BLOCK, 0.3, 0.5),
    Phase(100, 30, 30, BLOCK, 0.1, 0.3),
    Phase(1000, 30, 20, BLOCK, ARRIVED, 0.3),
)

MOST_CHECKS = 6  # in a round
BALANCING_TIME = 20.0  # that a check goes on for after the motion, in the rig's unit
CHECKING_STEP = 0.02  # in the time that the fastest small motion takes to turn by a radian


class SearchProgress(NamedTuple):
    fraction: float  # of the most work that the search may do
    poses: Array  # of the best motion so far, at even times: shape (knots, coordinates)
    duration: float


def plan_for(
    controller: ControlSettings, mechanism: Mechanism, q: ArrayLike, v: ArrayLike, begin: float = 0.0
) -> Plan:
    return result_of(search(controller, mechanism, q, v, begin))


def search(
    controller: ControlSettings, mechanism: Mechanism, q: ArrayLike, v: ArrayLike, begin: float = 0.0
) -> Generator[SearchProgress, None, Plan]:
    """Plan from the state (q, v) at the time `begin`. Raises NotApplicable if it finds no motion."""
    # A plan does not depend on what a user adds to test it.
    controller = replace(controller, torque=0.0, latency=0.0, noise=0.0, plan=None)
    law = SwingUpLaw(controller, mechanism)
    rig = law.rig
    balance_of(controller, rig)  # to refuse a hopeless target at once
    start = np.concatenate([real_numbers(key, each, [(rig.size,)]) for key, each in (("q", q), ("v", v))])
    plan = None
    if law.is_up(ensemble_of(*np.split(start, 2)))[0]:
        resting = Trajectory(1 / rig.fastest, np.tile(start, (2, 1)), np.tile(rig.holding, (2, 1)))
        plan = _checked(at_target(resting, rig, slice(None)), start, controller, rig)
    if plan is None:
        plan = yield from _searched(start, controller, rig)
    return replace(plan, begin=begin)


def _searched(start: Array, controller: ControlSettings, rig: Rig) -> Generator[SearchProgress, None, Plan]:
    rounds = _rounds(controller.duration, rig)
    random = np.random.default_rng(0)
    iterations = sum(phase.iterations for phase in PHASES)
    best = None
    least_cost = np.inf
    any_arrived = False
    for number, each in enumerate(rounds):
        motions = Motions(rig, start, each.intervals, each.shortest, each.longest)
        for done, optimiser in enumerate(_optimised(motions, motions.guesses(each.guesses, random))):
            leading = motions.motion(optimiser.points[..., optimiser.ranking[0]])
            # Most searches end in the first round, so each round has half of what is left.
            fraction = 1 - (1 - done / iterations / 2) / 2**number
            progress = SearchProgress(
                fraction, np.nan_to_num(leading.states[:, : rig.size]), leading.duration
            )
            yield progress

        is_fit = (motions.misses(optimiser.points) < ARRIVED) & motions.keep_to_limits(optimiser.points)
        any_arrived |= bool(is_fit.any())
        is_fit &= optimiser.costs < least_cost
        for k in optimiser.ranking[is_fit[optimiser.ranking]][:MOST_CHECKS]:
            motion = at_target(motions.motion(optimiser.points[..., k]), rig, slice(-1, None))
            if plan := _checked(motion, start, controller, rig):
                best = plan
                least_cost = optimiser.costs[k]
                break
            yield progress
        if best and (number > 0 or not _is_hurried(best, each, rig)):
            return best
    raise NotApplicable(_advice(controller, rounds[-1].longest / rig.rate, any_arrived))


def _is_hurried(plan: Plan, tried: Round, rig: Rig) -> bool:
    """Whether it took all the time that it was allowed, so that a longer motion may be gentler."""
    return tried.shortest < tried.longest < 1.01 * plan.duration * rig.rate


def _rounds(duration: float | None, rig: Rig) -> list[Round]:
    if duration is None:
        return list(ROUNDS)
    length = duration * rig.rate
    fitting = next((each for each in ROUNDS if length <= each.longest), ROUNDS[-1])
    return [fitting._replace(shortest=length, longest=length)] * 2


def _optimised(motions: Motions, points: Array) -> Iterator[Optimiser]:
    """It yields after each iteration."""
    substeps = motions.substeps(points[..., -1:], PHASES[0].substep)
    optimiser = Optimiser(motions.problem(0.0, 0.0, substeps, False), points)
    for phase in PHASES:
        # While a guess is still far from the target, it would rather shrink to nothing than get there.
        stretches = phase is not PHASES[0]
        if stretches:
            substeps = motions.substeps(optimiser.points[..., optimiser.ranking[:MOST_CHECKS]], phase.substep)
        problem = motions.problem(phase.end_weight, phase.bound_weight, substeps, stretches)
        optimiser.change(problem, phase.guesses)
        for _ in range(phase.iterations):
            optimiser.improve()
            yield optimiser
        if not (motions.misses(optimiser.points) < phase.miss).any():
            return


def _checked(motion: Trajectory, start: Array, controller: ControlSettings, rig: Rig) -> Plan | None:
    """Its plan, if the closed loop follows it from the start and stays up."""
    try:
        plan = plan_of(motion, rig, balance_of(controller, rig))
    except (np.linalg.LinAlgError, InvalidValue):
        return None
    planned = replace(controller, plan=plan)
    assert isinstance(planned, Force)
    law = SwingUpLaw(planned, rig.model)
    rows = ensemble_of(*np.split(start, 2))
    demand = law.demand(rows, 0.0)
    dt = min(CHECKING_STEP / rig.fastest, 1 / max(demand.frequency, demand.decay))
    solver = Solver(Stepper(rig.model, RK4, [planned]), rows, dt)
    times = plan.end + BALANCING_TIME / rig.rate * np.array([0.5, 0.75, 1.0])
    try:
        if any(law.has_fallen(solver.rows_at(t), t)[0] for t in plan.times[::4].tolist()):
            return None
        return plan if all(law.is_up(solver.rows_at(t))[0] for t in times.tolist()) else None
    except Runaway:
        return None


def _advice(controller: ControlSettings, longest: float, any_arrived: bool) -> str:
    if any_arrived:
        return tr(
            "The swing-up found motions to the target, but its feedback could not follow any "
            "of them. Raise control.limit, or raise control.rate if it is set."
        )
    if controller.duration is not None:
        return tr(
            "The swing-up found no motion that reaches the target in {longest:.3g} s. "
            "Raise control.duration or leave it out, or raise control.limit.",
            longest=longest,
        )
    return tr(
        "The swing-up found no motion that reaches the target within {longest:.3g} s. Raise "
        "control.limit, lower the friction, or give another joint a motor.",
        longest=longest,
    )
