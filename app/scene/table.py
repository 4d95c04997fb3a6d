"""One table of a scene document, and dataclasses whose fields are a table's keys."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import field, fields
from math import inf
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from app.scene.errors import SceneError
from app.scene.readers import Reader, entries
from app.scene.text.names import matching, suggestion
from swinglab_language import tr

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Settings = TypeVar("Settings", bound="DataclassInstance")  # not translated
T = TypeVar("T")
D = TypeVar("D")
Document: TypeAlias = dict[str, Any]


class UnknownKey(SceneError):
    """Told apart so that the document's reader can look for the key in the other tables."""


class Table:
    """What was given under `name`, with each key in its proper spelling. None stands for the default."""

    def __init__(self, name: str, given: object, keys: Collection[str]) -> None:
        self.name = name
        self.given: dict[str, object] = {}
        self.aliases: dict[str, str] = {}  # the other names that keys were given under
        if not isinstance(given, Mapping | None):
            raise SceneError(
                name, tr("must be a table, with keys out of {keys}", keys=", ".join(keys)), given
            )
        for spelling, value in (given or {}).items():
            key = matching(str(spelling), keys)
            if key is None:
                raise UnknownKey(
                    self.path(spelling), tr("unknown key; {advice}", advice=suggestion(str(spelling), keys))
                )
            if key in self.given:
                raise SceneError(self.path(spelling), tr("{key} is given twice; remove one", key=key), value)
            self.given[key] = value

    def __contains__(self, key: str) -> bool:
        return self.given.get(key) is not None

    def path(self, key: str) -> str:
        key = self.aliases.get(key, key)
        return f"{self.name}.{key}" if self.name else key

    def read(self, key: str, reader: Reader[T], default: D) -> T | D:
        try:
            return reader(self.given[key]) if key in self else default
        except SceneError as error:
            raise error.under(self.path(key)) from None

    def vector(
        self, key: str, readers: Sequence[Reader[float]], default: Sequence[float]
    ) -> tuple[float, ...]:
        """A list under `key`, whose entries key1, key2 ... may also be given singly."""

        def read_all(given: object) -> list[float]:
            return [read(each) for read, each in zip(readers, entries(given, len(readers)), strict=True)]

        values = self.read(key, read_all, list(default))
        for k, name in enumerate(numbered(key, len(readers))):
            if name in self.given:
                values[k] = self.read(name, readers[k], default[k])
        return tuple(map(float, values))

    def refusal(self, key: str, reason: str) -> SceneError:
        return SceneError(self.path(key), reason, self.given[key])


def numbered(stem: str, count: int) -> list[str]:
    return [f"{stem}{k + 1}" for k in range(count)]


def setting(default: T, reader: Reader[T]) -> T:
    """A dataclass field that `read_settings` can fill."""
    return field(default=default, metadata={"reader": reader})


def read_settings(kind: type[Settings], name: str, given: object) -> Settings:
    known = {each.name: each for each in fields(kind)}
    table = Table(name, given, known)
    values = {key: table.read(key, known[key].metadata["reader"], known[key].default) for key in table.given}
    return kind(**values)


def changed_settings(settings: "DataclassInstance") -> Document:
    """A dataclass's fields that differ from their defaults, as a table."""
    table: Document = {}
    for each in fields(settings):
        value = getattr(settings, each.name)
        if value == inf != each.default:
            table[each.name] = "inf"  # JSON has no such number
        elif value != each.default and value is not None:
            table[each.name] = list(value) if isinstance(value, tuple) else value
    return table
