"""Using a fit: the state at any time, members drawn from the uncertainty, and the motion that follows."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from physics.arrays import Array
from physics.errors import NotApplicable
from physics.fitting.family import Family
from physics.fitting.lengthening import FitProblem, first_length, shooting_on
from physics.fitting.result import Fit, State
from physics.fitting.samples import FEWEST_IN_A_RUN, complete_samples
from physics.fitting.shooting import Shooting
from physics.fitting.torques import RecordedTorques, recorded_torques
from physics.fitting.windows import Windows
from swinglab_language import N_

ENLARGED = 1e4  # the columns of a scatter are tiny, and would be lost in rounding with the usual nudge
NO_SAMPLES = N_("There are too few samples near {t:g} s to tell the state there.")


class Draws(NamedTuple):
    """Members with parameters and starts of their own. The first is the best estimate."""

    values: dict[str, Array]
    q: Array  # (members, n)
    v: Array


def start_states(shooting: Shooting, scatter: Array, sigma: Array) -> list[State]:
    """At the start of each window. `sigma` is the error of one sample."""
    weights = shooting.weights
    equations = shooting.normal_equations(ENLARGED * scatter.T, weights)
    covariances = equations.start_covariance * np.mean((sigma / weights.sigma) ** 2)
    q, v = np.hsplit(shooting.starts, 2)
    times = shooting.windows.times[:, 0].tolist()
    return list(map(State, times, q, v, covariances, equations.start_slopes / ENLARGED))


def state_at(fit: Fit, t: float, before: float | None = None, after: float = 0.0) -> State:
    """With the fit's parameters, from the samples between t - `before` and t + `after` alone.

    `before` is by default the length of the fit's windows.
    """
    step, _, motion, sigma = fit.stepping
    family = Family(fit.mechanism)
    earliest = t - (fit.window if before is None else before)
    samples = complete_samples(fit.measurement.between(earliest, t + after))
    if len(samples.t) < FEWEST_IN_A_RUN or not samples.t[0] - fit.window <= t <= samples.t[-1] + fit.window:
        raise NotApplicable(N_(NO_SAMPLES, t=t))
    problem = FitProblem(family, samples, motion, _torques(fit, earliest, t + after))
    shared = np.concatenate([family.guess, fit.offset])
    # Two tries, since a slip among the first samples can spoil a start.
    firsts = np.array([0, max(min(len(samples.t) // 3, len(samples.t) - FEWEST_IN_A_RUN), 0)])
    length = first_length(problem)
    starts = None
    lasts = firsts
    while lasts.min() < len(samples.t) - 1:
        lasts = samples.t.searchsorted(samples.t[firsts] + length).clip(firsts + 4, len(samples.t) - 1)
        shooting = shooting_on(problem, firsts, lasts, step, shared)
        shooting = (shooting if starts is None else replace(shooting, starts=starts)).settled(4)
        length, starts = 2 * length, shooting.starts
    misses = [
        np.abs(each[used] / sigma).mean()
        for each, used in zip(shooting.residuals, shooting.used, strict=True)
    ]
    best = int(misses[0] > 3 * max(misses[1], 1))
    # Where the model misses by more than it usually does, the state is less sure.
    state = start_states(shooting, fit.scatter, np.maximum(sigma, shooting.weights.sigma))[best]
    return _moved(fit, state, t)


def draw(fit: Fit, state: State, count: int, seed: int = 0) -> Draws:
    """Valid parameters, each with the start that suits them.

    If the model is not exact, each part of the record has best values of its own. The draws vary as those do.
    """
    family = Family(fit.mechanism)
    random = np.random.default_rng(seed)
    along = random.normal(size=(count, fit.scatter.shape[1]))
    own = random.normal(size=(count, len(state.covariance)))
    along += random.normal(size=along.shape) @ fit.variation.T
    along[0] = own[0] = 0.0
    table = family.guess + along @ fit.scatter[: len(family.names)].T
    table = np.maximum(table, np.where(family.is_signed, -np.inf, 0.2 * family.guess * family.is_positive))
    starts = np.concatenate([state.q, state.v]) + along @ state.slopes.T + own @ _root(state.covariance).T
    q, v = np.hsplit(starts, 2)
    return Draws(dict(zip(family.names, table.T, strict=True)), q, v)


def followed(fit: Fit, t: float, draws: Draws, times: Array) -> Array:
    """The members' q from t on, under the recorded torques: shape (members, times, n)."""
    family = Family(fit.mechanism)
    table = np.column_stack([draws.values[name] for name in family.names])
    windows = Windows(np.append(t, times)[None], fit.stepping.step, _torques(fit, t, max(times, default=t)))
    return windows.follow(family, table, np.hstack([draws.q, draws.v])[None])[0, 1:].transpose(2, 0, 1)


def predicted(fit: Fit, state: State, times: Array) -> Array:
    """The best estimate of q at these later times: shape (times, n)."""
    return np.asarray(followed(fit, state.t, draw(fit, state, 1), times)[0])


def _torques(fit: Fit, start: float, end: float) -> RecordedTorques | None:
    return recorded_torques(fit.measurement.between(start - fit.window, end + fit.window), fit.stepping.held)


def _root(covariance: Array) -> Array:
    variances, axes = np.linalg.eigh(covariance)
    return np.asarray(axes * np.sqrt(variances.clip(0)))


def _moved(fit: Fit, state: State, t: float) -> State:
    """The same motion and its uncertainty at another time, earlier or later."""
    if t == state.t:
        return state
    family = Family(fit.mechanism)
    size = len(state.covariance)
    nudge = 1e-2
    changes = np.hstack([np.zeros((size, 1)), _root(state.covariance), state.slopes]).T
    shifts = np.vstack([np.zeros((1 + size, len(family.names))), fit.scatter[: len(family.names)].T])
    starts = np.concatenate([state.q, state.v]) + nudge * changes
    step = (t - state.t) / np.ceil(abs(t - state.t) / fit.stepping.step)
    windows = Windows(np.array([[state.t, t]]), step, _torques(fit, min(t, state.t), max(t, state.t)))
    ends = windows.follow(family, family.guess + nudge * shifts, starts[None], with_rates=True)[0, 1]
    if not np.isfinite(ends).all():
        raise NotApplicable(N_(NO_SAMPLES, t=t))
    slopes = (ends[:, 1:] - ends[:, :1]) / nudge
    q, v = np.split(ends[:, 0], 2)
    return State(t, q, v, slopes[:, :size] @ slopes[:, :size].T, slopes[:, size:])
