"""A custom system's [custom] table and its [parameters], whose names are the user's own, case and all."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from app.scene.errors import SceneError, Warn, ignore
from app.scene.readers import Reader, bounded, entries, quantity, several
from app.scene.start import start_table
from app.scene.table import Document, Table
from app.scene.text.names import matching
from app.scene.text.numerals import in_plain_signs
from app.scene.text.quantities import looks_like_degrees, radians_advice, read_quantity
from app.scene.text.units import ANY_UNIT, is_si
from physics.custom import gravity
from physics.custom.definition import BODY_KEYS, MOST_BODIES, MOST_COORDINATES, MOST_PARAMETERS, TIES
from physics.custom.system import Custom
from physics.errors import InvalidValue
from physics.mechanisms.description import Parameter
from physics.mechanisms.links import GRAVITY
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import N_, tr

KEYS = (
    "coordinates", "bodies", "potential", "dissipation", "lagrangian", "forces",
    "anchors", *TIES, "units", "ranges", "home", "reach",
)  # fmt: skip

# Units that could mean two things, where nothing says what a parameter measures.
AMBIGUOUS_UNITS = {"hz": N_("cycles or radians a second"), "g": N_("grams or gravities")}
TESLA = N_("T would be read as tonnes; write a magnetic field as a plain number of teslas")


def read_custom(top: Table, warn: Warn) -> Custom:
    table = Table("custom", top.given.get("custom"), KEYS)
    if "coordinates" not in table:
        reason = tr('is missing; a custom system needs [custom], with coordinates = ["a"]')
        raise SceneError(table.path("coordinates"), reason)
    if "bodies" not in table and "lagrangian" not in table:
        reason = tr(
            "is missing; a custom system needs [custom], "
            "with a [[custom.bodies]] for each body, or with a lagrangian"
        )
        raise SceneError(table.path("bodies"), reason)
    parameters = _named_values("parameters", top.given.get("parameters"))
    given_units = _named_values("custom.units", table.given.get("units")).given
    units = {name: _checked_unit(name, unit) for name, unit in given_units.items()}
    declared = units | {GRAVITY.name: GRAVITY.unit}
    ranges = _named_values("custom.ranges", table.given.get("ranges"))
    coordinates = table.read("coordinates", entries, [])
    start = _start(top.given.get("start"), coordinates, "qv" if "lagrangian" in table else "q")
    arguments: dict[str, Any] = table.given | {
        "coordinates": coordinates,
        "bodies": table.read("bodies", _bodies, None),
        "parameters": {key: parameters.read(key, _in(declared.get(key)), None) for key in parameters.given},
        "forces": _named_values("custom.forces", table.given.get("forces")).given,
        "units": units,
        "ranges": {key: ranges.read(key, several(_in(declared.get(key)), 2), None) for key in ranges.given},
        "home": table.read("home", _home, None) or start,
        "reach": table.read("reach", quantity("m"), None),
    }
    try:
        system = Custom(**arguments, quiet=True)  # the warnings below say where in the scene
    except InvalidValue as error:
        raise _refusal(error, table, parameters, arguments["parameters"]) from None
    for each in system.parameters:
        if each.name not in declared:
            if "lagrangian" in table and re.search(r"[\d\s]T\b", str(parameters.given[each.name])):
                raise parameters.refusal(each.name, tr(TESLA))
            parameters.read(each.name, _as_inferred(each), None)
            ranges.read(each.name, several(_as_inferred(each), 2), None)
        if each.unit == "rad" and looks_like_degrees(parameters.given[each.name]):
            warn(parameters.refusal(each.name, radians_advice(system.values[each.name])))
    for key, formula, angle in system.parsed.bare_angles():
        if looks_like_degrees(angle):
            warn(SceneError(table.path(key), f"{angle:g} {radians_advice(angle)}", formula))
    if warn is not ignore and system.repeats_gravity:  # which takes time to find out
        warn(table.refusal("potential", tr(gravity.ADVICE)))
    if warn is not ignore and (jump := system.force_jump):
        warn(SceneError(table.path(jump.key), jump.reason, jump.formula))
    for name in system.parsed.unused:
        warn(parameters.refusal(name, tr("no formula uses it; names are case-sensitive here")))
    return system


def warn_of_members_jumps(mechanism: Mechanism, warn: Warn) -> None:
    """A parameter can be 0 for the lead, so that only the others have a force that jumps."""
    if isinstance(mechanism, Custom) and mechanism.variation and not mechanism.force_jump:
        jumps = (mechanism.variant(number).force_jump for number in mechanism.variation.extremes)
        if jump := next(filter(None, jumps), None):
            warn(SceneError(f"custom.{jump.key}", jump.reason, jump.formula))


def write_custom(system: Custom) -> Document:
    """With its home and ranges spelt out, so that neither follows a later change of the start or a value."""
    return {"parameters": dict(system.given), "custom": system.arguments}


def _refusal(error: InvalidValue, table: Table, parameters: Table, values: Document) -> SceneError:
    """The fault, under the key where the user wrote it."""
    if error.key == "home" and "home" not in table:
        return SceneError("start.q", error.reason, error.value)
    if error.key in values and error.value == values[error.key]:
        if error.value is None:
            return SceneError(parameters.path(error.key), tr("needs a value, as it has no default"))
        return parameters.refusal(error.key, error.reason)
    key = error.key if error.key == "parameters" else table.path(error.key)
    return SceneError(key, error.reason, error.value)


def _named_values(key: str, given: object) -> Table:
    """A table whose keys are the user's own."""
    if not isinstance(given, Mapping | None):
        raise SceneError(key, tr("must be a table of names and values"), given)
    if len(given or ()) > MOST_PARAMETERS + MOST_COORDINATES:
        raise SceneError(key, tr("a custom system has at most {most} parameters", most=MOST_PARAMETERS))
    return Table(key, given, given or ())


