"""Joint torques from a user's Python function, called back from the kernel at every stage."""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import suppress
from math import isfinite, nan
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import ArrayLike

from physics.arrays import Array
from physics.checks import real_numbers
from physics.compiled.calling import Model, Stage, force
from physics.compiled.lanes import WIDTH, Numbers, Rows, numbers
from physics.compiled.memory import as_numbers, scratch, skip
from physics.errors import InvalidValue
from physics.forces.force import Demand, Force
from physics.forces.motors import drive_joints

if TYPE_CHECKING:
    from physics.mechanisms.mechanism import Mechanism

ControlFunction: TypeAlias = Callable[[float, Array, Array], ArrayLike]

# A trial step that was too long can give any state. The function is not shown one beyond this.
WILD = 1e12

# At this step, the calls alone take about as long as the motion.
SHORTEST = 2e-5

# Where each setting stands. The first two are addresses.
FUNCTION, MAILBOX, JOINTS = range(3)


@intrinsic
def _call(context: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.call(builder.inttoptr(values[0], ir.FunctionType(ir.VoidType(), []).as_pointer()), [])

    return types.void(types.intp), emit


@intrinsic
def _numbers_at(context: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.inttoptr(values[0], ir.DoubleType().as_pointer())

    return numbers(types.intp), emit


@force
def ask(s: Numbers, model: Model, at: Stage, power: Rows) -> None:
    """The mailbox holds t, q and v, then the answer."""
    n, mailbox, torque = model.size, _numbers_at(int(s[MAILBOX])), scratch(model.size)
    q, v, answers = as_numbers(at.q), as_numbers(at.v), as_numbers(torque)
    for lane in range(WIDTH):
        # The lanes that pad a block repeat the one before, and take its answer.
        fresh, tame = lane == 0, True
        for j in range(n):
            position, rate = q[j * WIDTH + lane], v[j * WIDTH + lane]
            fresh |= (position != mailbox[1 + j]) | (rate != mailbox[1 + n + j])
            tame &= abs(position) + abs(rate) < WILD
            mailbox[1 + j], mailbox[1 + n + j] = position, rate
        if fresh and tame:
            mailbox[0] = at.t
            _call(int(s[FUNCTION]))
        for j in range(n):
            answers[j * WIDTH + lane] = mailbox[1 + 2 * n + j] if tame else nan
    drive_joints(skip(s, JOINTS), torque, n, at, power)


class FunctionForce(Force):
    """For one run on one thread. Once the function has raised, `failure` holds what, and the state is NaN."""

    kernel = ask

    def __init__(self, function: ControlFunction, size: int, until: float) -> None:
        self.failure: BaseException | None = None
        self._mailbox = np.zeros(1 + 3 * size)
        answers = self._answers(function, size, until)
        next(answers)
        self._callback = ctypes.CFUNCTYPE(None)(answers.__next__)

    def settings(self, mechanism: "Mechanism") -> Array:
        function = ctypes.cast(self._callback, ctypes.c_void_p).value
        return np.array([function, self._mailbox.ctypes.data, *mechanism.joints.ravel()], float)

    def demand(self, mechanism: "Mechanism", rows: Array, t: float, horizon: float) -> Demand:
        return Demand(rehearse=True, shortest=SHORTEST)

    def _answers(self, function: ControlFunction, size: int, until: float) -> Iterator[None]:
        """A generator resumes inside its `try`, so even a Ctrl-C that came during the kernel is caught."""
        q, v, torque = self._mailbox[1:].reshape(3, size)
        try:
            while True:
                yield
                # A rehearsal looks past the run's end, where a table of torques may have run out.
                t = min(float(self._mailbox[0]), until)
                torque[:] = _checked(function(t, q.copy(), v.copy()), size, t)
        except GeneratorExit:
            raise
        except BaseException as failure:
            self.failure, torque[:] = failure, nan
        while True:
            yield


def _checked(answer: ArrayLike, size: int, t: float) -> Array:
    with suppress(TypeError, ValueError):  # the usual answer, without the cost of the full check
        torque = np.asarray(answer)
        if torque.shape == (size,) and torque.dtype.kind in "fi" and isfinite(sum(torque.tolist())):
            return torque
    try:
        return real_numbers("control", answer, [(size,)])
    except InvalidValue as fault:
        reason = f"what the function returned at t = {t:.6g} s {fault.reason}; give one torque for each joint"
        raise InvalidValue("control", answer, reason) from None
