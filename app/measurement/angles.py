"""Columns of coordinates, in any unit and from any zero, as a mechanism's own."""

from math import degrees, pi

import numpy as np

from app.measurement.choosing import chosen_convention
from app.measurement.conventions import RADIANS, TURN, Convention
from app.measurement.headings import ColumnHeading
from app.measurement.remarks import Remarks
from app.measurement.roles import has_points
from app.scene.errors import SceneError
from app.scene.scene import Scene
from physics.arrays import Array
from physics.fitting.unwrapping import unwrapped
from physics.mechanisms.linkage import Linkage
from swinglab_language import N_, tr

UNIT_NOTES = {"deg": N_("The angles are in degrees."), "rad": N_("The angles are in radians.")}
ZERO_NOTES = {
    "down": N_("An angle of 0 is straight down."),
    "right": N_("An angle of 0 is horizontal."),
    "up": N_("An angle of 0 is straight up."),
}
RELATIVE_NOTES = {
    True: N_("Each later angle is measured from the link before."),
    False: N_("All the angles are measured from that direction."),
}


def own_coordinates(
    t: Array, values: Array, headings: list[ColumnHeading], scene: Scene, is_free: bool, remarks: Remarks
) -> tuple[Array, Convention]:
    """Also gives the file's convention. `is_free` says that only gravity and friction act."""
    mechanism = scene.mechanism
    angles = [k for k, each in enumerate(mechanism.coordinates) if each.is_angle]
    own = Convention.of(mechanism)
    q = values.copy()
    for k, heading in enumerate(headings):
        if k not in angles:
            q[:, k] *= heading.size_in("m") or _plain_size(heading, "m")
    if not isinstance(mechanism, Linkage) and (scene.data.zero or scene.data.relative):
        key = "data.zero" if scene.data.zero else "data.relative"
        raise SceneError(
            key, tr("This key does not apply to a custom system, whose coordinates are read as they are.")
        )
    if not angles:
        return q, own

    headings = [headings[k] for k in angles]
    sizes, unit = _stated_unit(headings, scene.data.unit, remarks)
    given = values[:, angles] * sizes
    is_free = is_free and has_points(mechanism) and mechanism.g > 0
    has_own_names = all(
        each.name == mechanism.coordinates[k].name for k, each in zip(angles, headings, strict=True)
    )
    convention = chosen_convention(t, given, unit, scene, is_free, has_own_names, remarks)
    remarks.notes.append(tr(UNIT_NOTES[convention.unit]))
    radians = given * RADIANS[convention.unit]
    converted = unwrapped(t, radians)
    was_wrapped = bool((np.abs(converted - radians) > pi).any())
    if was_wrapped:
        remarks.notes.append(tr("Their jumps of a whole turn are taken out."))
    if isinstance(mechanism, Linkage):
        remarks.notes.append(tr(ZERO_NOTES[convention.zero]))
        if len(angles) > 1:
            remarks.notes.append(tr(RELATIVE_NOTES[convention.relative]))
        if is_free and not scene.data.offsets:
            _warn_unless_hanging(convention.from_down(converted)[:, 0], remarks)
    is_own = (convention.zero, convention.relative) == (own.zero, own.relative)
    if not is_own:
        converted = own.to_angles(convention.from_down(converted))
    q[:, angles] = converted if is_own and not was_wrapped else within_first_turn(converted)
    return q, convention


def within_first_turn(angles: Array) -> Array:
    """Moved by whole turns, so that each starts within half a turn of 0."""
    first = angles[np.isfinite(angles).argmax(axis=0), np.arange(angles.shape[1])]
    return np.asarray(angles - TURN * np.round(np.nan_to_num(first) / TURN))


def unit_error(heading: ColumnHeading, wanted: str) -> SceneError:
    reason = tr(
        'The unit of "{heading}" cannot be converted to {unit}. '
        "Convert the column, or skip it with data.columns.",
        heading=heading.text,
        unit=wanted,
    )
    return SceneError("", reason)


def _plain_size(heading: ColumnHeading, wanted: str) -> float:
    if heading.unit:
        raise unit_error(heading, wanted)
    return 1.0


def _stated_unit(
    headings: list[ColumnHeading], key: str | None, remarks: Remarks
) -> tuple[Array, str | None]:
    """The factors that bring the columns to one unit, and that unit if it is known."""
    stated = [each.size_in("rad") for each in headings]
    known = [size for size in stated if size]
    if key:
        if any(abs(size / RADIANS[key] - 1) > 1e-9 for size in known):
            remarks.warnings.append(
                tr(
                    "The angles are read in {unit}, as data.unit says, but a heading has another unit.",
                    unit=key,
                )
            )
        return np.ones(len(headings)), key
    if not known:
        return np.array([_plain_size(each, "rad") for each in headings]), None
    unit = "deg" if known[0] == RADIANS["deg"] else "rad"
    sizes = [size or known[0] * _plain_size(each, "rad") for size, each in zip(stated, headings, strict=True)]
    return np.array(sizes) / RADIANS[unit], unit


def _warn_unless_hanging(first: Array, remarks: Remarks) -> None:
    """A link that swings to and fro does so about straight down."""
    first = first[np.isfinite(first)]
    if len(first) == 0 or np.ptp(first) > TURN:
        return
    middle = float(np.mean(first))
    crossings = np.count_nonzero(np.diff(first > middle))
    offset = abs(degrees((middle + pi) % TURN - pi))
    if crossings >= 8 and offset > 15:
        remarks.warnings.append(
            tr(
                "As it is read, link 1 swings about a direction {offset:.0f}° from straight down. "
                "Check data.unit and data.zero, "
                "and whether the sensor was set to 0 with the pendulum at rest.",
                offset=offset,
            )
        )
