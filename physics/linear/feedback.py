"""A linear system with a linear controller around it."""

from typing import NamedTuple

import numpy as np

from physics.arrays import Array
from physics.linear.poles import Poles, tidied


class Feedback(NamedTuple):
    """dx/dt = A x + B u, with u = gains (x, integrals), and d(integrals)/dt = integrands x."""

    A: Array
    B: Array
    gains: Array
    integrands: Array

    @property
    def poles(self) -> Poles:
        size = len(self.A)
        change = np.zeros((size + len(self.integrands),) * 2)
        change[:size] = self.B @ self.gains
        change[:size, :size] += self.A
        change[size:, :size] = self.integrands
        return tidied(np.linalg.eigvals(change))
