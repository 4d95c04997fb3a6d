"""The [start] table: the time, and the lead's coordinates and rates."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from app.scene.errors import SceneError, Warn
from app.scene.joint_limits import admitted_start
from app.scene.limits import LONGEST_DURATION
from app.scene.mode_start import MODE_KEYS, ModeStart, read_mode_start
from app.scene.readers import position, quantity
from app.scene.table import Document, Table, numbered
from app.scene.text.names import matching
from app.scene.text.quantities import rate_of
from physics.arrays import Array, coordinates, ensemble_of, rates
from physics.custom.system import Custom
from physics.errors import InvalidValue
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import tr


class TimedState(NamedTuple):
    t: float
    q: tuple[float, ...]
    v: tuple[float, ...]

    @classmethod
    def of(cls, rows: Array, t: float) -> Self:
        """The lead's."""
        return cls(t, tuple(coordinates(rows)[:, 0].tolist()), tuple(rates(rows)[:, 0].tolist()))


class Start(NamedTuple):
    state: TimedState
    mode: ModeStart | None  # if that alone gives the state


def variables(mechanism: Mechanism) -> dict[str, str]:
    """The unit of each of q1 .. qn, v1 .. vn, in the order of an ensemble's rows."""
    names = numbered("q", mechanism.size) + numbered("v", mechanism.size)
    units = [each.unit for each in mechanism.coordinates]
    return dict(zip(names, [*units, *map(rate_of, units)], strict=True))


def time_key(names: Sequence[object]) -> str:
    """Keys ignore case, so t may mean a custom coordinate such as T. No coordinate can be called `t (s)`."""
    return "t (s)" if matching("t", list(map(str, names))) else "t"


def start_keys(size: int, names: Sequence[object]) -> dict[str, str]:
    """Each key, and the key it stands for. A custom coordinate x is also set as x, and its rate as x'."""
    keys = {key: key for key in ("q", "v", *numbered("q", size), *numbered("v", size), time_key(names))}
    for k, name in enumerate(names, 1):
        keys.setdefault(str(name), f"q{k}")
        keys.setdefault(f"{name}'", f"v{k}")
    return keys | {key: key for key in MODE_KEYS if not matching(key, keys)}


def start_table(given: object, size: int, names: Sequence[object]) -> Table:
    keys = start_keys(size, names)
    table = Table("start", given, keys)
    for alias in [each for each in table.given if keys[each] != each]:
        key = keys[alias]
        if key in table.given:
            raise table.refusal(alias, tr("is also given as {key}; remove one", key=key))
        table.given[key] = table.given.pop(alias)
        table.aliases[key] = alias
    return table


def read_start(given: object, mechanism: Mechanism, warn: Warn) -> Start:
    size = mechanism.size
    units = variables(mechanism)
    names = _custom_names(mechanism)
    table = start_table(given, size, names)
    t = table.read(time_key(names), quantity("s", 0, LONGEST_DURATION), 0.0) + 0.0  # which turns -0 into 0
    if isinstance(given, Mapping) and "t" in given and (name := matching("t", names)):
        reason = tr(
            'sets the coordinate {name}; in this system the time is "{key}"', name=name, key=time_key(names)
        )
        warn(SceneError("start.t", reason, given["t"]))

    readers = [position(unit, table.path(name), warn) for name, unit in units.items()]
    mode = read_mode_start(table, mechanism, t, warn)
    usual_q, usual_v = mode.state(mechanism, t) if mode else (mechanism.hanging, np.zeros(size))
    q = table.vector("q", readers[:size], usual_q.tolist())
    q = admitted_start(mechanism, q, warn)
    try:
        mechanism.check_poses(ensemble_of(q), t)
    except InvalidValue as error:
        raise SceneError("start.q", error.reason, list(q)) from None
    state = TimedState(t, q, table.vector("v", readers[size:], usual_v.tolist()))
    return Start(state, None if any(key in table for key in ("v", *units)) else mode)


def write_start(start: TimedState, mechanism: Mechanism, mode: ModeStart | None = None) -> Document:
    names = _custom_names(mechanism)
    time = {time_key(names): start.t} if start.t else {}
    if mode and not any(matching(key, names) for key in MODE_KEYS):
        return time | mode.written
    return {**time, "q": list(start.q), "v": list(start.v)}


def _custom_names(mechanism: Mechanism) -> Sequence[str]:
    return mechanism.definition.coordinates if isinstance(mechanism, Custom) else ()
