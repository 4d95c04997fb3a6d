"""The frequencies and shapes of a SmallMotion, without its friction."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from physics.arrays import Array
from physics.linear.small_motion import SmallMotion

EQUAL = 1e-7  # the relative difference within which two frequencies are the same
SLOW = 1e-5  # as a share of the fastest rate. Rounding can make a frequency of 0 this large
SINGULAR = 1e-12  # as a share of the greatest stiffness

Shapes = NDArray[np.complex128]


class Eigenmodes(NamedTuple):
    """Mode k moves as the real part of shapes[k] exp(i omega[k] t)."""

    omega: Array
    shapes: Shapes


def eigenmodes(motion: SmallMotion) -> Eigenmodes | None:
    """With the frequencies rising. None if some small motion grows."""
    stiffness = motion.stiffness
    values, axes = np.linalg.eigh((stiffness + stiffness.T) / 2)
    skew = (stiffness - stiffness.T) / 2
    skew[np.abs(skew) <= motion.least_stiffness] = 0
    flat = np.abs(values) <= motion.least_stiffness
    stiffness = axes * np.where(flat, 0, values) @ axes.T + skew
    # In these coordinates the mass matrix is the identity.
    to_pose = np.linalg.inv(np.linalg.cholesky(motion.mass)).T
    if motion.gyroscopic.any() or skew.any():
        modes = _general(to_pose.T @ stiffness @ to_pose, to_pose.T @ motion.gyroscopic @ to_pose)
    elif (values[~flat] < 0).any():
        modes = None
    else:
        squares, shapes = np.linalg.eigh(to_pose.T @ stiffness @ to_pose)
        squares[: flat.sum()] = 0
        modes = Eigenmodes(np.sqrt(np.abs(squares)), shapes.T.astype(complex))
    if modes is None:
        return None
    shapes = modes.shapes @ to_pose.T
    for span in equal_frequencies(modes.omega):
        shapes[span] = _simplest(shapes[span])
    return Eigenmodes(modes.omega, shapes)


def equal_frequencies(omega: Array) -> list[slice]:
    """Each run of two or more modes that share one."""
    starts = np.flatnonzero(np.diff(omega) > EQUAL * omega[1:]) + 1
    return [slice(a, b) for a, b in pairwise([0, *starts.tolist(), len(omega)]) if b - a > 1]


def _general(stiffness: Array, gyroscopic: Array) -> Eigenmodes | None:
    n = len(stiffness)
    roots, states = np.linalg.eig(np.block([[np.zeros((n, n)), np.eye(n)], [-stiffness, -gyroscopic]]))
    # Without a flat direction no root is 0, so even a drift as slow as an electron's in a trap is real.
    has_flat = np.linalg.matrix_rank(stiffness, rtol=SINGULAR) < n
    slow = SLOW * np.abs(roots).max() if has_flat else 0.0
    if (roots.real > np.maximum(slow, SLOW * np.abs(roots))).any():
        return None
    swinging = [k for k in np.argsort(roots.imag) if roots[k].imag > slow]
    free = n - len(swinging)
    softest = np.linalg.svd(stiffness).Vh[::-1][:free]
    omega = np.concatenate([np.zeros(free), roots.imag[swinging]])
    return Eigenmodes(omega, np.vstack([softest, states[:n, swinging].T]).astype(complex))


def _simplest(shapes: Shapes) -> Shapes:
    """Any mix of these is a mode too. Each of those returned has a coordinate that the others leave still."""
    shapes = shapes.copy()
    pivots = []
    for k in range(len(shapes)):
        sizes = np.abs(shapes[k:]).max(axis=0)
        column = int(np.argmax(sizes > 1e-3 * sizes.max()))
        row = k + int(np.argmax(np.abs(shapes[k:, column])))
        shapes[[k, row]] = shapes[[row, k]]
        pivot = shapes[k] / shapes[k, column]
        shapes -= np.outer(shapes[:, column], pivot)
        shapes[k] = pivot
        pivots.append(column)
    return shapes[np.argsort(pivots)]
