"""A typed field."""

from collections.abc import Callable
from dataclasses import dataclass

from app.view.rect import Rect
from app.view.theme import BODY, mix
from app.view.ui_state import Editor, UiState
from app.view.widgets.ui import Ui, Widget
from app.world.intents import Intent

SIZE = BODY - 1


@dataclass
class Field(Widget):
    text: str
    submit: Callable[[str], Intent]  # given what was typed; it or its command may refuse that
    is_default: bool = False

    def draw(self, ui: Ui) -> None:
        editor = ui.state.editor
        if editor and editor.field == self.id:
            self._draw_editor(ui, editor)
            return
        theme = ui.theme
        inner = self.rect.inset(5, 0)
        ui.canvas.box(self.rect, mix(theme.raised, theme.text, 0.1 if ui.hovering(self) else 0), 5)
        colour = theme.muted if self.is_default else theme.text
        ui.canvas.text(self.text, inner.right, inner.centre[1], colour, SIZE, "right", fit=inner.width + 3)

    def press(self, state: UiState, x: float, y: float) -> Intent:
        return self.activate(state)

    def activate(self, state: UiState) -> Intent:
        state.editor = Editor(self.id, self.text, len(self.text))
        return None

    def _draw_editor(self, ui: Ui, editor: Editor) -> None:
        canvas = ui.canvas
        theme = ui.theme
        canvas.box(self.rect, theme.background, 5)
        canvas.box(self.rect, theme.warning if editor.refusal else theme.accent, 5, stroke=1.5)
        inner = self.rect.inset(5, 0)
        before, after = editor.text[: editor.cursor], editor.text[editor.cursor :]
        if editor.composing and editor.all_selected:  # it is about to be replaced
            before = after = ""
        caret = canvas.text_width(before + editor.composing, SIZE)
        x = inner.x - max(0.0, caret - inner.width)
        y = inner.centre[1]
        with canvas.clipped(inner.inset(-2, 0)):
            if editor.composing:
                start = canvas.text_width(before, SIZE)
                canvas.box(Rect(x + start, y + 7, caret - start, 1), theme.text)
            elif editor.all_selected:
                canvas.box(Rect(x, y - 8, caret, 16), theme.accent, 2, 0.35)
            canvas.text(before + editor.composing + after, x, y, theme.text, SIZE)
            canvas.box(Rect(x + caret, y - 7, 1, 14), theme.accent)
