"""What a user writes down, checked for its shape and made hashable. Formulas are still text here."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields
from numbers import Integral, Real
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from physics.errors import InvalidValue
from physics.formulas.tokens import LONGEST_NAME, is_name
from physics.mechanisms.description import LARGEST
from swinglab_language import N_, tr

MOST_COORDINATES = 12
MOST_BODIES = 24
MOST_PARAMETERS = 64
MOST_ANCHORS = 32
MOST_TIES = 64

TIES = ("rods", "springs", "strings", "rails")

Formula: TypeAlias = Any  # text, a number or a SymPy expression; once checked, one of the first two
Path: TypeAlias = tuple[str | int, ...]  # of points: by name, or a body by its number


@dataclass(frozen=True)
class Body:
    """A mass with its centre at (x, y). With an `angle` it also turns, and has `inertia` about that centre.

    `force` (x, y) and `torque` act on it, and so does a drag of `friction` times its velocity.
    Beside a Lagrangian a body is only drawn, and needs only x and y.
    """

    mass: Formula = None
    x: Formula = None
    y: Formula = None
    _: KW_ONLY
    inertia: Formula = None
    angle: Formula = None
    friction: Formula = None
    force: Sequence[Formula] | None = None
    torque: Formula = None
    name: str | None = None

    @property
    def given(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if value is not None}

    def __repr__(self) -> str:
        arguments = ", ".join(f"{key}={value!r}" for key, value in self.given.items())
        return f"Body({arguments})"


BODY_KEYS = tuple(each.name for each in fields(Body))


class Definition(NamedTuple):
    """All that decides the equations and the points. The parameters' values are no part of it."""

    coordinates: tuple[str, ...]
    parameters: tuple[str, ...]
    bodies: tuple[Body, ...]
    potential: Formula
    dissipation: Formula
    lagrangian: Formula
    forces: tuple[tuple[str, Formula], ...]  # generalised, by the coordinate's name
    anchors: tuple[tuple[str, tuple[Formula, Formula]], ...]
    ties: tuple[tuple[str, tuple[Path, ...]], ...]  # for each of TIES that was given


def define(
    coordinates: object, parameters: Collection[str], bodies: object,
    potential: Formula, dissipation: Formula, lagrangian: Formula, forces: object,
    anchors: object, ties: Mapping[str, object],
) -> Definition:  # fmt: skip
    listed = _list("coordinates", coordinates, MOST_COORDINATES)
    names = tuple(_name("coordinates", each) for each in listed)
    _check_distinct(names, parameters)
    anchor_table = name_table("anchors", anchors, MOST_ANCHORS)
    only_drawn = lagrangian is not None
    if bodies is None and not only_drawn:
        raise InvalidValue("bodies", None, tr("a custom system needs bodies or a lagrangian"))
    body_list = _list("bodies", () if bodies is None else bodies, MOST_BODIES, 0 if only_drawn else 1)
    definition = Definition(
        names,
        tuple(parameters),
        tuple(_body(f"bodies.{k}", body, only_drawn) for k, body in enumerate(body_list, 1)),
        None if potential is None else _formula("potential", potential),
        None if dissipation is None else _formula("dissipation", dissipation),
        None if lagrangian is None else _formula("lagrangian", lagrangian),
        _forces(forces, names),
        tuple((name, _pair(f"anchors.{name}", position)) for name, position in anchor_table.items()),
        tuple((kind, _paths(kind, given)) for kind, given in ties.items() if given is not None),
    )
    if only_drawn:
        _check_beside_lagrangian(definition)
    return definition


def name_table(key: str, given: object, most: int, also: Collection[str] = ()) -> dict[str, Any]:
    """A table whose keys are names or SymPy symbols, or are among those that it `also` takes."""
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        raise InvalidValue(key, given, tr("must be a table of names and values"))
    if len(given) > most:
        amount = tr("{count} names", count=len(given))
        raise InvalidValue(key, amount, tr("there may be at most {most}", most=most))
    return {_name(key, name, also): value for name, value in given.items()}


def _forces(given: object, coordinates: Sequence[str]) -> tuple[tuple[str, Formula], ...]:
    listed = name_table("forces", given, MOST_COORDINATES)
    table = {name: force for name, force in listed.items() if force is not None}
    for name, force in table.items():
        if name not in coordinates:
            reason = tr(
                "{name} is not a coordinate; there are {names}", name=name, names=", ".join(coordinates)
            )
            raise InvalidValue(f"forces.{name}", force, reason)
    return tuple((name, _formula(f"forces.{name}", force)) for name, force in table.items())


def _check_beside_lagrangian(definition: Definition) -> None:
    if definition.potential is not None:
        reason = tr("cannot be used with a lagrangian, which holds all the energies; subtract it there")
        raise InvalidValue("potential", definition.potential, reason)
    if not definition.bodies:
        for key, given in (("anchors", definition.anchors), *definition.ties):
            if given:
                raise InvalidValue(key, "...", tr("are drawn only with bodies; add one, with its x and y"))


