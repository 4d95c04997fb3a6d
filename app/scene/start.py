"""The [start] table: the lead's coordinates and rates."""

from collections.abc import Callable

from app.scene.errors import SceneError
from app.scene.quantities import looks_like_degrees, rate_of
from app.scene.readers import Reader, bounded
from app.scene.table import Table, numbered
from physics.arrays import ensemble_of
from physics.errors import InvalidValue
from physics.mechanisms.mechanism import Mechanism

Values = tuple[float, ...]


def variables(mechanism: Mechanism) -> dict[str, str]:
    """The unit of each of q1 .. qn, v1 .. vn, in the order of an ensemble's rows."""
    names = numbered("q", mechanism.size) + numbered("v", mechanism.size)
    units = [each.unit for each in mechanism.coordinates]
    return dict(zip(names, [*units, *map(rate_of, units)], strict=True))


def read_start(
    given: object, mechanism: Mechanism, doubt: Callable[[SceneError], None]
) -> tuple[Values, Values]:
    size, units = mechanism.size, variables(mechanism)
    table = Table("start", given, ["q", "v", *units])

    def reader(name: str) -> Reader[float]:
        def read(entry: object) -> float:
            number = bounded(units[name])(entry)
            if units[name] == "rad" and looks_like_degrees(entry):
                doubt(
                    SceneError(
                        table.path(name), f'is read as radians; for degrees write "{number:g}deg"', entry
                    )
                )
            return number

        return read

    readers = [reader(name) for name in units]
    q = table.vector("q", readers[:size], mechanism.hanging.tolist())
    try:
        mechanism.check_poses(ensemble_of(q))
    except InvalidValue as error:
        raise SceneError("start.q", error.reason, list(q)) from None
    return q, table.vector("v", readers[size:], [0.0] * size)
