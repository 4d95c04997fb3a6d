"""Intents that cannot be carried out at once. They wait for a compiler, or take several frames."""

from collections import deque
from collections.abc import Callable
from functools import partial
from time import perf_counter

from app.jobs import Jobs
from app.run.resumable import Unfinished, time_is_up
from app.scene.errors import SceneError
from app.window.compiling import prepare_kernel
from app.window.messages import Messages
from app.world import commands
from app.world.commands import SwitchMotors
from app.world.commands.view import changes_only_the_view
from app.world.intents import Action, ChooseLanguage, Intent, OpenNamed, OpenSlide, Say
from physics.compiled.kernel import NotCompiled
from physics.errors import InvalidValue, Runaway
from swinglab_language import tr

REFUSALS = (SceneError, InvalidValue, Runaway)
SHORT_WAIT = 0.1  # seconds, in which most kernels are loaded from the cache and most rewinds are done

CLICKS = (Action.NEXT_SCENE, Action.PREVIOUS_SCENE)
OPENING_ACTIONS = (Action.NEXT_MECHANISM, *CLICKS, Action.RELOAD)
# These are meant for the run as the waiting intents will leave it.
ORDERED_ACTIONS = (
    *OPENING_ACTIONS,
    Action.SAVE,
    Action.EXPORT,
    Action.EXPORT_IN_DEGREES,
    Action.FIT,
    Action.REMOVE_DATA,
)
FRESH_STARTS = (commands.Restart, commands.Relaunch, commands.Open, OpenNamed, OpenSlide)
TIME_CHANGES = (commands.Seek, commands.SkipTo, commands.NextFrame)
PATH_CHANGES = (
    commands.Set,
    commands.Move,
    commands.Launch,
    commands.Restart,
    commands.Relaunch,
    SwitchMotors,
)
# Of several in a row, only the last one matters.
REPLACEABLE = (commands.Move, commands.Aim, *TIME_CHANGES)


class IntentQueue:
    """Those that depend on a waiting one stay behind it, in order. All others are carried out at once."""

    def __init__(self, carry_out: Callable[[Intent], None], jobs: Jobs, messages: Messages) -> None:
        self._carry_out = carry_out
        self._jobs = jobs
        self._messages = messages
        self._waiting = deque[Intent]()
        self._waiting_since = 0.0
        self.compiling = False

    @property
    def empty(self) -> bool:
        return not self._waiting

    @property
    def stepping(self) -> bool:
        """Whether the first one needs more frames. The run must stand still for it."""
        return bool(self._waiting) and not self.compiling

    @property
    def just_began_waiting(self) -> bool:
        return bool(self._waiting) and perf_counter() < self._waiting_since + SHORT_WAIT

    @property
    def waiting_for(self) -> str | None:
        if not self._waiting or self.just_began_waiting:
            return None
        if self.compiling:
            return tr("Preparing the equations…")
        if isinstance(first := self._waiting[0], commands.Seek | commands.SkipTo):
            return tr("Computing the run up to {t:.2f} s… Esc cancels", t=max(first.t, 0))
        if isinstance(first, PATH_CHANGES):
            return tr("Planning the path…")
        return tr("Computing the next frame… Esc cancels")

    def submit(self, intent: Intent) -> None:
        """Raises one of REFUSALS if it is refused at once. A later refusal becomes a message."""
        if intent in CLICKS and self.compiling and self.waiting_for and self._waiting[-1] is intent:
            return  # pressed again because nothing happened. It would pass over a scene unseen
        if _starts_afresh(intent):
            self.cancel_stepping()
        if self._waiting and self._must_wait(intent):
            if _replaces(intent, self._waiting[-1]):
                self._waiting.pop()
            self._waiting.append(intent)
        elif not self._try(intent):
            self._waiting.append(intent)
            self._waiting_since = perf_counter()

    def resume(self) -> None:
        """Once a frame."""
        while self.stepping:
            intent = self._waiting.popleft()
            try:
                if not self._try(intent):
                    self._waiting.appendleft(intent)
                    return
            except REFUSALS as refusal:
                self._messages.say(str(refusal), alarming=True)
            if time_is_up():
                return

    def cancel_stepping(self) -> None:
        """Give up a slow rewind or step. One that waits for a compiler is never dropped."""
        if self.stepping and isinstance(self._waiting[0], TIME_CHANGES):
            self._waiting.popleft()

    def _try(self, intent: Intent) -> bool:
        try:
            self._carry_out(intent)
        except Unfinished:
            return False
        except NotCompiled as missing:
            self.compiling = True
            self._jobs.start(partial(prepare_kernel, missing.kernel), self._compiled, self._not_compiled)
            return False
        return True

    def _compiled(self, _: None) -> None:
        self.compiling = False

    def _not_compiled(self, error: Exception) -> None:
        self.compiling = False
        self._waiting.popleft()
        self._messages.report(error)

    def _must_wait(self, intent: Intent) -> bool:
        if isinstance(intent, Action):
            return intent in ORDERED_ACTIONS
        if isinstance(intent, commands.Pause | commands.SetSpeed):
            return not self.compiling  # a rewind ends by pausing
        return not (
            intent is None or isinstance(intent, Say | ChooseLanguage) or changes_only_the_view(intent)
        )


def _replaces(intent: Intent, earlier: Intent) -> bool:
    if isinstance(intent, commands.Set) and isinstance(earlier, commands.Set):
        return intent.key == earlier.key == "control.points"  # as in a drag
    return isinstance(intent, REPLACEABLE) and type(earlier) is type(intent)


def _starts_afresh(intent: Intent) -> bool:
    return isinstance(intent, FRESH_STARTS) or intent in OPENING_ACTIONS
