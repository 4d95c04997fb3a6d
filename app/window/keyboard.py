"""Keys: to the field being typed in, then to the widget in focus, then to the bindings."""

# not translated: these are the names of keys

import pygame

from app.view.ui_state import FIRST
from app.view.widgets.ui import Ui
from app.window.cycling import next_index
from app.window.session import Session
from app.window.text_input import TextInput
from app.world.bindings import BY_KEY
from app.world.intents import Intent

NAMED = {
    pygame.K_SPACE: "Space", pygame.K_TAB: "Tab", pygame.K_ESCAPE: "Esc", pygame.K_RETURN: "Enter",
    pygame.K_KP_ENTER: "Enter", pygame.K_LEFT: "Left", pygame.K_RIGHT: "Right", pygame.K_UP: "Up",
    pygame.K_DOWN: "Down", pygame.K_PAGEUP: "PageUp", pygame.K_PAGEDOWN: "PageDown", pygame.K_HOME: "Home",
    pygame.K_END: "End", pygame.K_BACKSPACE: "Backspace", pygame.K_DELETE: "Delete",
    **{getattr(pygame, f"K_F{k}"): f"F{k}" for k in range(1, 13)},
}  # fmt: skip

MODIFIERS = {
    "Ctrl+": pygame.KMOD_CTRL | pygame.KMOD_GUI,
    "Alt+": pygame.KMOD_ALT,
    "Shift+": pygame.KMOD_SHIFT,
}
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
    return "".join(prefix for prefix, mask in MODIFIERS.items() if event.mod & mask) + name


class Keyboard:
    def __init__(self, session: Session, text_input: TextInput) -> None:
        self._session = session
        self._text_input = text_input
        self._state = session.ui_state
        self._down: dict[int, Intent] = {}  # what each key that is down will do when it comes up

    def release(self, key: int) -> None:
        self._session.perform(self._down.pop(key, None))

    def release_all(self) -> None:
        for key in list(self._down):
            self.release(key)

    def press(self, event: pygame.Event, ui: Ui) -> None:
        state = self._state
        name = key_name(event)
        repeated = event.key in self._down
        self._down.setdefault(event.key, None)
        if state.editor and self._text_input.take_key(name, ui):
            return
        if name == "Esc":
            state.dialog = state.focus = state.tooltip = None
            self._session.queue.cancel_stepping()
        elif (state.focus or state.dialog) and self._offer_to_widgets(name, ui, repeated):
            return
        # A letter still works with Shift held, unless that is a binding of its own.
        binding = BY_KEY.get(name) or BY_KEY.get(name.removeprefix("Shift+"))
        if binding and (binding.repeats or not repeated):
            self._down[event.key] = binding.on_release
            self._session.perform(binding.intent(self._session.world))

    def check_focus(self, ui: Ui) -> None:
        """After a frame, when it is known which widgets there are."""
        if self._state.focus == FIRST:
            self._move_focus(ui, 1)
        elif not ui.find(self._state.focus):
            self._state.focus = None

    def _offer_to_widgets(self, name: str, ui: Ui, repeated: bool) -> bool:
        """True if they used the key."""
        state = self._state
        widget = ui.find(state.focus)
        if widget and widget.take_key(state, name):
            state.tooltip = None
        elif name in FOCUS_MOVES:
            self._move_focus(ui, FOCUS_MOVES[name])
        elif name in NUDGES and widget and widget.adjustable:
            self._session.perform(widget.nudge(state, NUDGES[name]))
        elif name in ("Left", "Right"):
            self._move_focus(ui, NUDGES[name])
        elif name == "Enter" and widget:
            if not repeated:
                self._session.perform(widget.activate(state))
        else:
            return False
        return True

    def _move_focus(self, ui: Ui, direction: int) -> None:
        state = self._state
        ids = [widget.id for widget in ui.widgets if widget.focusable]
        state.focus = state.tooltip = ids[next_index(ids, state.focus, direction)] if ids else None
