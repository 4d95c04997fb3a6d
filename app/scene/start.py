"""The [start] table: the lead's coordinates and rates."""

from collections.abc import Sequence

from app.scene.errors import SceneError, Warn
from app.scene.readers import Reader, bounded
from app.scene.table import Table, numbered
from app.scene.text.quantities import looks_like_degrees, radians_advice, rate_of
from physics.arrays import ensemble_of
from physics.custom.system import Custom
from physics.errors import InvalidValue
from physics.mechanisms.mechanism import Mechanism

Values = tuple[float, ...]


def variables(mechanism: Mechanism) -> dict[str, str]:
    """The unit of each of q1 .. qn, v1 .. vn, in the order of an ensemble's rows."""
    names = numbered("q", mechanism.size) + numbered("v", mechanism.size)
    units = [each.unit for each in mechanism.coordinates]
    return dict(zip(names, [*units, *map(rate_of, units)], strict=True))


def start_keys(size: int, names: Sequence[object]) -> dict[str, str]:
    """Each key, and the key it stands for. A custom coordinate x is also set as x, and its rate as x'."""
    keys = {key: key for key in ("q", "v", *numbered("q", size), *numbered("v", size))}
    for k, name in enumerate(names, 1):
        keys.setdefault(str(name), f"q{k}")
        keys.setdefault(f"{name}'", f"v{k}")
    return keys


def start_table(given: object, size: int, names: Sequence[object]) -> Table:
    keys = start_keys(size, names)
    table = Table("start", given, keys)
    for alias in [each for each in table.given if keys[each] != each]:
        key = keys[alias]
        if key in table.given:
            raise table.refusal(alias, f"is also given as {key}; remove one")
        table.given[key] = table.given.pop(alias)
        table.aliases[key] = alias
    return table


def read_start(given: object, mechanism: Mechanism, warn: Warn) -> tuple[Values, Values]:
    size = mechanism.size
    units = variables(mechanism)
    custom_names = mechanism.definition.coordinates if isinstance(mechanism, Custom) else ()
    table = start_table(given, size, custom_names)

    def reader(name: str) -> Reader[float]:
        def read(entry: object) -> float:
            number = bounded(units[name])(entry)
            if units[name] == "rad" and looks_like_degrees(entry):
                warn(SceneError(table.path(name), radians_advice(number), entry))
            return number

        return read

    readers = [reader(name) for name in units]
    q = table.vector("q", readers[:size], mechanism.hanging.tolist())
    try:
        mechanism.check_poses(ensemble_of(q))
    except InvalidValue as error:
        raise SceneError("start.q", error.reason, list(q)) from None
    return q, table.vector("v", readers[size:], [0.0] * size)
