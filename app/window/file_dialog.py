"""The system's dialog for choosing a file. Tk needs a main thread of its own, so it runs in a subprocess."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from app.jobs import Jobs, in_subprocess
from app.scene.text.table_files import TABLE_SUFFIXES
from swinglab_language import N_, tr

if TYPE_CHECKING:  # the subprocess starts sooner without it
    from app.window.messages import Messages

KINDS = (
    (N_("Scenes, takes and tables"), " ".join([".toml", ".take", ".txt", *TABLE_SUFFIXES])),
    (N_("All files"), "*"),
)


class FileDialog:
    def __init__(self, jobs: Jobs, messages: "Messages") -> None:
        self._jobs = jobs
        self._messages = messages
        self._showing = False

    def open(self, chosen: Callable[[str], None]) -> None:
        def closed(name: str) -> None:
            self._showing = False
            if name:
                chosen(name)

        def failed(error: Exception) -> None:
            self._showing = False
            text = tr(
                "The dialog did not open ({reason}). It needs Python's tkinter. "
                "You can drop the file on the window instead",
                reason=error,
            )
            self._messages.say(text, alarming=True)

        self._messages.say(tr("Choose a file in the dialog"))
        if not self._showing:
            self._showing = True
            self._jobs.start(partial(in_subprocess, f"{__name__}:choose_file"), closed, failed)


def choose_file() -> str:
    """Empty if the user cancels."""
    from tkinter import Tk, filedialog

    parent = Tk()
    parent.withdraw()
    parent.attributes("-topmost", True)
    title = tr("Open a scene, a take or a table")
    kinds = [(tr(name), suffixes) for name, suffixes in KINDS]
    return filedialog.askopenfilename(title=title, initialdir=".", filetypes=kinds) or ""
