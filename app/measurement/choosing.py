"""Choosing how a file's angles were measured, where its headings and the scene do not say."""

from itertools import product

import numpy as np

from app.measurement.conventions import RADIANS, TURN, Convention, liveliest_part, misfit
from app.measurement.remarks import Remarks
from app.scene.data import ZEROS
from app.scene.errors import SceneError
from app.scene.scene import Scene
from physics.arrays import Array
from swinglab_language import N_, tr

GOOD_MISFIT = 0.15
CLEARLY_WORSE = 2.5  # times another's misfit
FAR_WORSE = 4.0  # which rules out even a good misfit, unless the swing is small
SMALLEST_MISFIT = 0.004  # below it, differences come from the smoothing and not from the convention
SMALL_SWING = 0.2  # standard deviation in radians. Linear motion suits absolute and relative angles alike.

UNSETTLED = {
    False: N_(
        "The motion does not settle how the later angles were measured, so they are taken as absolute. "
        "If each is measured from the link before, add --set data.relative=true. "
        "If not, add --set data.relative=false."
    ),
    True: N_(
        "The motion does not settle how the later angles were measured, so they are taken as relative. "
        "If all are measured from one fixed direction, add --set data.relative=false. "
        "If not, add --set data.relative=true."
    ),
}


def chosen_convention(
    t: Array,
    values: Array,
    unit: str | None,
    scene: Scene,
    is_free: bool,
    has_own_names: bool,
    remarks: Remarks,
) -> Convention:
    """The mechanism's own, as far as the keys, the stated `unit` and a free swing allow."""
    data = scene.data
    own = Convention.of(scene.mechanism)
    likely_unit = unit or _likely_unit(values)
    relative = own.relative if data.relative is None else data.relative
    usual = Convention(likely_unit or "rad", data.zero or own.zero, relative)
    units = [unit] if unit else list(RADIANS)
    zeros = [data.zero] if data.zero else list(ZEROS)
    relatives = [False, True] if data.relative is None and values.shape[1] > 1 else [relative]
    candidates = [Convention(*each) for each in product(units, zeros, relatives)]

    can_judge = is_free and len(candidates) > 1
    part = liveliest_part(t, values)
    suited = _suited(*part, candidates) if can_judge else {}
    if not likely_unit and len({each.unit for each in suited}) != 1:
        _ask_for_unit(values, has_own_names, remarks)
    if not suited:
        if can_judge and len(zeros) * len(relatives) > 1:
            remarks.warnings.append(
                tr(
                    "The motion does not show how the angles were measured, so the scene's way is assumed. "
                    "If that is wrong, set data.zero and data.relative. "
                    "The angles must be in degrees or radians, and not in an encoder's counts."
                )
            )
        return usual

    chosen = min(suited, key=lambda each: [a != b for a, b in zip(each, usual, strict=True)])
    if chosen[1:] != usual[1:]:
        remarks.notes.append(tr("The motion itself shows how the angles were measured."))
    is_small = is_small_swing(part[1], chosen)
    _warn_of_rivals(chosen, suited, is_small and len(relatives) > 1, remarks)
    return chosen


def _suited(t: Array, values: Array, candidates: list[Convention]) -> dict[Convention, float]:
    """The misfits of those that a free swing could have. Empty, if it is too noisy or is no free swing."""
    misfits = {each: max(misfit(t, values, each), SMALLEST_MISFIT) for each in candidates}
    best = min(misfits, key=lambda each: misfits[each])
    if misfits[best] > GOOD_MISFIT:
        return {}
    most = max(CLEARLY_WORSE * misfits[best], GOOD_MISFIT)
    if not is_small_swing(values, best):
        most = min(most, FAR_WORSE * misfits[best])
    return {each: value for each, value in misfits.items() if value <= most}


def is_small_swing(values: Array, convention: Convention) -> bool:
    directions = np.exp(1j * values * RADIANS[convention.unit])
    return bool(directions.std(axis=0).max() < SMALL_SWING)


def _warn_of_rivals(
    chosen: Convention, suited: dict[Convention, float], is_small: bool, remarks: Remarks
) -> None:
    better = [each for each, value in suited.items() if CLEARLY_WORSE * value < suited[chosen]]
    alike = [each for each, value in suited.items() if value < CLEARLY_WORSE * suited[chosen]]
    if is_small or any(each.relative != chosen.relative for each in alike):
        remarks.warnings.append(tr(UNSETTLED[chosen.relative]))
    if better and all(each.unit != chosen.unit for each in better):
        remarks.warnings.append(
            tr(
                "The motion suits another unit better. If that is right, add --set data.unit={unit}.",
                unit=better[0].unit,
            )
        )


def _ask_for_unit(values: Array, has_own_names: bool, remarks: Remarks) -> None:
    """Under the mechanism's own names, as Swinglab saves them, radians are likely enough for a warning."""
    largest = np.nanmax(np.abs(values))
    if not has_own_names:
        reason = tr(
            "The angles reach {largest:.4g}, which may be degrees or radians. "
            "Add --set data.unit=deg or --set data.unit=rad.",
            largest=largest,
        )
        raise SceneError("", reason)
    remarks.warnings.append(
        tr(
            "The angles reach {largest:.4g} and have no unit, so they are taken as radians. "
            "If they are degrees, add --set data.unit=deg.",
            largest=largest,
        )
    )


def _likely_unit(values: Array) -> str | None:
    """Nobody measures a swing of a few degrees in all, or one that turns over a radian between samples."""
    if np.nanmax(np.abs(values)) <= 1.01 * TURN:
        return "rad"
    steps = np.abs(np.diff(values, axis=0))
    steps = steps[np.isfinite(steps)]
    if len(steps) and np.quantile(steps, 0.75) > 1:
        return "deg"
    # Radians that are far from 0 got there by turning, so they span about as much as they reach.
    spans = np.nanmax(values, axis=0) - np.nanmin(values, axis=0)
    middles = np.abs(np.nanmean(values, axis=0))
    is_about_quarter = (middles > 45) & (np.abs((middles + 45) % 90 - 45) < 5) & (spans < middles)
    return "deg" if is_about_quarter.any() else None
