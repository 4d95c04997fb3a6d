"""Iterative LQR, for many first guesses at once: each guess is a member.

A problem is one compiled function. At each knot it takes a point, which is a state followed by controls,
and gives the next state followed by residuals. The cost is the sum of all the residuals' squares.
Derivatives are finite differences, and each iteration is a damped Gauss-Newton step.
"""

from typing import NamedTuple

import numpy as np
from numba import types

from physics.arrays import Array, Indices
from physics.compiled.addresses import callback_caller
from physics.compiled.kernel import inline, kernel
from physics.compiled.lanes import WIDTH, Rows, numbers, rows, splat
from physics.compiled.memory import address_of, load_row, scratch, skip, store_row

STEP = types.void(numbers, types.intp, rows, rows)  # settings, knot, point, out
call_step = callback_caller(STEP)

NUDGE = 1e-7  # the problem's variables must be of order 1
STEP_LENGTHS = (1.0, 0.5, 0.2, 0.05)
DAMPING_FACTORS = (0.2, 0.7, 2.0, 4.0)  # after a step of each length
DAMPING_RANGE = (1e-6, 1e8)

_index = types.intp
_table = types.float64[:, ::1]
_PROBLEM_TYPES = (_index, types.float64[::1], _index, _index, _index)


class Problem(NamedTuple):
    address: int  # of a Callback with the signature STEP
    settings: Array
    states: int
    controls: int
    residuals: int


@inline
def _dot(a: Rows, b: Rows, count: int) -> Rows:
    total = splat(0.0)
    for i in range(count):
        total += a[i] * b[i]
    return total


@kernel(types.void(*_PROBLEM_TYPES, _table, _table, _table))
def backward_pass(
    address: int, settings: Array, states: int, controls: int, residuals: int,
    points: Array, damping: Array, policy: Array,
) -> None:  # fmt: skip
    """For each knot and control, `policy` gets a gain on each variable before it, then its own change."""
    size = states + controls
    outputs = states + residuals
    point = scratch(size)
    here = scratch(outputs)
    slopes = scratch(size * outputs)  # the outputs' derivatives, for each variable in turn
    weighted = scratch(size * outputs)
    hessian = scratch(size * size)  # of the cost to go, as is the gradient
    gradient = scratch(size)
    gains = scratch(size)
    own_damping = scratch(1)
    for member in range(0, points.shape[1], WIDTH):
        load_row(own_damping, damping, 0, member)
        for a in range(size):
            gradient[a] = splat(0.0)
            for b in range(size):
                hessian[a * size + b] = splat(0.0)

        for knot in range(len(points) // size - 1, -1, -1):
            for a in range(size):
                load_row(skip(point, a), points, knot * size + a, member)
            call_step(address, address_of(settings), knot, point, here)
            for a in range(size):
                slope = skip(slopes, a * outputs)
                unmoved = point[a]
                point[a] += NUDGE
                call_step(address, address_of(settings), knot, point, slope)
                point[a] = unmoved
                for i in range(outputs):
                    slope[i] = weighted[a * outputs + i] = (slope[i] - here[i]) * (1 / NUDGE)
                for i in range(states):
                    weighted[a * outputs + i] = _dot(skip(hessian, i * size), slope, states)

            for i in range(states):
                here[i] = gradient[i]
            for a in range(size):
                slope = skip(slopes, a * outputs)
                gradient[a] = _dot(slope, here, outputs)
                for b in range(a + 1):
                    hessian[a * size + b] = _dot(slope, skip(weighted, b * outputs), outputs)
                    hessian[b * size + a] = hessian[a * size + b]
                hessian[a * size + a] += own_damping[0]

            # Minimise over one control at a time, the last first.
            for c in range(size - 1, states - 1, -1):
                row = skip(hessian, c * size)
                scale = -1.0 / row[c]
                gains[c] = scale * gradient[c]
                for a in range(c):
                    gains[a] = scale * row[a]
                    gradient[a] += row[a] * gains[c]
                    for b in range(a + 1):
                        hessian[a * size + b] += row[a] * gains[b]
                        hessian[b * size + a] = hessian[a * size + b]
                for a in range(c + 1):
                    store_row(policy, (knot * controls + c - states) * size + a, member, skip(gains, a))


@kernel(types.void(*_PROBLEM_TYPES, _table, _table, types.float64, _table, _table))
def forward_pass(
    address: int, settings: Array, states: int, controls: int, residuals: int,
    points: Array, policy: Array, length: float, moved: Array, costs: Array,
) -> None:  # fmt: skip
    """Follow the policy from the first state. With a `length` of 0, only its feedback acts."""
    size = states + controls
    point = scratch(size)
    change = scratch(size)
    gains = scratch(size)
    out = scratch(states + residuals)
    cost = scratch(1)
    for member in range(0, points.shape[1], WIDTH):
        cost[0] = splat(0.0)
        for a in range(states):
            load_row(skip(out, a), points, a, member)
        for knot in range(len(points) // size):
            for a in range(size):
                load_row(skip(point, a), points, knot * size + a, member)
                if a < states:
                    change[a] = out[a] - point[a]
                    point[a] = out[a]
                else:
                    for b in range(a + 1):
                        load_row(skip(gains, b), policy, (knot * controls + a - states) * size + b, member)
                    change[a] = length * gains[a] + _dot(gains, change, a)
                    point[a] += change[a]
                store_row(moved, knot * size + a, member, skip(point, a))
            call_step(address, address_of(settings), knot, point, out)
            cost[0] += _dot(skip(out, states), skip(out, states), residuals)
        store_row(costs, 0, member, cost)


class Optimiser:
    """`points` has the shape (knots, variables, guesses). Of the given ones, no later state is read."""

    def __init__(self, problem: Problem, points: Array) -> None:
        self.problem = problem
        self.points = np.ascontiguousarray(points)
        knots, size, guesses = points.shape
        self._policy = np.zeros((knots * problem.controls * size, guesses))
        self._damping = np.ones((1, guesses))
        self.points, self.costs = self._followed(0.0)

    @property
    def ranking(self) -> Indices:
        """The guesses, with the cheapest first."""
        return np.argsort(self.costs, kind="stable")

    def change(self, problem: Problem, most: int) -> None:
        """Go on with a like problem, and with only the cheapest guesses."""
        kept = self.ranking[:most]
        self.problem = problem
        self.points = np.ascontiguousarray(self.points[..., kept])
        self._policy = np.ascontiguousarray(self._policy[:, kept])
        self._damping = np.full((1, len(kept)), 1e-2)
        # An unstable motion would not survive a change in its equations without the feedback.
        self.points, self.costs = self._followed(0.0)

    def improve(self) -> None:
        backward_pass(*self.problem, _as_table(self.points), self._damping, self._policy)
        trials = [self._followed(length) for length in STEP_LENGTHS]
        factors = np.full(len(self.costs), 10.0)
        for (points, costs), factor in zip(trials, DAMPING_FACTORS, strict=True):
            better = costs < self.costs
            np.copyto(self.points, points, where=better)
            self.costs[better] = costs[better]
            factors[better] = factor
        self._damping = (self._damping * factors).clip(*DAMPING_RANGE)

    def _followed(self, length: float) -> tuple[Array, Array]:
        moved = np.empty_like(self.points)
        costs = np.empty_like(self._damping)
        forward_pass(*self.problem, _as_table(self.points), self._policy, length, _as_table(moved), costs)
        return moved, np.where(np.isnan(costs[0]), np.inf, costs[0])


def _as_table(points: Array) -> Array:
    return points.reshape(-1, points.shape[-1])
