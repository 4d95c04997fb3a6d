"""A caller's starts, checked and made into an ensemble, if there is memory for it."""

from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from physics.arrays import Array, ensemble_of
from physics.capacity import FLOAT_BYTES, check_fits
from physics.checks import real_numbers
from physics.degrees import warn_of_degrees_in_pose
from physics.errors import InvalidValue
from physics.mechanisms.joint_limits import admit_starts
from physics.mechanisms.mechanism import Mechanism, check_mechanism
from physics.mechanisms.variation import checked_lists, varied
from swinglab_language import tr


def starting_rows(
    mechanism: Mechanism, q: ArrayLike, v: ArrayLike | None, t: float = 0.0, samples: int = 1
) -> tuple[Array, bool]:
    """A caller's starts as an ensemble, and whether they gave a single one.

    They are refused unless there is memory for so many `samples` of them as well, each with its energies.
    """
    check_mechanism(mechanism)
    rows, single = _unchecked_poses(mechanism, q, v, samples)
    admit_starts(mechanism, rows)
    mechanism.check_poses(rows, t)
    return rows, single


def varied_start(
    mechanism: Mechanism, q: ArrayLike, v: ArrayLike | None, t: float, samples: int, vary: object
) -> tuple[Mechanism, Array]:
    check_mechanism(mechanism)
    listed = checked_lists(mechanism, vary)
    rows, _ = _unchecked_poses(mechanism, q, v, samples, max(map(len, listed.values())))
    mechanism, rows = varied(mechanism, rows, listed)
    admit_starts(mechanism, rows)
    mechanism.check_poses(rows, t)
    return mechanism, rows


def check_samples_fit(needed: int, samples: int, members: int) -> None:
    amount = tr("{samples:,} times of {members:,} members", samples=samples, members=members)
    check_fits(needed, "times", amount, tr("use fewer times or fewer members"))


def members_text(count: int) -> str:
    return tr("{count:,} members", count=count)


def _unchecked_poses(
    mechanism: Mechanism, q: ArrayLike, v: ArrayLike | None, samples: int, variants: int = 0
) -> tuple[Array, bool]:
    members = max(_member_count(q), _member_count(v), variants)
    row_count = 2 * mechanism.size + (3 if variants else 2)
    needed = FLOAT_BYTES * members * (row_count + samples * (row_count + 2))
    if samples == 1:
        check_fits(needed, "q", members_text(members), tr("use fewer members"))
    else:
        check_samples_fit(needed, samples, members)
    shapes = [(mechanism.size,), (None, mechanism.size)]
    q = real_numbers("q", q, shapes)
    v = np.zeros(mechanism.size) if v is None else real_numbers("v", v, shapes)
    if q.ndim == v.ndim == 2 and len(q) != len(v) and 1 not in (len(q), len(v)):
        raise InvalidValue("v", members_text(len(v)), tr("must match the {count} members of q", count=len(q)))
    warn_of_degrees_in_pose("q", q, mechanism)
    return ensemble_of(q, v), q.ndim == v.ndim == 1


def _member_count(given: Any) -> int:
    """Of starts that are not yet checked, without making an array of them."""
    with suppress(TypeError, ValueError, LookupError):
        if np.ndim(given[0]) == 1:
            return len(given)
    return 1
