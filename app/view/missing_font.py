"""The warning that Japanese text has no font. It is in English, which can always be drawn."""

from collections.abc import Callable

from app.view import fonts
from swinglab_language import tr
from swinglab_language.japanese import has_japanese

NO_JAPANESE_FONT = (  # not translated
    "no Japanese font is installed, so Japanese text is drawn as boxes. Install one, such as Noto Sans CJK JP"
)


def own_words() -> str:
    """A sample of the program's words, whose letters a font must have."""
    return tr("Energy")


def font_warning(text: str, can_draw: Callable[[str], bool] = fonts.has_font_for) -> str:
    """Empty, unless the text holds Japanese and there is no font for it."""
    return NO_JAPANESE_FONT if has_japanese(text) and not can_draw("あ") else ""