def _checked_unit(name: str, given: object) -> object:
    """Values are kept in SI units and radians, so no other can label them."""
    try:
        if isinstance(given, str) and len(given) <= 20 and not is_si(given):
            raise SceneError("", tr('must be an SI unit or "rad"; a value may still be written in any unit'))
    except SceneError as error:
        raise SceneError(f"custom.units.{name}", error.reason, given) from None
    return given


def _in(unit: object) -> Reader[float]:
    """A quantity in this unit. With none declared, it may be written in any, and is converted to SI."""
    return bounded(unit) if isinstance(unit, str) else _in_any_unit


def _as_inferred(parameter: Parameter) -> Reader[None]:
    """Checks a value against the unit that the formulas have turned out to give it, if any."""
    key = f"custom.units.{parameter.name}"

    def check(given: object) -> None:
        if parameter.unit:
            try:
                bounded(parameter.unit)(given)
            except SceneError as error:
                reason = tr(
                    "{reason}, by its formulas; correct it, or declare its unit as {key}",
                    reason=error.reason,
                    key=key,
                )
                raise SceneError("", reason, given) from None
        elif isinstance(given, str):
            for word in re.findall(r"[^\W\d_]+", in_plain_signs(given)):
                if meanings := AMBIGUOUS_UNITS.get(word.lower()):
                    reason = tr(
                        "{word} could be {meanings} here; use another unit, or declare its unit as {key}",
                        word=word,
                        meanings=tr(meanings),
                        key=key,
                    )
                    raise SceneError("", reason, given)

    return check


def _in_any_unit(given: object) -> float:
    return read_quantity(given, ANY_UNIT)


def _bodies(given: object) -> object:
    if not isinstance(given, list) or len(given) > MOST_BODIES:
        return given  # for Custom to refuse
    for k, body in enumerate(given, start=1):
        if not isinstance(body, Mapping):
            continue
        for key in body:
            if matching(str(key), KEYS):
                reason = tr("belongs under [custom], above the first [[custom.bodies]]")
                raise SceneError(f"custom.bodies.{k}.{key}", reason)
    return [Table(f"custom.bodies.{k}", body, BODY_KEYS).given for k, body in enumerate(given, start=1)]


def _home(given: object) -> object:
    """Either q alone, or the two lists q and v."""
    listed = entries(given)
    read = several(_in_any_unit)
    return [read(each) for each in listed] if all(isinstance(each, list) for each in listed) else read(listed)


def _start(given: object, coordinates: list[object], deciding: str) -> object:
    """The start's q and v, if it gives one of the `deciding` letters. `read_start` reports any fault.

    They are read before the coordinates' units are known.
    """
    size = min(len(coordinates), MOST_COORDINATES)
    with suppress(SceneError):
        table = start_table(given, size, coordinates[:size])
        if any(key[0] in deciding and key in table for key in table.given):
            return [table.vector(key, [_in_any_unit] * size, [0.0] * size) for key in "qv"]
    return None
