"""Noticing that a control function keeps state, without calling it more often than the run does.

A function with no state answers the same question in the same way. Trial steps repeat questions by
themselves. A fixed step may never do so, so there an unused copy of the function is asked the last one.
"""

from contextlib import suppress
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from physics.arrays import Array
from physics.errors import warn
from physics.forces.copying import copied
from physics.forces.function import ControlFunction
from swinglab_language import N_, tr

MOST_REMEMBERED = 8192  # calls; the trial steps of a whole sample repeat one within fewer

# Answers may differ by this share, as those of an iterative solver with a warm start do.
TOLERANCE = 1e-6

ADVICE = N_(
    "the control function gave different torques for the same t, q and v, so it "
    "keeps state or is random. It is called several times in each step, for each "
    "member, and not in order of time, so this run may be wrong. Work out the "
    "torque from t, q and v alone. Or give simulate a rate, such as rate=100: it "
    "then calls the function once a sample, in order"
)


# t, q and v. A plain tuple, since one is made at every stage.
_Call: TypeAlias = tuple[float, bytes, bytes]


class StateWatch:
    """Stands in for a control function during one run."""

    def __init__(self, function: ControlFunction, fixed_step: bool) -> None:
        self._function = function
        # A copy, for calls that must not disturb any state that the function keeps.
        self.spare: ControlFunction = copied(function)
        self._unused = self.spare if fixed_step else function
        self._answers: dict[_Call, Array] = {}
        self.keeps_state = False  # as far as has been seen

    def __call__(self, t: float, q: Array, v: Array) -> ArrayLike:
        call = t, q.tobytes(), v.tobytes()
        answer = self._function(t, q, v)
        self._compare(call, answer)
        return answer

    def warn_of_state(self) -> None:
        """Call this once the run is over."""
        if self._answers and not self.keeps_state and self._unused is not self._function:
            t, q, v = call = next(reversed(self._answers))
            with suppress(Exception):  # the run has its result, whatever the copy does
                answer = self._unused(t, np.frombuffer(q).copy(), np.frombuffer(v).copy())
                self._compare(call, answer)
        if self.keeps_state:
            warn(tr(ADVICE))

    def _compare(self, call: _Call, answer: ArrayLike) -> None:
        if len(self._answers) == MOST_REMEMBERED:
            self._answers.clear()
        try:
            torque = np.array(answer)
            earlier = self._answers.setdefault(call, torque)
            if earlier is not torque and np.abs(torque - earlier).max() > TOLERANCE * max(1, *abs(earlier)):
                self.keeps_state = True
        except (TypeError, ValueError):
            return  # the force refuses such an answer, and says why
