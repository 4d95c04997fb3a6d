"""The stepper for forces that call back into Python."""

import numpy as np

from physics.arrays import Array
from physics.compiled.lanes import WIDTH
from physics.forces.function import FunctionForce
from physics.integrate.stepper import Stepper


class FunctionStepper(Stepper):
    """Takes one block at a time, which keeps the user's function on the caller's thread."""

    def step(
        self, rows: Array, dt: float, steps: int = 1, origin: float = 0.0, done: int = 0,
        out: Array | None = None,
    ) -> bool:  # fmt: skip
        finite = True
        target = rows if out is None else out
        for first in range(0, rows.shape[1], WIDTH):
            block = np.array(rows[:, first : first + WIDTH], order="C")
            finite &= super().step(block, dt, steps, origin, done)
            target[:, first : first + WIDTH] = block
            for force in self.forces:
                if isinstance(force, FunctionForce) and force.failure is not None:
                    raise force.failure
        return finite
