"""The terms of M dv/dt + h + g = Q at one state or many, and what follows from them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from physics.arrays import Array, ensemble_of
from physics.capacity import FLOAT_BYTES, check_fits
from physics.checks import real_numbers
from physics.degrees import warn_of_degrees_in_pose
from physics.errors import InvalidValue
from physics.forces.dry_friction import DryFriction, without_dry_friction
from physics.forces.force import Force
from physics.mechanisms.mechanism import Mechanism, check_mechanism
from swinglab_language import tr

JSON_KEYS = (
    "M", "eigenvalues", "h", "C", "g", "J", "tip", "tip_jacobian", "tip_inverse_mass",
    "kinetic", "potential", "friction", "acceleration",
)  # fmt: skip

# States are taken this many at a time, to bound the memory that the differences for C take.
STATES_PER_BATCH = 512


class _DryJoints(NamedTuple):
    """Dry friction at some states. At rest it depends on the load, so it is no term of the state alone."""

    mechanism: Mechanism
    force: DryFriction
    q: Array
    v: Array
    others: Array  # the Q of the mechanism's other forces

    def friction_under(self, applied: Array) -> Array:
        """The Q of all the mechanism's own forces."""
        n = self.mechanism.size
        rows = ensemble_of(self.q.reshape(-1, n), self.v.reshape(-1, n))
        total = self.mechanism.exertion(self.force)(
            rows, 0.0, others=(applied + self.others).reshape(-1, n).T
        )
        return np.asarray(total.T.reshape(self.q.shape) - applied)

    def friction_for(self, acceleration: Array) -> Array:
        """The same, from the motion. A joint that stays at rest is taken to feel no dry friction."""
        joints = self.mechanism.joints
        speeds = self.v @ joints.T
        ways = np.sign(np.where(speeds, speeds, acceleration @ joints.T))
        return np.asarray(self.others - (ways * self.force.torques) @ joints)


@dataclass(frozen=True, eq=False)
class Terms:
    """In SI units and radians, for a mechanism with n coordinates. For many states, their axes come first.

    For a Lagrangian with no bodies, J, the tip and its Jacobian are empty.
    """

    M: Array
    h: Array  # centrifugal and Coriolis
    C: Array  # in Christoffel's form: C v = h, and dM/dt - 2 C is skew-symmetric
    g: Array
    J: Array  # (links, 3, n): from v to the rates of each link's centre of mass (x, y) and heading
    tip: Array
    tip_jacobian: Array  # (2, n)
    kinetic: float | Array
    potential: float | Array
    friction: Array  # the Q of the mechanism's own friction and stops, with the motors off
    _joints: Array = field(repr=False)
    _dry: _DryJoints | None = field(default=None, repr=False)

    @property
    def eigenvalues(self) -> Array:
        """Of M, least first."""
        return np.linalg.eigvalsh(self.M).astype(float)

    @property
    def acceleration(self) -> Array:
        """dv/dt with the motors off."""
        return _solved(self.M, self.friction - self.h - self.g)

    @property
    def tip_inverse_mass(self) -> Array:
        """J M^-1 J^T, from a force on the tip to its acceleration. Its eigenvalues are inverse masses."""
        return np.asarray(self.tip_jacobian @ np.linalg.solve(self.M, self.tip_jacobian.mT))

    def forward(self, torque: ArrayLike) -> Array:
        """Forward dynamics: dv/dt under a torque, or a force, at each joint."""
        generalised = self._vectors("torque", torque) @ self._joints
        if self._dry:
            return _solved(self.M, generalised + self._dry.friction_under(generalised) - self.h - self.g)
        return self.acceleration + _solved(self.M, generalised)

    def inverse(self, acceleration: ArrayLike) -> Array:
        """Inverse dynamics: the torque, or force, at each joint that gives this dv/dt."""
        wanted = self._vectors("acceleration", acceleration)
        friction = self._dry.friction_for(wanted) if self._dry else self.friction
        return self.at_joints((self.M @ wanted[..., None])[..., 0] + self.h + self.g - friction)

    def friction_under(self, torque: ArrayLike) -> Array:
        """`friction` under a torque at each joint. Only dry friction at a joint at rest depends on that."""
        generalised = self._vectors("torque", torque) @ self._joints
        return self._dry.friction_under(generalised) if self._dry else self.friction

    def at_joints(self, generalised: Array) -> Array:
        """The joint torques that amount to a generalised force. They differ where angles are absolute."""
        return _solved(self._joints.T, np.asarray(generalised))

    def as_dict(self) -> dict[str, Any]:
        """As lists and floats, ready for JSON."""
        return {key: (np.asarray(getattr(self, key)) + 0.0).tolist() for key in JSON_KEYS}

    def _vectors(self, key: str, given: ArrayLike) -> Array:
        """One for all the states, or one for each."""
        return real_numbers(key, given, sorted({self.h.shape[-1:], self.h.shape}, key=len))


def _solved(matrices: Array, vectors: Array) -> Array:
    return np.linalg.solve(matrices, vectors[..., None])[..., 0].astype(float)


