"""Carrying a state through an instant at which a mass or the potential jumps."""

import numpy as np

from physics.arrays import WORK_ROW, Array, rates
from physics.mechanisms.mechanism import Mechanism


def after_jump(mechanism: Mechanism, rows: Array, start: float, end: float, lost_momenta: Array) -> Array:
    """Lagrange's equations keep q and the momenta, so v makes up for what they would lose.

    The change in energy is work.
    """
    after = rows.copy()
    if lost_momenta.any():
        try:
            changes = np.linalg.solve(mechanism.mass_matrices(rows, end), lost_momenta.T[..., None])
        except np.linalg.LinAlgError:
            return rows * np.nan  # which the solver reports
        rates(after)[:] += changes[..., 0].T
    after[WORK_ROW] += mechanism.energies(after, end).sum(axis=0) - mechanism.energies(rows, start).sum(
        axis=0
    )
    return after
