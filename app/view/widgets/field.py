"""A typed field."""

from collections.abc import Callable
from dataclasses import dataclass

from app.view.overlay import Editor, Overlay
from app.view.rect import Rect
from app.view.theme import BODY, mix
from app.view.widgets.ui import Ui, Widget
from app.world.bindings import Intent

SIZE = BODY - 1


@dataclass
class Field(Widget):
    text: str
    submit: Callable[[str], Intent]  # given what was typed; it or its command may refuse that
    following: bool = False  # whether the value is a default
    angle: bool = False

    def draw(self, ui: Ui) -> None:
        canvas, theme, editor, inner = ui.canvas, ui.theme, ui.overlay.editor, self.rect.inset(5, 0)
        y = inner.centre[1]
        if not editor or editor.field != self.id:
            canvas.box(self.rect, mix(theme.raised, theme.text, 0.1 * ui.hovering(self)), 5)
            colour = theme.muted if self.following else theme.text
            canvas.text(self.text, inner.right, y, colour, SIZE, "right", fit=inner.width + 3)
            return
        canvas.box(self.rect, theme.background, 5)
        canvas.box(self.rect, theme.warning if editor.complaint else theme.accent, 5, stroke=1.5)
        caret = canvas.text_width(editor.text[: editor.cursor], SIZE)
        x = inner.x - max(0.0, caret - inner.width)
        with canvas.clipped(inner.inset(-2, 0)):
            if editor.all_selected:
                canvas.box(Rect(x, y - 8, caret, 16), theme.accent, 2, 0.35)
            canvas.text(editor.text, x, y, theme.text, SIZE)
            canvas.box(Rect(x + caret, y - 7, 1, 14), theme.accent)

    def press(self, overlay: Overlay, x: float, y: float) -> Intent:
        return self.activate(overlay)

    def activate(self, overlay: Overlay) -> Intent:
        overlay.editor = Editor(self.id, self.text, len(self.text))
        return None
