"""Messages that show for as long as they take to read."""

from collections.abc import Callable
from time import monotonic

from app.errors import Failure
from app.view.chrome.notices import Message
from swinglab_language import tr
from swinglab_language.japanese import JAPANESE

LETTERS_PER_SECOND = 20
LETTERS_PER_JAPANESE = 3  # one of its characters takes as long to read


class Messages:
    """`echo` also gets those worth keeping, such as a saved file's name."""

    def __init__(self, echo: Callable[[str], None]) -> None:
        self.current: Message | None = None
        self._echo = echo
        self._until = 0.0

    def say(self, text: str, alarming: bool = False) -> None:
        self.current = Message(text, alarming)
        letters = len(text) + (LETTERS_PER_JAPANESE - 1) * len(JAPANESE.findall(text))
        self._until = monotonic() + letters / LETTERS_PER_SECOND + (4.5 if alarming else 1.5)

    def announce(self, text: str, alarming: bool = False) -> None:
        self.say(text, alarming)
        self._echo(text)

    def report(self, error: Exception) -> None:
        text = str(error)
        if not isinstance(error, Failure):
            text = tr("Work in the background failed: {error!r}", error=error)
        self.announce(text, alarming=True)

    def expire(self) -> None:
        if monotonic() > self._until:
            self.current = None
