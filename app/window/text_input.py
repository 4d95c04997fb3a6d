"""Editing the text of a field."""

import pygame

from app.scene.errors import SceneError
from app.scene.limits import LONGEST_QUANTITY
from app.scene.text.quantities import looks_like_degrees
from app.view.widgets.field import Field
from app.view.widgets.ui import Ui
from app.window.session import REFUSALS, Session
from physics.errors import InvalidValue


class TextInput:
    def __init__(self, session: Session) -> None:
        self._session, self._overlay = session, session.overlay
        self._listening = False

    def listen(self, ui: Ui) -> None:
        """Text input is on only while a field is open."""
        if self._overlay.editor and not ui.find(self._overlay.editor.field):
            self._overlay.editor = None
        if self._listening != bool(self._overlay.editor):
            self._listening = not self._listening
            (pygame.key.start_text_input if self._listening else pygame.key.stop_text_input)()

    def insert(self, text: str) -> None:
        if editor := self._overlay.editor:
            self._splice(editor.cursor, editor.cursor, text)

    def press(self, name: str, ui: Ui) -> bool:
        """True if the field is done with, and the key is also meant for whatever comes next."""
        editor = self._overlay.editor
        assert editor
        moves = {"Left": editor.cursor - 1, "Right": editor.cursor + 1, "Home": 0, "End": len(editor.text)}
        if name in moves:
            editor.cursor, editor.all_selected = min(max(moves[name], 0), len(editor.text)), False
        elif name == "Backspace":
            self._splice(max(0, editor.cursor - 1), editor.cursor, "")
        elif name == "Delete":
            self._splice(editor.cursor, editor.cursor + 1, "")
        elif name == "Ctrl+A":
            editor.cursor, editor.all_selected = len(editor.text), True
        elif name == "Ctrl+V" and pygame.scrap.has_text():
            self.insert(pygame.scrap.get_text().strip())
        elif name in ("Esc", "PageUp", "PageDown"):  # a clicker always works
            self._overlay.editor = None
            return name != "Esc"
        elif name in ("Enter", "Tab", "Shift+Tab"):
            if name != "Enter":
                self._overlay.focus = editor.field
            return self.submit(ui) and name != "Enter"
        return False

    def submit(self, ui: Ui) -> bool:
        """True if the text was taken. Otherwise the field stays open with the reason, and nothing changes."""
        editor = self._overlay.editor
        field = ui.find(editor.field if editor else None)
        try:
            # An untouched field shows a rounded value, which must not replace the true one.
            if editor and isinstance(field, Field) and editor.touched:
                if field.angle and editor.text.strip() and looks_like_degrees(editor.text):
                    raise SceneError("", f"that would be radians; type {editor.text}deg or {editor.text}rad")
                self._session.attempt(field.submit(editor.text))
        except REFUSALS as refusal:
            assert editor
            reason = refusal.reason if isinstance(refusal, SceneError | InvalidValue) else str(refusal)
            editor.complaint = reason[:1].upper() + reason[1:]
            return False
        self._overlay.editor = None
        return True

    def _splice(self, start: int, stop: int, text: str) -> None:
        editor = self._overlay.editor
        assert editor
        if editor.all_selected:
            start, stop = 0, len(editor.text)
        editor.text = (editor.text[:start] + text + editor.text[stop:])[: LONGEST_QUANTITY + 1]
        editor.cursor = min(start + len(text), len(editor.text))
        editor.all_selected, editor.touched, editor.complaint = False, True, None
