"""A take, replayed in the window."""

from concurrent.futures import Future

from app.errors import Failure
from app.window.background import Background
from app.window.messages import Messages
from app.world import commands
from app.world.take.replay import Replay
from app.world.take.take import Take
from app.world.world import TICKS_PER_SECOND, Command, World
from physics.compiled.kernel import NotCompiled

# Commands are in metres, so the camera cannot change what a take does.
CAMERA = (commands.Zoom, commands.Pan, commands.ResetCamera)
OF_THE_HAND = (
    commands.Move,
    commands.Release,
)  # any motion of the mouse asks for these while the take holds on


def wound(take: Take) -> Replay:
    """At its beginning, with every member there."""
    replay = Replay(take)
    replay.go(0)
    replay.world.catch_up()
    return replay


class ReplayPlayer:
    def __init__(self, replay: Replay, paused: bool, messages: Messages, background: Background) -> None:
        self.replay, self.paused, self._messages, self._background = replay, paused, messages, background
        self.failed = False
        self._waiting = self._told = False

    @property
    def world(self) -> World:
        return self.replay.world

    @property
    def status(self) -> str:
        replay = self.replay
        if replay.finished or self.failed:
            return "The replay has ended · R plays it again"
        space = "Space goes on" if self.paused else "Space pauses"
        return f"Replay · {replay.seconds:.1f} of {replay.take.seconds:.1f} s · {space}"

    def advance(self, ticks: int) -> None:
        if self.paused or self._waiting or self.failed:
            return
        try:
            self.replay.go(self.replay.seconds + ticks / TICKS_PER_SECOND)
        except NotCompiled as missing:
            self._waiting = True
            self._background.start(missing.kernel.prepare, self._resume)
        except Failure as failure:
            self.failed = True
            self._messages.announce(f"The replay stopped: {failure}", alarming=True)
        if not self._told and (words := self.replay.corrected):
            self._told = True
            self._messages.announce(words)

    def apply(self, command: Command) -> str | None:
        """The viewer's command, as far as it leaves the performance alone."""
        if isinstance(command, CAMERA) or (
            isinstance(command, commands.Set) and command.key.startswith("view.")
        ):
            return self.world.apply(command)
        if isinstance(command, commands.Pause):
            self.paused = not self.paused
        elif isinstance(command, commands.Restart):
            if not self._waiting:
                self._waiting = True
                self._background.start(lambda: wound(self.replay.take), self._start_again)
        elif not isinstance(command, OF_THE_HAND):
            return "This is a replay: only the camera and the view can be changed"
        return None

    def _resume(self, compiled: Future[None]) -> None:
        compiled.result()
        self._waiting = False

    def _start_again(self, rewound: Future[Replay]) -> None:
        self.replay, self._waiting = rewound.result(), False
