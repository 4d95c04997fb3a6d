"""The [[compare]] tables: further runs, each of which differs from the scene's own in some keys."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from app.scene.errors import SceneError
from app.scene.limits import LONGEST_LABEL, MOST_COMPARED
from app.scene.readers import line_of_text
from app.scene.system import SYSTEM_KEYS
from app.scene.table import Document, Table, UnknownKey
from app.scene.text.names import matching
from swinglab_language import tr

MOTION_KEYS = (*SYSTEM_KEYS, "start", "solver", "control")  # those under which runs can differ
# A pinned run still shares the clock, and the target that the mouse drags.
NEVER_PINNED = (
    "start.t",
    "start.t (s)",
    "control.target",
    "control.centre",
    "control.point",
    "control.points",
)
DEFAULT = "default"  # as for --set
DEEPEST_KEY = 4  # names
EXAMPLE = 'set = { "solver.method" = "euler" }'


@dataclass(frozen=True)
class Comparison:
    """Its `settings` are by dotted key, with None for a default. If it is `pinned`, they are all there is."""

    label: str = ""
    settings: Document = field(default_factory=dict, hash=False)
    pinned: bool = False

    @classmethod
    def pinning(cls, motion: Document) -> Self:
        """`motion` is what `Scene.write_motion` gives."""
        return cls(settings=_pinnable(motion), pinned=True)

    def changes_to(self, motion: Document) -> Document:
        """What to set in that document to get this run."""
        if not self.pinned:
            return self.settings
        present = _pinnable(motion)
        pinned = self.settings
        return {key: pinned.get(key) for key in pinned | present if pinned.get(key) != present.get(key)}


def read_compare(given: object) -> tuple[Comparison, ...]:
    """The values in each `set` are checked later, when they are applied to the scene."""
    if given is None:
        return ()
    if not isinstance(given, list) or not all(isinstance(each, Mapping) for each in given):
        raise SceneError(
            "compare",
            tr("write [[compare]], in double brackets, for each run, with {example}", example=EXAMPLE),
        )
    if len(given) > MOST_COMPARED:
        raise SceneError(
            "compare",
            tr("a scene has at most {most} compared runs, not {count}", most=MOST_COMPARED, count=len(given)),
        )
    return tuple(_read_comparison(number, each) for number, each in enumerate(given, 1))


def write_compare(comparisons: Sequence[Comparison], motion: Document) -> list[Document]:
    tables: list[Document] = []
    for each in comparisons:
        changes = {key: DEFAULT if value is None else value for key, value in each.changes_to(motion).items()}
        tables.append({"label": each.label, "set": changes} if each.label else {"set": changes})
    return tables


def in_run(error: SceneError, number: int, label: str) -> SceneError:
    """The same error, naming the compared run that it is about."""
    run = f"compare.{number} ({label})" if label else f"compare.{number}"
    return SceneError(f"{run}: {error.key}" if error.key else run, error.reason, error.value)


def _read_comparison(number: int, given: object) -> Comparison:
    label = ""
    try:
        table = Table("", given, ("label", "set"))
        label = table.read("label", _label, "")
        if "set" not in table:
            raise SceneError(
                "set", tr("is missing; say how this run differs, as in {example}", example=EXAMPLE)
            )
        return Comparison(label, table.read("set", _settings, Document()))
    except UnknownKey as error:
        reason = tr(
            "unknown key; a compared run has only a label and a set, as in {example}", example=EXAMPLE
        )
        raise in_run(SceneError(error.key, reason), number, label) from None
    except SceneError as error:
        raise in_run(error, number, label) from None


def _label(given: object) -> str:
    label = line_of_text(given)
    if len(label) > LONGEST_LABEL:
        raise SceneError("", tr("is longer than {most} characters", most=LONGEST_LABEL), given)
    return label


def _settings(given: object) -> Document:
    if not isinstance(given, Mapping):
        raise SceneError("", tr("must be a table, as in {example}", example=EXAMPLE), given)
    settings = _dotted(given)
    for key, value in settings.items():
        if not matching(key.partition(".")[0].strip(), MOTION_KEYS):
            tables = ", ".join(MOTION_KEYS)
            reason = tr(
                "runs can differ only under {tables}; write a whole key, such as parameters.m2", tables=tables
            )
            raise SceneError(key, reason, value)
    return {key: None if value == DEFAULT else value for key, value in settings.items()}


def _pinnable(motion: Document) -> Document:
    """The law and the path are always named, since a target or points would imply others."""
    settings = {"control.law": "none", "control.path": "step"} | _dotted(motion)
    return {key: value for key, value in settings.items() if key not in NEVER_PINNED}


def _dotted(table: Mapping[str, object], depth: int = 1) -> Document:
    """TOML makes tables of a dotted key that has no quotes. This joins their names again."""
    settings: Document = {}
    for key, value in table.items():
        if isinstance(value, Mapping) and depth < DEEPEST_KEY:
            settings |= {f"{key}.{name}": each for name, each in _dotted(value, depth + 1).items()}
        else:
            settings[key] = value
    return settings
