"""Explicit Runge-Kutta methods, as tableaux."""

from dataclasses import dataclass
from functools import cached_property
from math import fsum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from physics.arrays import Array
from physics.integrate import dop853
from swinglab_language import N_

# Products of a tableau that cancel by design leave about this much rounding.
CANCELLED = 1e-14


class SparseTableau(NamedTuple):
    """A method for dq/dt = v, in terms of the accelerations `a` alone, with its zeros left out.

    Row s gives stage s, and the last the whole step. With k from `firsts[s]` to `firsts[s + 1]`:

        v + dt sum_k weights[k, 0] a[uses[k]]      q + nodes[s] dt v + dt^2 sum_k weights[k, 1] a[uses[k]]
    """

    weights: Array
    nodes: Array
    uses: NDArray[np.intp]
    firsts: NDArray[np.intp]


@dataclass(frozen=True)
class Method:
    name: str
    title: str  # marked for `tr`
    order: int
    stages: tuple[tuple[float, ...], ...]  # the tableau's rows below the first
    weights: tuple[float, ...]
    # The step times the fastest rate, for small ensembles and at the loosest.
    tight: float = 0.004
    loose: float = 0.1

    @cached_property
    def sparse(self) -> SparseTableau:
        count = len(self.weights)
        tableau = np.zeros((count + 1, count))
        for s, row in enumerate((*self.stages, self.weights), start=1):
            tableau[s, : len(row)] = row
        # Summed exactly, so that the table is the same on every machine.
        twice = [[fsum(row[:count] * column) for column in tableau[:count].T] for row in tableau]
        table = np.stack([tableau, twice], axis=-1)
        rows, uses = np.nonzero(np.abs(table).max(axis=-1) > CANCELLED)
        nodes = np.array([*map(fsum, tableau[:count]), 1.0])
        return SparseTableau(table[rows, uses], nodes, uses.copy(), rows.searchsorted(range(count + 2)))


RK4 = Method("rk4", "RK4", 4, ((1 / 2,), (0, 1 / 2), (0, 0, 1)), (1 / 6, 1 / 3, 1 / 3, 1 / 6))
RK8 = Method("rk8", "RK8", 8, dop853.STAGES, dop853.WEIGHTS, tight=0.06, loose=0.33)
MIDPOINT = Method("midpoint", N_("Midpoint"), 2, ((1 / 2,),), (0, 1))
EULER = Method("euler", N_("Euler"), 1, (), (1,))

METHODS = {method.name: method for method in (EULER, MIDPOINT, RK4, RK8)}
