"""The automatic step: chosen from the mechanism, its energy and the member count, never from a clock."""

from fractions import Fraction
from math import ceil, hypot, isfinite, log2

from physics.arrays import Array
from physics.errors import Runaway
from physics.integrate.stepper import Stepper

TICK = Fraction(1, 240)

# The step is chosen again this often, in simulated time. Every automatic step divides it.
REVIEW = 16 * TICK

# Ensembles up to this size get the tight step. Larger ones trade accuracy for speed by degrees.
EXACT_MEMBERS = 2000
LOOSENING = 0.85

# Below this, even one member falls far behind real time, so accuracy gives way first.
SHORTEST_TIGHT, SHORTEST = 4e-7, 2e-8

# A decay forgets its errors, so it needs less resolution than a swing of the same rate.
DECAY_WEIGHT = 0.1


def automatic_step(stepper: Stepper, rows: Array, t: float, count: int) -> Fraction:
    """The step for `count` members, of which `rows` are a sample, over the REVIEW seconds from t."""
    mechanism, method = stepper.mechanism, stepper.method
    demands = [force.demand(mechanism, rows, t, float(REVIEW)) for force in stepper.forces]
    swing = mechanism.agility.pace(rows, t, sum(demand.gain for demand in demands))
    pace = hypot(swing, *(demand.frequency for demand in demands))
    pace = max(pace, DECAY_WEIGHT * sum(demand.decay for demand in demands))
    if not isfinite(pace) or pace * SHORTEST > method.loose:
        raise Runaway(
            f"at t = {t:.6g} s the motion is too fast to follow: it needs a step under {SHORTEST:g} s. "
            "Look for a tiny mass or length, or a huge rate, friction or torque"
        )
    wanted = max(method.tight * max(1, count / EXACT_MEMBERS) ** LOOSENING, pace * SHORTEST_TIGHT)
    return _rung(pace * TICK / min(wanted, method.loose))


def _rung(steps_a_tick: float) -> Fraction:
    """The next step on the ladder ... 2, 1, 1/2, 1/3, 1/4, 1/6, 1/8, 1/12 ... ticks."""
    if steps_a_tick * REVIEW <= TICK:
        return REVIEW
    power = Fraction(2) ** ceil(log2(steps_a_tick))
    between = power * 3 / 4
    return TICK / (between if power >= 4 and between >= steps_a_tick else power)
