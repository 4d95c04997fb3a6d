"""A linear system under a controller that reads it only now and then."""

import numpy as np

from physics.arrays import Array
from physics.errors import NotApplicable
from physics.linear.feedback import Feedback
from physics.linear.poles import Poles, tidied
from swinglab_language import N_

MOST_STATES = 160  # so that the eigenvalues take no more than a frame or two
ROUNDING = 1e-7  # of a double pole


def zero_order_hold(a: Array, b: Array, seconds: float) -> tuple[Array, Array]:
    """From the state, and an input that is held, to the state that much later."""
    from scipy.linalg import expm

    size, inputs = b.shape
    both = expm(seconds * np.block([[a, b], [np.zeros((inputs, size + inputs))]]))
    return both[:size, :size], both[:size, size:]


@np.errstate(all="ignore")
def sampled_poles(loop: Feedback, rate: float, latency: float) -> Poles:
    """Each pole z of the sampled loop as s = rate ln z, so that it compares with a continuous one.

    The integrals grow once a sample, after they are used. Raises NotApplicable.
    """
    size, inputs = loop.B.shape
    late, share = divmod(latency * rate, 1)
    own = size + len(loop.integrands)
    # The state ends with the inputs of the earlier samples, the latest first.
    total = own + (int(late) + 1) * inputs
    if total > MOST_STATES:
        raise NotApplicable(N_("the latency spans too many samples for the poles to be found"))
    step, whole = zero_order_hold(loop.A, loop.B, 1 / rate)
    _, newer = zero_order_hold(loop.A, loop.B, (1 - share) / rate)
    # Each input in terms of the state, from the present one back.
    asked = np.zeros((total - own + inputs, total))
    asked[:inputs, :own] = loop.gains
    asked[inputs:, own:] = np.eye(total - own)
    change = np.eye(total)
    change[:size, :size] = step
    change[:size] += np.hstack([newer, whole - newer]) @ asked[-2 * inputs :]
    change[size:own, :size] = loop.integrands / rate
    change[own:] = asked[:-inputs]
    if not np.isfinite(change).all():
        raise NotApplicable(
            N_("the samples are so far apart that an error grows without bound between two of them")
        )
    z = np.linalg.eigvals(change).astype(complex)
    z[np.abs(z - 1) < ROUNDING] = 1
    return tidied(rate * np.log(z[np.abs(z) > ROUNDING]))
