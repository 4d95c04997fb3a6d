"""The scene of each compared run, which is the scene's own with the run's keys set."""

import json
from dataclasses import replace
from functools import lru_cache

import numpy as np

from app.scene.compare import Comparison, in_run
from app.scene.edits import edit
from app.scene.errors import SceneError, Warn, ignore
from app.scene.keys import reading
from app.scene.limits import MOST_COMPARED
from app.scene.scene import Scene
from app.scene.start import TimedState
from app.scene.system import SYSTEM_KEYS, read_mechanism
from app.scene.table import Document, Table
from app.scene.text.names import matching
from physics.custom.axes import PathAxes
from physics.custom.system import Custom
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import tr

REMEMBERED = 4 * MOST_COMPARED


@lru_cache(maxsize=REMEMBERED)
def compared_scene(scene: Scene, comparison: Comparison) -> Scene:
    """Of one of `scene.compare`. It has a single member, and only what decides the motion."""
    return _read(scene, comparison, ignore)


def check_compared(scene: Scene, warn: Warn = ignore) -> None:
    """Raises SceneError for a compared run that cannot be made."""
    for comparison in scene.compare:
        compared_scene(scene, comparison)
        if warn is not ignore:
            _read(scene, comparison, warn)


def pinned(scene: Scene) -> Comparison:
    """A run that keeps these settings, whatever becomes of the scene's."""
    return Comparison.pinning(scene.write_motion())


def beside(lead: TimedState, own: Scene, compared: Scene) -> TimedState:
    """The compared run's state, as far from the lead's as its start is from the scene's own."""

    def moved(
        state: tuple[float, ...], start: tuple[float, ...], other: tuple[float, ...]
    ) -> tuple[float, ...]:
        return other if state == start else tuple(np.add(state, np.subtract(other, start)).tolist())

    if own.mode and own.mode == compared.mode and (lead.q, lead.v) != (own.q, own.v):
        return lead  # the starts differ only because the mode's shape does
    return TimedState(lead.t, moved(lead.q, own.q, compared.q), moved(lead.v, own.v, compared.v))


def starting_from(scene: Scene, lead: TimedState) -> Scene:
    """With that start, and each compared run beside it."""
    motion = scene.write_motion()
    comparisons = []
    for each in scene.compare:
        settings = {
            key: value for key, value in each.changes_to(motion).items() if not _is_under(key, "start")
        }
        _, q, v = beside(lead, scene, compared_scene(scene, each))
        if q != lead.q:
            settings["start.q"] = list(q)
        if v != lead.v:
            settings["start.v"] = list(v)
        comparisons.append(Comparison(each.label, settings))
    return replace(scene, t=lead.t, q=lead.q, v=lead.v, mode=None, compare=tuple(comparisons))


def _read(scene: Scene, comparison: Comparison, warn: Warn) -> Scene:
    number = scene.compare.index(comparison) + 1
    document = scene.write_motion()
    changes = comparison.changes_to(document)

    def warn_of_changes(warning: SceneError) -> None:
        if matching(warning.key, changes):  # any other has been given for the scene's own run
            warn(in_run(warning, number, comparison.label))

    try:
        for key, value in (_units_kept(scene.mechanism, changes) | changes).items():
            document = edit(document, key, value)
        with reading(document) as top:
            mechanism = scene.mechanism
            if any(_is_under(key, *SYSTEM_KEYS) for key in changes):
                mechanism = _mechanism(top) if warn is ignore else read_mechanism(top, warn_of_changes)
                _check_coordinates(mechanism, scene.mechanism)
            compared = Scene(mechanism, recorded=scene.recorded).read(
                top, ("start", "solver", "control"), warn_of_changes
            )
        if compared.t != scene.t:
            raise SceneError("start.t", tr("all the runs share one clock; set it under [start]"), compared.t)
    except SceneError as error:
        raise in_run(error, number, comparison.label) from None
    return replace(compared, plans=scene.plans[number : number + 1]) if scene.plans else compared


def _units_kept(mechanism: Mechanism, changes: Document) -> Document:
    """For a run with other formulas. With no sine left in them, an angle would be taken for a length."""
    has_other_formulas = any(_is_under(key, "custom") for key in changes)
    if not (isinstance(mechanism, Custom) and has_other_formulas) or matching("custom.coordinates", changes):
        return {}
    return {f"custom.units.{each.name}": each.unit for each in mechanism.coordinates}


def _mechanism(top: Table) -> Mechanism:
    """An unchanged one keeps what it has worked out about itself, which saves time while a slider moves."""
    tables = {key: value for key, value in top.given.items() if key in (*SYSTEM_KEYS, "start")}
    return _mechanism_in(json.dumps(tables, default=str))


@lru_cache(maxsize=REMEMBERED)
def _mechanism_in(text: str) -> Mechanism:
    document: Document = json.loads(text)
    with reading(document) as top:
        return read_mechanism(top, ignore)


def _check_coordinates(mechanism: Mechanism, own: Mechanism) -> None:
    theirs, ours = (", ".join(each.unit for each in one.coordinates) for one in (mechanism, own))
    if theirs != ours:
        reason = tr(
            "gives coordinates in {theirs}, and they must be like the scene's own, in {ours}",
            theirs=theirs,
            ours=ours,
        )
        raise SceneError("set", reason)
    if _path_axes(mechanism) != _path_axes(own):
        raise SceneError(
            "set", tr("changes the axes that a system with no bodies is shown on; all runs share them")
        )


def _path_axes(mechanism: Mechanism) -> PathAxes:
    return mechanism.path_axes if isinstance(mechanism, Custom) else ()


def _is_under(key: str, *tables: str) -> bool:
    return matching(key.partition(".")[0].strip(), tables) is not None
