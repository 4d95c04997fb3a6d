"""Messages that show for as long as they take to read."""

from collections.abc import Callable
from time import monotonic

from app.errors import Failure
from app.view.chrome.notices import Message

LETTERS_PER_SECOND = 20


class Messages:
    """`echo` also gets those worth keeping, such as a saved file's name."""

    def __init__(self, echo: Callable[[str], None]) -> None:
        self.current: Message | None = None
        self._echo = echo
        self._until = 0.0

    def say(self, text: str, alarming: bool = False) -> None:
        self.current = Message(text, alarming)
        self._until = monotonic() + len(text) / LETTERS_PER_SECOND + (4.5 if alarming else 1.5)

    def announce(self, text: str, alarming: bool = False) -> None:
        self.say(text, alarming)
        self._echo(text)

    def report(self, error: Exception) -> None:
        text = str(error) if isinstance(error, Failure) else f"Work in the background failed: {error!r}"
        self.announce(text, alarming=True)

    def expire(self) -> None:
        if monotonic() > self._until:
            self.current = None
