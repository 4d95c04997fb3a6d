"""Noticing angles that are in the wrong order, or a sensor that turns the other way."""

from itertools import product

import numpy as np

from app.measurement.choosing import FAR_WORSE, GOOD_MISFIT, SMALLEST_MISFIT, is_small_swing
from app.measurement.conventions import Convention, liveliest_part, misfit
from app.measurement.remarks import Remarks
from app.measurement.roles import REVERSE, Roles, columns_option, has_points
from app.scene.data import ZEROS
from physics.arrays import Array
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import tr


def warn_of_mixups(
    t: Array, values: Array, convention: Convention, roles: Roles, mechanism: Mechanism, remarks: Remarks
) -> None:
    """For a free swing. A small one suits any signs, and absolute angles suit either order."""
    size = mechanism.size
    if size < 2 or not has_points(mechanism) or roles.reversed_columns:
        return
    t, values = liveliest_part(t, values)
    enough = min(misfit(t, values, convention) / FAR_WORSE, GOOD_MISFIT)
    if enough < SMALLEST_MISFIT or is_small_swing(values, convention):
        return

    def least_misfit(changed: Array) -> float:
        readings = product([convention.unit], ZEROS, [False, True])
        return min(misfit(t, changed, Convention(*each)) for each in readings)

    with_other_sign = least_misfit(np.column_stack([values[:, :-1], -values[:, -1]]))
    in_other_order = least_misfit(values[:, ::-1])
    if min(with_other_sign, in_other_order) > min(enough, least_misfit(values) / FAR_WORSE):
        return
    if with_other_sign < in_other_order:
        names = {f"{stem}{size}": f"{REVERSE}{stem}{size}" for stem in ("q", "v")}
        warning = tr(
            "The motion suggests that the last angle turns the other way. If that is right, add {option}.",
            option=_option(roles, names),
        )
    else:
        names = {f"{stem}{k + 1}": f"{stem}{size - k}" for stem in ("q", "v") for k in range(size)}
        warning = tr(
            "The motion suggests that the last link comes first in the table. "
            "If that is right, add {option}.",
            option=_option(roles, names),
        )
    remarks.warnings.insert(0, warning)  # since it is the cause of any others


def _option(roles: Roles, new_names: dict[str, str]) -> str:
    return columns_option({new_names.get(role, role): index for role, index in roles.columns.items()})
