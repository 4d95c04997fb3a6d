"""Words in the user's language. Both `app` and `physics` use it, so it imports neither.

Each text is a whole phrase, with named places for its values: `tr("Saved {path}", path=path)`.
"""

from collections.abc import Iterable, Mapping
from typing import Any, Self

from swinglab_language.catalogues import current_catalogue, current_language, in_english

__all__ = [
    "N_",
    "alternatives",
    "current_language",
    "in_english",
    "listed",
    "paragraph",
    "sentences",
    "tr",
    "tr_count",
    "tr_in",
    "verbatim",
]


class _FilledText(str):
    """An English text with its places filled. It keeps its parts, so that `tr` can translate it later."""

    template: str
    values: Mapping[str, object]

    def __new__(cls, template: str, values: Mapping[str, object]) -> Self:
        with in_english():  # a value may be an error, which translates itself
            text = super().__new__(cls, template.format(**values))
        text.template = template
        text.values = values
        return text

    def __reduce__(self) -> tuple[Any, ...]:
        return _FilledText, (self.template, self.values)


def tr(text: str, /, **values: object) -> str:
    """Translate a text. Never give it one that a user wrote, unless it is `verbatim`."""
    if isinstance(text, _FilledText):
        return tr(text.template, **{name: _translated(each) for name, each in text.values.items()})
    found = current_catalogue().gettext(text) if text else text  # gettext keeps its header under ""
    return found.format(**values) if values else found


def tr_in(context: str, text: str, /, **values: object) -> str:
    """For a text whose translation depends on where it stands."""
    found = current_catalogue().pgettext(context, text)
    return found.format(**values) if values else found


def tr_count(one: str, many: str, count: int, /, **values: object) -> str:
    """The form that suits the number, which fills `{count}`."""
    return current_catalogue().ngettext(one, many, count).format(count=count, **values)


def N_(text: str, /, **values: object) -> str:
    """Mark a text for the catalogues, and keep it in English. Give it to `tr` when it is shown."""
    return _FilledText(text, values) if values else text


def verbatim(text: str) -> str:
    """A user's own text, for a field that otherwise holds marked ones. `tr` leaves it as it is."""
    return _FilledText("{text}", {"text": text})


def listed(items: Iterable[str]) -> str:
    """As in "a, b and c"."""
    *others, last = items
    if not others:
        return last
    return tr("{others} and {last}", others=tr_in("between items", ", ").join(others), last=last)


def alternatives(choices: Iterable[str]) -> str:
    """As in "a or b"."""
    return tr_in("between choices", " or ").join(choices)


def sentences(*texts: str) -> str:
    """Those that are not empty, joined. None has a full stop of its own."""
    return tr_in("between sentences", ". ").join(filter(None, texts))


def paragraph(*texts: str) -> str:
    """Of sentences that have their full stops. Japanese has no space after one."""
    return " ".join(texts).replace("。 ", "。")


def _translated(value: object) -> object:
    return tr(value) if isinstance(value, _FilledText) else value
