"""Normal modes: the small swings about a stable equilibrium in which every part keeps one frequency."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from physics.arrays import Array
from physics.checks import real_numbers
from physics.degrees import warn_of_degrees_in_pose
from physics.errors import NotApplicable
from physics.forces.dry_friction import DryFriction
from physics.linear.eigenmodes import Eigenmodes, Shapes, eigenmodes, equal_frequencies
from physics.linear.equilibria import SAME, equilibria
from physics.linear.imbalance import FLAT, Imbalance
from physics.linear.length_scale import FAR, scales_of_forces
from physics.linear.small_motion import SmallMotion, small_motion
from physics.mechanisms.mechanism import Mechanism, check_mechanism
from swinglab_language import N_

ROUNDING = 1e-9  # an entry of a shape below this share of the largest is 0
TIED = 1e-6  # entries of a shape that differ by less are equally large

DRIVEN = N_(
    "the system is driven: its equations change with time, so it has no normal modes. Set the drive to 0"
)
NOT_FOUND = N_("no stable equilibrium was found, so there is nothing to swing about")


@dataclass(frozen=True, eq=False)
class Modes:
    """Mode k, started at q + a shapes[k] with the rates a rates[k], swings at omega[k] while a is small.

    A shape's largest entry is 1 or -1. `rates` are 0 unless there is a force like a magnetic one.
    """

    q: Array  # the equilibrium
    omega: Array  # rad/s, rising
    shapes: Array  # a row for each mode
    rates: Array
    notes: tuple[str, ...]  # what a reader must know, such as that friction was left out; marked for `tr`

    def as_dict(self) -> dict[str, Any]:
        """As lists and floats, ready for JSON."""
        arrays = {key: (getattr(self, key) + 0.0).tolist() for key in ("q", "omega", "shapes", "rates")}
        return arrays | {"notes": list(self.notes)}


def normal_modes(mechanism: Mechanism, q: ArrayLike | None = None, t: float = 0.0) -> Modes:
    """The normal modes about the stable equilibrium nearest to q, by default the hanging pose.

    Friction is left out. Raises NotApplicable if the system is driven, or has no stable equilibrium.
    """
    check_mechanism(mechanism)
    near = mechanism.hanging if q is None else real_numbers("q", q, [(mechanism.size,)])
    warn_of_degrees_in_pose("q", near, mechanism)
    return modes_near(mechanism, near, float(real_numbers("t", t, [()])))


def modes_near(mechanism: Mechanism, near: Array, t: float) -> Modes:
    """The reach only frames a picture. Where it is far off, a well looks flat or sharp, or is not found."""
    by_reach = Imbalance(mechanism, t, mechanism.scales)
    scales = scales_of_forces(by_reach, near)
    imbalances = [by_reach] if scales is None else [by_reach, Imbalance(mechanism, t, scales)]
    imbalances.sort(key=lambda each: bool(np.abs(near / each.scales).max() > FAR))
    if any(imbalance.changes_with_time(near) for imbalance in imbalances):
        raise NotApplicable(DRIVEN)
    results = []
    refusals = []
    for imbalance in imbalances:
        try:
            results.append(_modes(imbalance, near))
        except NotApplicable as refusal:
            refusals.append(refusal)
        if results and results[-1].omega.all():
            break
    if not results:
        raise refusals[0]
    return max(results, key=lambda each: np.count_nonzero(each.omega))


def _modes(imbalance: Imbalance, near: Array) -> Modes:
    mechanism = imbalance.mechanism
    q, motion, found = _nearest_stable(imbalance, near)
    shapes = np.zeros((len(found.omega), mechanism.size), complex)
    shapes[:, motion.free] = found.shapes
    shapes *= imbalance.scales / mechanism.scales
    shapes = np.array([_normalised(shape, mechanism.scales) for shape in shapes])
    notes = [*_start_notes(imbalance, near, q), *_notes(mechanism, motion, found)]
    return Modes(q, found.omega, shapes.real + 0.0, 0.0 - found.omega[:, None] * shapes.imag, tuple(notes))


def leading_coordinate(mechanism: Mechanism, shape: Array) -> int:
    """The one whose entry is 1 or -1, and whose unit an amplitude therefore has."""
    return _first_largest(np.abs(shape) / mechanism.scales)


def _first_largest(sizes: Array) -> int:
    return int(np.argmax(sizes >= (1 - TIED) * sizes.max()))


def _normalised(scaled: Shapes, scales: Array) -> Shapes:
    """In SI units, with the first coordinate that is displaced at all displaced forwards."""
    leading = _first_largest(np.abs(scaled))
    scaled = scaled / scaled[leading]
    scaled[leading] = 1  # a complex division can round
    real, imaginary = (np.where(np.abs(each) > ROUNDING, each, 0.0) for each in (scaled.real, scaled.imag))
    sign = np.sign(real[np.flatnonzero(real)[0]])
    return np.asarray(sign * (real + 1j * imaginary) * (scales / scales[leading]))


def _nearest_stable(imbalance: Imbalance, near: Array) -> tuple[Array, SmallMotion, Eigenmodes]:
    """A bottom, or else any balance that gyroscopic forces hold, as they hold a charge in a Penning trap."""
    candidates: Iterable[tuple[Array, bool]] = ((q, True) for q in equilibria(imbalance, near))
    if _has_gyroscopic_forces(imbalance, near):
        candidates = [*candidates, *((q, False) for q in equilibria(imbalance, near, lowest=False))]
        candidates.sort(key=lambda each: round(np.linalg.norm((each[0] - near) / imbalance.scales) / SAME))
    for q, is_bottom in candidates:
        try:
            motion = small_motion(imbalance, q)
        except NotApplicable:
            if is_bottom:
                raise
            continue
        found = eigenmodes(motion)
        if found and (is_bottom or _is_saddle_or_top(motion)):
            return q, motion, found
    raise NotApplicable(NOT_FOUND)


def _has_gyroscopic_forces(imbalance: Imbalance, near: Array) -> bool:
    poses = near / imbalance.scales + np.random.default_rng(0).uniform(-0.5, 0.5, (4, len(near)))
    with np.errstate(all="ignore"):
        slopes = imbalance.rate_slopes(poses)
        return bool(
            (np.abs(slopes - slopes.mT) > 1e-6 * np.abs(slopes).max(axis=(1, 2), keepdims=True)).any()
        )


def _is_saddle_or_top(motion: SmallMotion) -> bool:
    return bool(np.linalg.eigvalsh(motion.stiffness + motion.stiffness.T)[0] < -2 * motion.least_stiffness)


def _start_notes(imbalance: Imbalance, near: Array, q: Array) -> Iterator[str]:
    start = (near / imbalance.scales)[None]
    with np.errstate(all="ignore"):
        usual = imbalance.usual_stiffness(start, imbalance.stiffness(start))[0]
        balances = np.abs(imbalance(start)).max() < FLAT * usual
    if balances and np.abs(start - q / imbalance.scales).max() > 0.01:
        yield N_(
            "The start is an equilibrium, but not a stable one. These modes are about the nearest stable one."
        )


def _notes(mechanism: Mechanism, motion: SmallMotion, found: Eigenmodes) -> Iterator[str]:
    omega = found.omega
    for k, coordinate in enumerate(mechanism.coordinates):
        if k not in motion.free:
            yield N_(
                "{name} rests against a stop, so it is held there and has no mode.", name=coordinate.name
            )
    if not omega.all():
        which = _numbered(np.flatnonzero(omega == 0))
        yield N_("Nothing pulls a small move back in {modes}, so the frequency is 0.", modes=which)
    for span in equal_frequencies(omega):
        if omega[span.start]:
            which = _numbered(np.r_[span])
            yield N_("The frequency is the same in {modes}, so any mix of them is a mode too.", modes=which)
    if motion.gyroscopic.any():
        yield N_("A force acts across the motion, as a magnetic one does, so a mode needs its rates as well.")
    if _is_saddle_or_top(motion):
        yield N_(
            "Only that force keeps this equilibrium stable. Even a little friction may make it unstable."
        )
    if motion.damping.any():
        yield from _friction_notes(motion, found)
    if any(isinstance(each, DryFriction) for each in mechanism.own_forces):
        yield N_("Dry friction is left out. It can hold a joint still, so very small swings do not happen.")


def _friction_notes(motion: SmallMotion, found: Eigenmodes) -> Iterator[str]:
    def in_each_mode(matrix: Array) -> Array:
        return np.asarray(np.einsum("ki,ij,kj->k", found.shapes.conj(), matrix, found.shapes).real)

    decay = in_each_mode(motion.damping) / in_each_mode(motion.mass) / 2
    yield N_("Friction is left out of the frequencies and the shapes.")
    if (heavy := (decay >= found.omega) & (found.omega > 0)).any():
        which = _numbered(np.flatnonzero(heavy))
        yield N_("It is so strong in {modes} that there may be no swing at all.", modes=which)
    if (growing := decay < -FLAT * np.abs(decay).max()).any():
        which = _numbered(np.flatnonzero(growing))
        yield N_("It is negative in {modes}, so the real swing grows.", modes=which)


def _numbered(indices: np.ndarray) -> str:
    *others, last = (str(k + 1) for k in indices)
    if others:
        return N_("modes {others} and {last}", others=", ".join(others), last=last)
    return N_("mode {number}", number=last)
