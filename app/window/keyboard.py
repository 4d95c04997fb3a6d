"""Keys: to the field being typed in, then to the widget in focus, then to the bindings."""

import pygame

from app.view.overlay import FIRST
from app.view.widgets.ui import Ui
from app.window.session import Session
from app.window.text_input import TextInput
from app.world.bindings import BY_KEY, Intent

NAMED = {
    pygame.K_SPACE: "Space", pygame.K_TAB: "Tab", pygame.K_ESCAPE: "Esc", pygame.K_RETURN: "Enter",
    pygame.K_KP_ENTER: "Enter", pygame.K_LEFT: "Left", pygame.K_RIGHT: "Right", pygame.K_UP: "Up",
    pygame.K_DOWN: "Down", pygame.K_PAGEUP: "PageUp", pygame.K_PAGEDOWN: "PageDown", pygame.K_HOME: "Home",
    pygame.K_END: "End", pygame.K_BACKSPACE: "Backspace", pygame.K_DELETE: "Delete",
    **{getattr(pygame, f"K_F{k}"): f"F{k}" for k in range(1, 13)},
}  # fmt: skip

FOCUS_MOVES = {"Tab": 1, "Down": 1, "Shift+Tab": -1, "Up": -1}
NUDGES = {"Left": -1, "Right": 1, "Shift+Left": -10, "Shift+Right": 10}


def key_name(event: pygame.Event) -> str:
    """As the bindings spell it. Digits, and letters on a non-Latin layout, go by where the key is."""
    if event.key in NAMED:
        name = NAMED[event.key]
    elif pygame.K_a <= event.key <= pygame.K_z:
        name = chr(event.key).upper()
    elif pygame.KSCAN_1 <= event.scancode <= pygame.KSCAN_0:
        name = "1234567890"[event.scancode - pygame.KSCAN_1]
    elif event.key > 127 and pygame.KSCAN_A <= event.scancode <= pygame.KSCAN_Z:
        name = chr(ord("A") + event.scancode - pygame.KSCAN_A)
    else:
        return ""
    control = event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI)
    held = {"Ctrl+": control, "Alt+": event.mod & pygame.KMOD_ALT, "Shift+": event.mod & pygame.KMOD_SHIFT}
    return "".join(prefix for prefix, down in held.items() if down) + name


class Keyboard:
    def __init__(self, session: Session, text_input: TextInput) -> None:
        self._session, self._text_input, self._overlay = session, text_input, session.overlay
        self._down: dict[int, Intent] = {}  # what each key that is down will do when it comes up

    def release(self, event: pygame.Event | None = None) -> None:
        """One key, or all of them."""
        for key in [event.key] if event else list(self._down):
            self._session.perform(self._down.pop(key, None))

    def press(self, event: pygame.Event, ui: Ui) -> None:
        name, repeated, overlay = key_name(event), event.key in self._down, self._overlay
        self._down.setdefault(event.key, None)
        if overlay.editor and not self._text_input.press(name, ui):
            return
        if name == "Esc":
            overlay.dialog = overlay.focus = overlay.tooltip = None
        elif (overlay.focus or overlay.dialog) and self._steer(name, ui, repeated):
            return
        # A letter still works with Shift held, unless that is a binding of its own.
        binding = BY_KEY.get(name) or BY_KEY.get(name.removeprefix("Shift+"))
        if binding and (binding.repeats or not repeated):
            self._down[event.key] = binding.on_release
            self._session.perform(binding.intent(self._session.world))

    def settle_focus(self, ui: Ui) -> None:
        """After a frame, when it is known which widgets there are."""
        if self._overlay.focus == FIRST:
            self._move_focus(ui, 1)
        elif not ui.find(self._overlay.focus):
            self._overlay.focus = None

    def _steer(self, name: str, ui: Ui, repeated: bool) -> bool:
        """True if the key was for the widgets."""
        widget = ui.find(self._overlay.focus)
        if widget and widget.steer(self._overlay, name):
            self._overlay.tooltip = None
        elif name in FOCUS_MOVES:
            self._move_focus(ui, FOCUS_MOVES[name])
        elif name in NUDGES and widget and widget.slides:
            self._session.perform(widget.nudge(self._overlay, NUDGES[name]))
        elif name in ("Left", "Right"):
            self._move_focus(ui, NUDGES[name])
        elif name == "Enter" and widget:
            self._session.perform(None if repeated else widget.activate(self._overlay))
        else:
            return False
        return True

    def _move_focus(self, ui: Ui, way: int) -> None:
        ids, overlay = [widget.id for widget in ui.widgets if widget.focusable], self._overlay
        place = ids.index(overlay.focus) if overlay.focus in ids else min(0, -way)
        overlay.focus = overlay.tooltip = ids[(place + way) % len(ids)] if ids else None
