"""Editing the text of a field."""

# not translated: these are the names of keys

import pygame

from app.scene.errors import SceneError
from app.scene.limits import LONGEST_QUANTITY
from app.scene.text.writing import capitalised
from app.view.ui_state import Editor
from app.view.widgets.field import Field
from app.view.widgets.ui import Ui
from app.window.intent_queue import REFUSALS
from app.window.session import Session
from physics.errors import InvalidValue


class TextInput:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._state = session.ui_state
        self._listening_to: Editor | None = None

    def listen(self, ui: Ui) -> None:
        """The system's text input is on only while a field is open."""
        state = self._state
        field = ui.find(state.editor.field) if state.editor else None
        if not field:
            state.editor = None
        if self._listening_to is state.editor:
            return
        pygame.key.stop_text_input()
        if field:
            # An input method shows its candidates beside this.
            pygame.key.set_text_input_rect(field.rect.scaled(ui.canvas.unit / self._session.display.density))
            pygame.key.start_text_input()
        self._listening_to = state.editor

    def compose(self, text: str) -> None:
        if editor := self._state.editor:
            editor.composing = text

    def insert(self, text: str) -> None:
        if editor := self._state.editor:
            editor.composing = ""
            _replace(editor, editor.cursor, editor.cursor, text)

    def take_key(self, name: str, ui: Ui) -> bool:
        """False if the key closed the field, and is also meant for whatever comes next."""
        editor = self._state.editor
        assert editor
        if editor.composing:  # the key is the input method's, as when Enter confirms a word
            return True
        if name in ("Esc", "PageUp", "PageDown"):  # a clicker always works
            self._state.editor = None
            return name == "Esc"
        if name in ("Tab", "Shift+Tab"):
            self._state.focus = editor.field
            return not self.submit(editor, ui)
        if name == "Enter":
            self.submit(editor, ui)
        elif name == "Ctrl+V" and pygame.scrap.has_text():
            self.insert(pygame.scrap.get_text().strip())
        else:
            _edit(editor, name)
        return True

    def submit(self, editor: Editor, ui: Ui) -> bool:
        """True if the text was taken. Otherwise the field stays open with the reason, and nothing changes."""
        field = ui.find(editor.field)
        try:
            # An untouched field shows a rounded value, which must not replace the true one.
            if isinstance(field, Field) and editor.touched:
                self._session.queue.submit(field.submit(editor.text))
        except REFUSALS as refusal:
            reason = refusal.reason if isinstance(refusal, SceneError | InvalidValue) else str(refusal)
            editor.refusal = capitalised(reason)
            return False
        self._state.editor = None
        return True


def _edit(editor: Editor, key: str) -> None:
    moves = {"Left": editor.cursor - 1, "Right": editor.cursor + 1, "Home": 0, "End": len(editor.text)}
    if key in moves:
        editor.cursor = min(max(moves[key], 0), len(editor.text))
        editor.all_selected = False
    elif key == "Backspace":
        _replace(editor, max(0, editor.cursor - 1), editor.cursor, "")
    elif key == "Delete":
        _replace(editor, editor.cursor, editor.cursor + 1, "")
    elif key == "Ctrl+A":
        editor.cursor = len(editor.text)
        editor.all_selected = True


def _replace(editor: Editor, start: int, stop: int, text: str) -> None:
    if editor.all_selected:
        start, stop = 0, len(editor.text)
    editor.text = (editor.text[:start] + text + editor.text[stop:])[: LONGEST_QUANTITY + 1]
    editor.cursor = min(start + len(text), len(editor.text))
    editor.all_selected = False
    editor.touched = True
    editor.refusal = None
