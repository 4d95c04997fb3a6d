"""The automatic step: chosen from the mechanism, its energy and the member count, never from a clock."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from math import ceil, hypot, inf, log2
from typing import Self

import numpy as np

from physics.arrays import Array
from physics.compiled.lanes import BLOCK
from physics.errors import Runaway
from physics.forces.force import Demand
from physics.integrate.refinement import Refinement
from physics.integrate.stepper import Stepper
from physics.integrate.trial_steps import Trial, segment_work
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import N_, sentences, tr

TICK = Fraction(1, 240)

# The step is chosen again this often, in simulated time. Every automatic step divides it.
REVIEW = 16 * TICK
FEWEST_STEPS_PER_TICK = float(TICK / REVIEW)

# Ensembles up to this size get the tight step. Larger ones trade accuracy for speed by degrees.
EXACT_MEMBERS = 2000
LOOSENING = 0.85

# Below this, even one member falls far behind real time, so accuracy gives way first.
SHORTEST_TIGHT = 4e-7

# A motion that needs a shorter step than this is refused.
SHORTEST = 2e-8

# A decay forgets its errors, so it needs less resolution than a swing of the same rate.
DECAY_WEIGHT = 0.1

# A motion that cannot be followed is blamed on a joint left with this share of its inertia.
NEARLY_SINGULAR = 1e-4

# A stretch is taken again more finely if its energy balance is out by this share of the energy in play.
STRETCH_TOLERANCE = 1e-5
LOOSE_STRETCH_TOLERANCE = 1e-3

# The Python that starts a review takes about as long as this many member-stages.
REVIEW_OVERHEAD = 50_000

UNSTABLE = N_("The sampled controller may be unstable: raise its rate, or lower its gains or its latency")


@dataclass(frozen=True)
class Review:
    """The choice of a step for the REVIEW seconds from t, as far as it has got."""

    stepper: Stepper
    count: int  # of the members, of which the full `rows` are a sample
    rows: Array
    t: float
    demands: tuple[Demand, ...]
    rate: float  # the fastest that is known without trial steps
    trial: Trial | None
    refinement: Refinement | None = None

    @classmethod
    def begin(cls, stepper: Stepper, full: Array, t: float, count: int) -> Self:
        rows = stepper.rows_of(full)
        horizon = min(float(REVIEW), stepper.memory.held_for) if stepper.memory else float(REVIEW)
        mechanism = stepper.mechanism
        rate_bounds = mechanism.rate_bounds
        demands = tuple(force.demand(mechanism, rows, t, horizon) for force in stepper.forces_on(rows))
        gain = sum(demand.gain for demand in demands)
        rate = hypot(rate_bounds.present_rate(rows, t, gain), *(demand.frequency for demand in demands))
        rate = max(rate, DECAY_WEIGHT * sum(demand.decay for demand in demands))
        needs_trial = not rate_bounds.follows_energy or any(demand.needs_trial_steps for demand in demands)
        trial = None
        if needs_trial and rate <= _max_rate(stepper):
            trial = Trial.over(horizon, full, t, rate)
        return cls(stepper, count, full, t, demands, rate, trial)

    @property
    def finished(self) -> bool:
        return all(each is None or each.finished for each in (self.trial, self.refinement))

    def continued(self, work: int) -> tuple[Self, int]:
        """After about `work` member-stages more, but at least one segment. Also the work that is left."""
        if self.refinement and not self.refinement.finished:
            refinement, work = self.refinement.continued(work)
            return replace(self, refinement=refinement), work
        trial = self.trial
        if trial is None or trial.finished:
            return self, work
        stepper = self.stepper.with_rk4
        cost = segment_work(stepper, self.rows.shape[1])
        while not trial.finished:
            trial = trial.after_segment(stepper, _max_rate(self.stepper))
            work -= cost
            if work < cost:
                break
        review = replace(self, trial=trial)
        if trial.finished and trial.met_feature and self.stepper.method.order >= 4:
            review = replace(review, refinement=review._refinement())
        return review, work

    def step(self) -> Fraction:
        """The choice, once it is finished."""
        return self.refinement.best if self.refinement else self._step_for_rate()

    def _refinement(self) -> Refinement:
        tolerance = STRETCH_TOLERANCE if self.count <= EXACT_MEMBERS else LOOSE_STRETCH_TOLERANCE
        step = self._step_for_rate()
        return Refinement.begin(
            self.stepper, self.rows, self.t, REVIEW, step, max(SHORTEST, self._shortest), tolerance
        )

    @property
    def _shortest(self) -> float:
        """The step below which a force would be too slow to evaluate."""
        return max((demand.shortest for demand in self.demands), default=0.0)

    def _step_for_rate(self) -> Fraction:
        mechanism = self.stepper.mechanism
        method = self.stepper.method
        rate_bounds = mechanism.rate_bounds
        max_rate = _max_rate(self.stepper)
        rate = self.trial.greatest if self.trial else self.rate
        reached = self.trial or self
        rows = self.stepper.rows_of(reached.rows)
        if not rate <= max_rate:
            too_fast = _too_fast(mechanism, rows, reached.t)
            raise Runaway(sentences(too_fast, tr(UNSTABLE)) if self.stepper.holds else too_fast)
        # A member's cost goes with the square of its coordinates, so large mechanisms loosen sooner.
        load = 1 + max(0, self.count / EXACT_MEMBERS - 1) * max(1, mechanism.size / 2) ** 2
        wanted = max(method.tight * load**LOOSENING, rate * max(SHORTEST_TIGHT, self._shortest))
        steps = max(rate / min(wanted, method.loose), 1 / self.stepper.longest_step)
        longest = min((demand.longest for demand in self.demands), default=inf)
        steps = max(steps, 1 / (longest * max(1, self.count / BLOCK)))
        if self.count > self.rows.shape[1] and not rate_bounds.follows_energy:
            # A member outside the sample may be doing the worst that the energy allows.
            gain = sum(demand.gain for demand in self.demands)
            worst = rate_bounds.fastest_rate(rows, reached.t, gain)
            steps = max(steps, min(worst, max_rate) / method.loose)
        return _standard_step(steps * float(TICK))


def _max_rate(stepper: Stepper) -> float:
    return stepper.method.loose / SHORTEST


def _too_fast(mechanism: Mechanism, rows: Array, t: float) -> str:
    with np.errstate(all="ignore"):
        k = mechanism.singular_joint(rows, t, NEARLY_SINGULAR) if mechanism.may_be_singular else None
    if k is not None:
        return tr(
            "at t = {t:.6g} s {reason}. Give it some inertia, or avoid that pose",
            t=t,
            reason=mechanism.why_singular(k),
        )
    texts = [
        tr(
            "at t = {t:.6g} s the motion is too fast to follow: it needs a step under {shortest:g} "
            "s. Look for a tiny mass or length, or a huge rate, friction, torque or gain",
            t=t,
            shortest=SHORTEST,
        )
    ]
    if mechanism.narrow_features:
        texts.append(tr("Look also for a very thin feature in a force or the potential energy"))
    return sentences(*texts)


def _standard_step(steps_per_tick: float) -> Fraction:
    """The longest step that is short enough, out of ... 2, 1, 1/2, 1/3, 1/4, 1/6, 1/8, 1/12 ... ticks."""
    if steps_per_tick <= FEWEST_STEPS_PER_TICK:
        return REVIEW
    power = 2.0 ** ceil(log2(steps_per_tick))
    between = power * 3 / 4
    return _part_of_tick(between if power >= 4 and between >= steps_per_tick else power)


@cache  # since fractions are slow, and a held torque has a review at every sample
def _part_of_tick(steps: float) -> Fraction:
    return TICK / Fraction(steps)