def _check_distinct(coordinates: Sequence[str], parameters: Collection[str]) -> None:
    is_time = tr("t is the time; choose another name")
    for name in coordinates:
        if name == "t":
            raise InvalidValue("coordinates", name, is_time)
        if name == "g":
            raise InvalidValue("coordinates", name, tr("g is already the name of gravity"))
        if name in parameters:
            raise InvalidValue(
                "coordinates", name, tr("{name} is already the name of a parameter", name=name)
            )
        if coordinates.count(name) > 1:
            raise InvalidValue(
                "coordinates", name, tr("{name} is already the name of another coordinate", name=name)
            )
    if "t" in parameters:
        raise InvalidValue("parameters", "t", is_time)


def _name(key: str, given: object, also: Collection[str] = ()) -> str:
    text = _from_sympy(key, given)
    if not (isinstance(text, str) and (is_name(text) or text in also)):
        reason = tr(
            "is not a name; start with a letter, and go on with letters, "
            "digits or _, to at most {most} characters",
            most=LONGEST_NAME,
        )
        raise InvalidValue(key, text, reason)
    return text


def _from_sympy(key: str, given: object) -> object:
    if not hasattr(given, "free_symbols"):
        return given
    from physics.formulas.from_sympy import as_formula  # SymPy is slow to import, but this caller has it

    return as_formula(key, given)


def _formula(key: str, given: object) -> str | float:
    given = _from_sympy(key, given)
    if isinstance(given, str):
        return str(given)
    if isinstance(given, bool) or not isinstance(given, Real):
        raise InvalidValue(key, given, tr('must be a number or a formula, such as "l*sin(a)"'))
    if not abs(given) <= LARGEST:  # type: ignore[operator]
        raise InvalidValue(key, given, tr("must be finite, and at most {most:g}", most=LARGEST))
    return float(given)


def _list(key: str, given: object, most: int, least: int = 1) -> Sequence[Any]:
    if isinstance(given, str) or not isinstance(given, Sequence | np.ndarray):
        raise InvalidValue(key, given, tr("must be a list"))
    if not least <= len(given) <= most:
        if least == most:
            reason = tr("needs {most} entries, not {count}", most=most, count=len(given))
        else:
            reason = tr(
                "needs from {least} to {most} entries, not {count}", least=least, most=most, count=len(given)
            )
        raise InvalidValue(key, given if len(given) < 5 else "...", reason)
    return list(given)


def _pair(key: str, given: object) -> tuple[Formula, Formula]:
    x, y = (_formula(key, each) for each in _list(key, given, 2, 2))
    return x, y


def _body(key: str, given: object, only_drawn: bool) -> Body:
    if isinstance(given, Body):
        given = given.given
    if not isinstance(given, Mapping):
        raise InvalidValue(key, given, tr("must be a physics.Body or a dict, with a mass, x and y"))
    given = {field: value for field, value in given.items() if value is not None}
    for field, value in given.items():
        if field not in BODY_KEYS:
            raise InvalidValue(
                f"{key}.{field}", value, tr("a body has only {keys}", keys=", ".join(BODY_KEYS))
            )
    if only_drawn:
        needed, missing = ["x", "y"], N_("has no {key}; a body needs x and y")
    else:
        needed, missing = ["mass", "x", "y"], N_("has no {key}; a body needs a mass, x and y")
    for field in needed:
        if field not in given:
            raise InvalidValue(key, given, tr(missing, key=field))
    for field in ("force", "torque", "friction"):
        if only_drawn and field in given:
            reason = tr("with a lagrangian, a body is only drawn; give a generalised force under forces")
            raise InvalidValue(f"{key}.{field}", given[field], reason)
    if "angle" not in given and "torque" in given:
        raise InvalidValue(key, given, tr("has no angle; a torque needs an angle to turn"))
    if "angle" not in given and _formula(f"{key}.inertia", given.get("inertia", 0)) not in (0, "0"):
        raise InvalidValue(
            key, given, tr("has no angle; an inertia has an effect only on a body that an angle turns")
        )
    readers: dict[str, Callable[[str, object], Any]] = {"name": _name, "force": _pair}
    return Body(**{each: readers.get(each, _formula)(f"{key}.{each}", given[each]) for each in given})


def _paths(key: str, given: object) -> tuple[Path, ...]:
    paths = _list(key, given, MOST_TIES, 0)
    if paths and all(isinstance(each, str | Integral) for each in paths):
        paths = [paths]
    return tuple(tuple(_point(key, each) for each in _list(key, path, MOST_TIES, 2)) for path in paths)


def _point(key: str, given: object) -> str | int:
    if isinstance(given, Integral) and not isinstance(given, bool):
        return int(given)
    return _name(key, given)
