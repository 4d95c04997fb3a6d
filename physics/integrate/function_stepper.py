"""The stepper for forces that call back into Python."""

import numpy as np

from physics.arrays import Array
from physics.compiled.lanes import BLOCK
from physics.forces.force import Force
from physics.forces.function import FunctionForce
from physics.integrate.spans import Span
from physics.integrate.stepper import Stepper


class FunctionStepper(Stepper):
    """Takes one block at a time, which keeps the user's function on the caller's thread."""

    def exerted(self, force: Force, full: Array, t: float) -> Array:
        blocks = []
        for first in range(0, full.shape[1], BLOCK):
            blocks.append(super().exerted(force, full[:, first : first + BLOCK], t))
            self._pass_on_failure()
        return np.hstack(blocks)

    def _take(self, span: Span, rows: Array, out: Array) -> bool:
        finite = True
        for first in range(0, rows.shape[1], BLOCK):
            block = np.array(rows[:, first : first + BLOCK], order="C")
            finite &= super()._take(span, block, block)
            out[:, first : first + BLOCK] = block
            self._pass_on_failure()
        return finite

    def _pass_on_failure(self) -> None:
        for force in self.forces:
            if isinstance(force, FunctionForce) and force.failure is not None:
                raise force.failure
