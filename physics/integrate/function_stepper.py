"""The stepper for forces that call back into Python."""

import numpy as np

from physics.arrays import Array
from physics.compiled.lanes import BLOCK
from physics.forces.function import FunctionForce
from physics.integrate.spans import Span
from physics.integrate.stepper import Stepper


class FunctionStepper(Stepper):
    """Takes one block at a time, which keeps the user's function on the caller's thread."""

    def _take(self, span: Span, rows: Array, out: Array) -> bool:
        finite = True
        for first in range(0, rows.shape[1], BLOCK):
            block = np.array(rows[:, first : first + BLOCK], order="C")
            finite &= super()._take(span, block, block)
            out[:, first : first + BLOCK] = block
            for force in self.forces:
                if isinstance(force, FunctionForce) and force.failure is not None:
                    raise force.failure
        return finite
