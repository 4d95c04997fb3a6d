"""A take, replayed in the window."""

from collections.abc import Callable
from functools import partial

from app.errors import Failure
from app.jobs import Jobs
from app.window.compiling import prepare_kernel
from app.window.messages import Messages
from app.world import commands
from app.world.commands.view import changes_only_the_view
from app.world.take.replay import Replay
from app.world.take.take import Take
from app.world.world import TICKS_PER_SECOND, Command, World
from physics.compiled.kernel import NotCompiled
from swinglab_language import tr

# They follow from a grab, which has already been refused.
HAND_COMMANDS = (commands.Move, commands.Release)


def replay_from_start(take: Take) -> Replay:
    """At its beginning, with every member there."""
    replay = Replay(take)
    replay.go(0)
    replay.world.catch_up()
    return replay


class ReplayPlayer:
    def __init__(self, replay: Replay, paused: bool, messages: Messages, jobs: Jobs) -> None:
        self.replay = replay
        self.paused = paused
        self.failed = False
        self._messages = messages
        self._jobs = jobs
        self._waiting = False  # for a job
        self._told_of_corrections = False

    @property
    def world(self) -> World:
        return self.replay.world

    @property
    def status(self) -> str:
        replay = self.replay
        if replay.finished or self.failed:
            return tr("The replay has ended · R plays it again")
        space = tr("Space goes on") if self.paused else tr("Space pauses")
        position = tr(
            "Replay · {done:.1f} of {length:.1f} s", done=replay.seconds, length=replay.take.seconds
        )
        return f"{position} · {space}"

    def advance(self, ticks: int) -> None:
        if self.paused or self._waiting or self.failed:
            return
        try:
            self.replay.go(self.replay.seconds + ticks / TICKS_PER_SECOND)
        except NotCompiled as missing:
            self._wait_for(partial(prepare_kernel, missing.kernel))
        except Failure as failure:
            self._fail(failure)
        if self.replay.correction_message and not self._told_of_corrections:
            self._told_of_corrections = True
            self._messages.announce(self.replay.correction_message)

    def apply(self, command: Command) -> str | None:
        """The viewer's command, as far as it leaves the performance alone."""
        if changes_only_the_view(command):
            return self.world.apply(command)
        if isinstance(command, commands.Pause):
            self.paused = not self.paused
        elif isinstance(command, commands.Restart):
            if not self._waiting:
                self._wait_for(partial(replay_from_start, self.replay.take))
        elif not isinstance(command, HAND_COMMANDS):
            return tr("This is a replay: only the camera and the view can be changed")
        return None

    def _wait_for(self, work: Callable[[], Replay | None]) -> None:
        self._waiting = True
        self._jobs.start(work, self._go_on, self._fail)

    def _go_on(self, replay: Replay | None) -> None:
        self.replay = replay or self.replay
        self._waiting = False

    def _fail(self, error: Exception) -> None:
        self.failed = True
        self._waiting = False
        self._messages.announce(tr("The replay stopped: {reason}", reason=error), alarming=True)
