"""Messages that show for as long as they take to read."""

from collections.abc import Callable
from time import monotonic

from app.view.overlay import Overlay


class Messages:
    """`echo` also gets those worth keeping, such as a saved file's name."""

    def __init__(self, overlay: Overlay, echo: Callable[[str], None]) -> None:
        self._overlay, self._echo, self._until = overlay, echo, 0.0

    def say(self, text: str, alarming: bool = False) -> None:
        self._overlay.message, self._overlay.alarming = text, alarming
        self._until = monotonic() + 1.5 + len(text) / 20 + 3 * alarming

    def announce(self, text: str, alarming: bool = False) -> None:
        self.say(text, alarming)
        self._echo(text)

    def expire(self) -> None:
        if monotonic() > self._until:
            self._overlay.message = None
