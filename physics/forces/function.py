"""Joint torques from a user's Python function, called back from the kernel at every stage."""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from math import ceil, inf, isfinite, nan
from typing import TypeAlias

import numpy as np
from numba import types
from numpy.typing import ArrayLike

from physics.arrays import Array, coordinates, rates
from physics.calling import Model, Stage, force
from physics.checks import real_numbers
from physics.compiled.addresses import callback_caller
from physics.compiled.lanes import WIDTH, Numbers, Rows
from physics.compiled.memory import as_numbers, numbers_at, scratch, skip
from physics.errors import InvalidValue
from physics.forces.force import Demand, Force, MechanismLike
from physics.forces.jumps import jumps_between
from physics.forces.motors import drive_joints
from physics.switches import ListedSwitches, Switch, Switches
from swinglab_language import tr

ControlFunction: TypeAlias = Callable[[float, Array, Array], ArrayLike]

# A trial step that was too long can give any state. The function is not shown one beyond this.
LARGEST_STATE = 1e12

# At this step, the calls alone take about as long as the motion.
SHORTEST_STEP = 2e-5

# At the automatic step the function is asked at least this often, in seconds, so no longer pulse is missed.
CALL_SPACING = 2.5e-4

# Where each setting stands. The first two are addresses.
FUNCTION, BUFFER, JOINTS = range(3)

_call = callback_caller(types.void())


@force
def apply_function(s: Numbers, model: Model, at: Stage, power: Rows) -> None:
    """The buffer, which Python shares, holds t, q and v, then the function's answer."""
    n = model.size
    buffer = numbers_at(int(s[BUFFER]))
    torque = scratch(n)
    q, v = as_numbers(at.q), as_numbers(at.v)
    answers = as_numbers(torque)
    for lane in range(WIDTH):
        # The lanes that pad a block repeat the one before, and take its answer.
        is_new = lane == 0
        in_range = True
        for j in range(n):
            position, rate = q[j * WIDTH + lane], v[j * WIDTH + lane]
            is_new |= (position != buffer[1 + j]) | (rate != buffer[1 + n + j])
            in_range &= abs(position) + abs(rate) < LARGEST_STATE
            buffer[1 + j], buffer[1 + n + j] = position, rate
        if is_new and in_range:
            buffer[0] = at.t
            _call(int(s[FUNCTION]))
        for j in range(n):
            answers[j * WIDTH + lane] = buffer[1 + 2 * n + j] if in_range else nan
    drive_joints(skip(s, JOINTS), torque, n, at, power)


class FunctionForce(Force):
    """For one run on one thread. Once the function has raised, `failure` holds what, and the state is NaN."""

    kernel = apply_function

    def __init__(self, function: ControlFunction, spare: ControlFunction, size: int, until: float) -> None:
        """`spare` is a copy of the function, which is searched for jumps."""
        self.failure: BaseException | None = None
        self._spare = spare
        self._until = until
        self._jumps: list[Switch] = []
        self._searched = -inf  # up to this time
        self._log: list[list[float]] | None = None
        self._buffer = np.zeros(1 + 3 * size)
        answers = self._answers(function, size, until)
        next(answers)
        self._callback = ctypes.CFUNCTYPE(None)(answers.__next__)

    def settings(self, mechanism: MechanismLike) -> Array:
        function = ctypes.cast(self._callback, ctypes.c_void_p).value
        return np.array([function, self._buffer.ctypes.data, *mechanism.joints.ravel()], float)

    def demand(self, mechanism: MechanismLike, rows: Array, t: float, horizon: float) -> Demand:
        """It also searches that time for jumps, which it can only know by asking the function."""
        self._search(coordinates(rows)[:, 0], rates(rows)[:, 0], t, t + horizon)
        return Demand(needs_trial_steps=True, shortest=SHORTEST_STEP)

    def switches(self, mechanism: MechanismLike) -> Switches:
        return ListedSwitches(self._jumps)

    @contextmanager
    def logging(self) -> Iterator[list[list[float]]]:
        """Gives a list that gets the torques of each call."""
        self._log = []
        try:
            yield self._log
        finally:
            self._log = None

    def _search(self, q: Array, v: Array, start: float, end: float) -> None:
        """The state is held still, so that only a jump in time shows."""
        start = max(start, self._searched)
        end = min(end + CALL_SPACING, self._until)
        if start >= end:
            return
        times = np.linspace(start, end, 1 + ceil((end - start) / CALL_SPACING))

        def torque(t: float) -> Array:
            return checked_torques(self._spare(t, q.copy(), v.copy()), len(q), t)

        with suppress(Exception):  # the run reports a failure itself, if it ever meets it
            self._jumps += jumps_between(times, torque)
        self._searched = end

    def _answers(self, function: ControlFunction, size: int, until: float) -> Iterator[None]:
        """A generator resumes inside its `try`, so even a Ctrl-C that came during the kernel is caught."""
        q, v, torque = self._buffer[1:].reshape(3, size)
        try:
            while True:
                yield
                # Trial steps go past the run's end, where a table of torques may have run out.
                t = min(float(self._buffer[0]), until)
                torque[:] = checked_torques(function(t, q.copy(), v.copy()), size, t)
                if self._log is not None:
                    self._log.append(torque.tolist())
        except GeneratorExit:
            raise
        except BaseException as failure:
            self.failure = failure
            torque[:] = nan
        while True:
            yield


def checked_torques(answer: ArrayLike, size: int, t: float) -> Array:
    with suppress(TypeError, ValueError):  # the usual answer, without the cost of the full check
        torque = np.asarray(answer)
        if torque.shape == (size,) and torque.dtype.kind in "fi" and isfinite(sum(torque.tolist())):
            return torque
    try:
        return real_numbers("control", answer, [(size,)])
    except InvalidValue as fault:
        reason = tr(
            "what the function returned at t = {t:.6g} s {reason}; give one torque for each joint",
            t=t,
            reason=fault.reason,
        )
        raise InvalidValue("control", answer, reason) from None
