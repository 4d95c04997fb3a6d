"""A user's Python function as a sampled controller: called once a sample, in order, for each member."""

from contextlib import suppress
from math import inf

import numpy as np

from physics.arrays import Array, coordinates, rates
from physics.errors import warn
from physics.forces.copying import separate_copy
from physics.forces.function import ControlFunction, checked_torques
from physics.forces.held import HeldTorques
from physics.forces.memory import Sampling
from physics.forces.stateful import TOLERANCE
from physics.integrate.solver import Solver
from swinglab_language import N_, tr

SHARED = N_(
    "an unused copy of the control function gave other torques for the first "
    "sample, so it is random, or it keeps state in a module or a class. All the "
    "members share such state, so this run may be wrong. Keep the state in the "
    "function's own object, or simulate one start at a time"
)


class SampledFunction:
    """For one run from the time `start`. The first member calls the function itself, and others a copy."""

    def __init__(self, function: ControlFunction, rate: float, rows: Array, start: float) -> None:
        self.force = HeldTorques(rate, (inf,) * len(coordinates(rows)))
        self._functions = [function, *(separate_copy(function) for _ in range(rows.shape[1] - 1))]
        self._unused = separate_copy(function) if rows.shape[1] > 1 else None
        self._sampling = Sampling(rate)
        self._next = self._sampling.first_from(start)
        self._first_call: tuple[float, Array, Array] | None = None  # t, the lead's rows and its torques

    def drive(self, solver: Solver, until: float) -> None:
        """Take the solver through every sample up to that time, and through any that is at it."""
        last = -self._sampling.first_from(-until)
        while self._next <= last:
            t = self._next / self.force.rate
            instant = min(max(t, solver.time), until)  # which differs from t by rounding at most
            rows = solver.rows_at(instant)
            torques = [_asked(f, t, column) for f, column in zip(self._functions, rows.T, strict=True)]
            self._first_call = self._first_call or (t, rows[:, 0].copy(), torques[0])
            solver.hold(instant, np.transpose(torques))
            self._next += 1

    def warn_of_shared_state(self) -> None:
        """Call this once the run is over."""
        if not (self._unused and self._first_call):
            return
        t, lead, torques = self._first_call
        is_separate = False
        with suppress(Exception):
            is_separate = np.allclose(_asked(self._unused, t, lead), torques, TOLERANCE, TOLERANCE)
        if not is_separate:
            warn(tr(SHARED))


def _asked(function: ControlFunction, t: float, member: Array) -> Array:
    q, v = coordinates(member).copy(), rates(member).copy()
    return np.array(checked_torques(function(t, q, v), len(q), t), float)
