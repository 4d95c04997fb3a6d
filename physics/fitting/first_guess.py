"""A start for the shooting, from a guess that may be far off: a regression on smoothed accelerations."""

from collections.abc import Generator

import numpy as np

from physics.arrays import Array, even_sample
from physics.fitting.descent import Function, costs_of, descended
from physics.fitting.family import Family, TimedStates
from physics.fitting.lengthening import FitProblem
from physics.fitting.samples import robust_size
from physics.fitting.signature import Signature
from physics.fitting.smoothing import smoothed
from physics.fitting.units import powers_of

MOST_POINTS = 500
MOST_TIMED_POINTS = 100  # where the equations depend on the time, since each is then a call of its own
FIRST_SPAN = 20  # time scales
RANDOM_GUESSES = 240
SEARCHES = 3  # from the best of those
FAR_ZERO = 0.7  # rad
ALIKE = 0.02  # the share by which two costs may differ, for the same solution


def rescaled(family: Family, values: Array, mass: float, length: float) -> Array:
    """Of the same design in another size, and under the same gravity."""
    powers = [powers_of(each.unit) for each in family.parameters]
    factors = np.array([mass, length, length**0.5])
    return np.asarray(values * [1.0 if each is None else np.prod(factors**each) for each in powers])


def first_guesses(
    problem: FitProblem, signature: Signature, random: np.random.Generator
) -> Generator[None, None, list[Array]]:
    """Valid values, with offsets after them. The best come first, and of equals the nearest to the guess."""
    family, samples, motion, _ = problem
    count, n = len(family.names), family.mechanism.size
    is_positive = np.concatenate(
        [family.is_positive | (family.is_signed & (family.guess > 0)), np.zeros(n, bool)]
    )
    is_signed = np.concatenate([family.is_signed, np.ones(n, bool)]) & ~is_positive
    movable = np.ones(count)
    if "g" in family.names and signature.can_hold("g", signature.slopes(family.guess)[0]):
        movable[family.names.index("g")] = 0.0

    def sizes(x: Array) -> Array:
        return np.concatenate([movable * signature.sizes(x[:count]), offsets])

    # The phase of a drive is lost over a long time, unless its frequency is already close.
    span = FIRST_SPAN * motion.time_scale if family.mechanism.depends_on_time else np.inf
    # One angle of tilt is small, and is left to the shooting.
    offsets = signature.offsets[signature.offsets.sum(axis=1) == 1].sum(axis=0)
    guesses: list[Array] = []
    while True:
        misses = _misses(problem, samples.t[0] + span)
        found = []
        if not guesses:
            guesses = [
                x
                for zero in _zeros(problem, offsets)
                for x in _starts(problem, misses, movable, zero, random)
            ]
        for guess in guesses:
            found.append((yield from descended(misses, guess, sizes, is_positive, is_signed, 1e-3)))
        guesses = [_within_a_turn(misses, each, count) for each in _distinct(found)]
        if samples.t[0] + span >= samples.t[-1]:
            return guesses
        guesses = guesses[:2]
        span *= 4


def _misses(problem: FitProblem, until: float) -> Function:
    family, samples, motion, torques = problem
    most = MOST_TIMED_POINTS if family.mechanism.depends_on_time else MOST_POINTS
    at = even_sample(int(samples.t.searchsorted(until, "right")), most)
    t = samples.t[at]
    q, v, accelerations = smoothed(samples, at, motion.time_scale)
    around = max(0.3 * motion.time_scale, samples.interval) * np.array([-1, 1])
    torque = torques.means((t[:, None] + around).clip(samples.t[0], samples.t[-1]))[:, 0] if torques else None
    usual = np.maximum(robust_size(accelerations), 0.01 * motion.size / motion.time_scale**2)
    count = len(family.names)

    def misses(table: Array) -> Array:
        found = family.accelerations(table[:, :count], TimedStates(t, q - table[:, None, count:], v, torque))
        return np.asarray(np.arcsinh((found - accelerations) / (0.5 * usual)).reshape(len(table), -1))

    return misses


def _zeros(problem: FitProblem, is_free: Array) -> list[Array]:
    """First guesses of the offsets: none, and those that make it swing about its lowest pose."""
    turned = np.exp(1j * (problem.samples.q - problem.family.mechanism.hanging))
    centre = is_free * np.angle(turned.mean(axis=0))
    return [0 * centre, centre] if np.abs(centre).max() > FAR_ZERO else [0 * centre]


def _starts(
    problem: FitProblem, misses: Function, movable: Array, zero: Array, random: np.random.Generator
) -> list[Array]:
    """The guess, the guess in its best size, and the best of many that are scattered about those."""
    family = problem.family

    def best(table: Array, count: int) -> list[Array]:
        table = np.hstack([table, np.tile(zero, (len(table), 1))])
        parts = np.array_split(table, -(-len(table) // 50))
        costs = np.concatenate([costs_of(misses, part) for part in parts])
        return list(table[np.argsort(costs, kind="stable")[:count]])

    masses = 10.0 ** np.arange(-3, 3.1, 0.5) if problem.torques else [1.0]
    # Far beyond any rig, since the time may be in the wrong unit.
    lengths = 10.0 ** np.arange(-7, 7.1, 0.25)
    sized = best(np.array([rescaled(family, family.guess, m, each) for m in masses for each in lengths]), 1)[
        0
    ]
    centres = np.array([family.guess, sized[: len(family.names)]])[random.integers(2, size=RANDOM_GUESSES)]
    widths = random.uniform(0.2, 2.0, (RANDOM_GUESSES, 1)) * movable
    scattered = centres * np.exp(widths * random.normal(size=centres.shape))
    return [*best(family.guess[None], 1), sized, *best(scattered, SEARCHES)]


def _within_a_turn(misses: Function, x: Array, count: int) -> Array:
    """With the least offsets, unless whole turns matter, as they do to a spring."""
    wrapped = np.concatenate([x[:count], np.angle(np.exp(1j * x[count:]))])
    before, after = costs_of(misses, np.array([x, wrapped]))
    return wrapped if after <= (1 + ALIKE) * before else x


def _distinct(found: list[tuple[Array, float]]) -> list[Array]:
    distinct = []
    while found:
        limit = (1 + ALIKE) * min(cost for _, cost in found)
        distinct.append(next(x for x, cost in found if cost <= limit))
        found = [(x, cost) for x, cost in found if cost > limit]
    return distinct
