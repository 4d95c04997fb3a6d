"""A linear system under a controller that reads it only now and then."""

import numpy as np

from physics.arrays import Array


def zero_order_hold(a: Array, b: Array, seconds: float) -> tuple[Array, Array]:
    """From the state, and an input that is held, to the state that much later."""
    from scipy.linalg import expm

    size, inputs = b.shape
    both = expm(seconds * np.block([[a, b], [np.zeros((inputs, size + inputs))]]))
    return both[:size, :size], both[:size, size:]
