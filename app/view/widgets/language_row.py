"""The buttons that switch the window's language."""

from app.view import fonts
from app.view.widgets.button import choices
from app.view.widgets.form import Form
from app.world.intents import ChooseLanguage
from swinglab_language import current_language, tr
from swinglab_language.catalogues import languages
from swinglab_language.names import language_name


def language_row(form: Form) -> None:
    labels = {code: _label(code) for code in languages()}
    tip = tr("The translations were made by a language model, and corrections are welcome")
    choices(
        form.ui, "language", form.labelled(tr("Language")), labels, [current_language()], ChooseLanguage, tip
    )


def _label(code: str) -> str:
    name = language_name(code)
    return name.own if fonts.has_font_for(name.own) else name.english