def terms(mechanism: Mechanism, q: ArrayLike, v: ArrayLike | None = None, t: ArrayLike = 0.0) -> Terms:
    """The terms of the equation of motion at the state (q, v), by default at rest.

    For many states, give arrays as a Run has them: `terms(mechanism, run.q, run.v, run.t)`.
    """
    q, v, t = _states(mechanism, q, v, t)
    warn_of_degrees_in_pose("q", q, mechanism)
    n = mechanism.size
    numbers = 2 * n * n + (3 * len(mechanism.parts) + 8) * n
    amount = tr("{count:,} states", count=t.size)
    check_fits(FLOAT_BYTES * numbers * t.size, "q", amount, tr("give fewer of them"))
    poses, speeds, times = q.reshape(-1, n), v.reshape(-1, n), t.ravel()
    found: dict[str, Array] = {}
    for batch in _batches(times if mechanism.depends_on_time else np.zeros(t.size)):
        for name, values in _terms_at(mechanism, poses[batch], speeds[batch], float(times[batch][0])).items():
            if name not in found:
                found[name] = np.empty((t.size, *values.shape[1:]))
            found[name][batch] = values
    shaped: dict[str, Any] = {name: each.reshape(t.shape + each.shape[1:]) for name, each in found.items()}
    if not t.ndim:
        shaped |= {name: float(shaped[name]) for name in ("kinetic", "potential")}
    dry = None
    for force in mechanism.own_forces:
        if isinstance(force, DryFriction):
            dry = _DryJoints(mechanism, force, q, v, shaped["friction"])
            shaped["friction"] = dry.friction_under(np.zeros(n))
    return Terms(**shaped, _joints=mechanism.joints, _dry=dry)


def _states(
    mechanism: Mechanism, q: ArrayLike, v: ArrayLike | None, t: ArrayLike
) -> tuple[Array, Array, Array]:
    """Checked, and with a q, a v and a t for every state. An array of times goes along the first axis."""
    check_mechanism(mechanism)
    n = mechanism.size
    shapes = [(n,), (None, n), (None, None, n)]
    q = real_numbers("q", q, shapes)
    v = np.zeros(n) if v is None else real_numbers("v", v, shapes if q.ndim == 1 else [(n,), q.shape])
    q, v = np.broadcast_arrays(q, v)
    t = real_numbers("t", t, [(), q.shape[:1] if q.ndim > 1 else (None,)])
    shape = q.shape[:-1] or t.shape
    q, v = (np.broadcast_to(each, (*shape, n)) for each in (q, v))
    return q, v, np.broadcast_to(t, shape[::-1]).T


def _batches(times: Array) -> Iterator[slice]:
    """Of neighbouring states that have one time."""
    changes = np.flatnonzero(np.diff(times)) + 1
    for first, end in pairwise([0, *changes.tolist(), len(times)]):
        for start in range(first, end, STATES_PER_BATCH):
            yield slice(start, min(start + STATES_PER_BATCH, end))


def _terms_at(mechanism: Mechanism, q: Array, v: Array, t: float) -> dict[str, Array]:
    """The fields of Terms, for q and v of shape (states, coordinates)."""
    n = mechanism.size
    rows = ensemble_of(q, v)
    mechanism.check_poses(rows, t)
    found = mechanism.term_rows(rows, t).T
    coriolis = _coriolis(mechanism, q, v, t)
    finite = np.isfinite(found).all(axis=1) & np.isfinite(coriolis).all(axis=(1, 2))
    if not finite.all():
        k = finite.argmin()
        reason = tr("the terms are not finite here")
        if np.isfinite(found[k, 1]) and v[k].any():
            raise InvalidValue("v", v[k].tolist(), reason)
        raise InvalidValue("q", q[k].tolist(), reason)
    frictions = [mechanism.generalised(own, rows, t).T for own in without_dry_friction(mechanism.own_forces)]
    tip = mechanism.parts[-1].end
    kept = slice(None if mechanism.has_bodies else 0)
    return {
        "M": found[:, 2 + 2 * n :].reshape(-1, n, n),
        "h": found[:, 2 : 2 + n],
        "C": coriolis,
        "g": found[:, 2 + n : 2 + 2 * n],
        "J": mechanism.link_jacobians(q, t)[:, kept],
        "tip": mechanism.points(rows, t, only=tip)[0, kept].T,
        "tip_jacobian": mechanism.point_jacobians(q, t)[tip, :, kept],
        "kinetic": found[:, 0],
        "potential": found[:, 1],
        "friction": sum(frictions, np.zeros(q.shape)),
    }


def _coriolis(mechanism: Mechanism, q: Array, v: Array, t: float) -> Array:
    """h is quadratic in v, so these differences give C exactly, at any size of nudge."""
    n = mechanism.size
    fastest = np.abs(v / mechanism.scales).max(axis=1, keepdims=True)
    nudges = mechanism.scales * np.where(fastest, fastest, 1.0)
    steps = np.eye(n)[:, None] * nudges
    around = np.array([v + steps, -v - steps, v - steps, steps - v])
    rows = ensemble_of(np.broadcast_to(q, around.shape).reshape(-1, n), around.reshape(-1, n))
    h = mechanism.term_rows(rows, t, range(2, 2 + n)).reshape(n, 4, n, -1).transpose(1, 3, 0, 2)
    with np.errstate(all="ignore"):
        coriolis: Array = (h[0] + h[1] - h[2] - h[3]) / (8 * nudges[:, None])
    coriolis[fastest[:, 0] == 0] = 0.0  # at rest, only rounding is left
    return coriolis


def generalised_force(
    force: Force, mechanism: Mechanism, q: ArrayLike, v: ArrayLike | None = None, t: float = 0.0
) -> Array:
    """The Q that a hand, motors, a controller or friction exerts at one state, from its own kernel."""
    return mechanism.generalised(force, _state(mechanism, q, v), t)[:, 0]


def _state(mechanism: Mechanism, q: ArrayLike, v: ArrayLike | None) -> Array:
    check_mechanism(mechanism)
    shape = [(mechanism.size,)]
    return ensemble_of(real_numbers("q", q, shape), 0.0 if v is None else real_numbers("v", v, shape))
