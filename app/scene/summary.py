"""A description that is made from a scene's settings, for when a preset's own is no longer true."""

from math import degrees, isclose, tau

from app.scene.ensemble import varied_units
from app.scene.mode_start import ModeStart, home_modes
from app.scene.readers import common_unit
from app.scene.scene import Scene
from app.scene.text.writing import short
from physics.integrate.methods import METHODS
from swinglab_language import N_, current_language, in_english, listed, sentences, tr, tr_in
from swinglab_language.catalogues import ENGLISH

MOST_LISTED = 3  # angles or parameters in a summary

LAW_NAMES = {
    "torque": N_("a constant torque"),
    "gravity": N_("gravity compensation"),
    "pd": N_("PD control"),
    "pid": N_("PID control"),
    "pd-gravity": N_("PD control with gravity compensation"),
    "computed-torque": N_("computed torque"),
    "impedance": N_("impedance control"),
    "lqr": N_("LQR"),
    "swing-up": N_("a planned swing-up"),
}


def summary(scene: Scene, changed: list[str]) -> str:
    """`changed` holds the dotted keys that differ from the preset's."""
    start = _ensemble_text(scene) if scene.ensemble.count > 1 else _release_text(scene)
    return sentences(
        start, _motors_text(scene), _parameters_text(scene, changed), _solver_text(scene, changed)
    )


def saved_summary(scene: Scene) -> str | None:
    """The translation of its description, if that is a summary which was saved in English."""
    description = scene.description
    if not description or current_language() == ENGLISH:
        return None
    changed = [f"parameters.{name}" for name in scene.mechanism.given if f" {name} = " in description]
    if description.endswith(METHODS[scene.solver.method].title):
        changed.append("solver.method")
    with in_english():
        if summary(scene, changed) != description:
            return None
    return summary(scene, changed)


def _ensemble_text(scene: Scene) -> str:
    ensemble = scene.ensemble
    if scene.varied_parameters:
        members = tr(
            "{count:,} values of {names}", count=ensemble.count, names=listed(scene.varied_parameters)
        )
    else:
        members = tr("{count:,} starts", count=ensemble.count)
    if ensemble.offsets or ensemble.shape != "line":
        return members
    units = varied_units(scene.mechanism)
    varied = ensemble.vary or list(units)[: scene.mechanism.size]
    unit = common_unit(units[name] for name in varied)
    return tr("{members}, {gap} apart", members=members, gap=_quantity(abs(ensemble.gap), unit, digits=2))


def _mode_text(scene: Scene, mode: ModeStart) -> str:
    omega = [home_modes(scene.mechanism, scene.t).omega[number - 1] for number in mode.numbers]
    if len(omega) == 1:
        release = tr("Released in mode {number}", number=mode.numbers[0])
        if not omega[0]:
            return release
        return sentences(release, tr("A small swing takes {period}", period=_period(omega[0])))
    release = tr("Released in modes {numbers}", numbers=listed(map(str, mode.numbers)))
    if len(omega) > 2 or isclose(*omega, rel_tol=1e-6):
        return release
    return sentences(release, tr("Small swings beat every {period}", period=_period(omega[1] - omega[0])))


def _release_text(scene: Scene) -> str:
    if scene.mode:
        return _mode_text(scene, scene.mode)
    only_angles = all(each.is_angle for each in scene.mechanism.coordinates)
    if any(scene.v) or not only_angles or len(scene.q) > MOST_LISTED:
        return ""
    angles = [_quantity(degrees(each)) for each in scene.q]
    if len(set(angles)) == 1:
        angles = angles[:1]
    return tr("Released from rest at {angles} degrees", angles=listed(angles))


def _motors_text(scene: Scene) -> str:
    control = scene.control
    if not scene.has_motors:
        return ""
    law = scene.controller.name if scene.controller else tr(LAW_NAMES[control.law])
    if control.delay > scene.t:
        return tr("Driven by {law} from {time}", law=law, time=_quantity(control.delay, "s"))
    return tr("Driven by {law}", law=law)


def _parameters_text(scene: Scene, changed: list[str]) -> str:
    """Those that were changed, without the defaults that only followed them."""
    mechanism = scene.mechanism
    stated = mechanism.given.keys() - scene.varied_parameters
    settings = [
        f"{each.name} = {_quantity(mechanism.given[each.name], each.unit)}"
        for each in mechanism.parameters
        if each.name in stated and f"parameters.{each.name}" in changed
    ]
    if len(settings) > MOST_LISTED:
        first = tr_in("between items", ", ").join(settings[:MOST_LISTED])
        return tr("With {settings} and more", settings=first)
    return tr("With {settings}", settings=listed(settings)) if settings else ""


def _solver_text(scene: Scene, changed: list[str]) -> str:
    if "solver.method" not in changed:
        return ""
    return tr("Method: {method}", method=tr(METHODS[scene.solver.method].title))


def _period(omega: float) -> str:
    return _quantity(tau / abs(omega), "s", 3)


def _quantity(value: float, unit: str = "", digits: int = 4) -> str:
    return f"{short(value, digits)} {unit}".rstrip()
