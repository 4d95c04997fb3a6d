"""The user's controller file in the window: started when it is needed, and again when it is saved."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from app.run.controller_file.process import ControllerFault, ControllerProcess
from app.run.controller_file.sampling import asking
from app.scene.controller_file import SampleTiming
from app.scene.torque_record import TorqueRecord
from app.view.chrome.notices import RUNNING_SLOW
from app.window.messages import Messages
from app.window.watch import Watch
from app.world.commands import ControllerFailed, NextFrame, Pause, RestartController, Seek, SkipTo
from app.world.take.log import Log
from app.world.world import Command, World
from physics.errors import Runaway
from swinglab_language import N_, tr

NOTICEABLE_WAIT = 0.5  # seconds
SLOW_SHARE = 0.5  # of the time between two samples. A file that takes more is blamed for a slow run.


class LiveController:
    """Stands in front of a `Log`. While the file has not answered, a tick or a command is Unfinished."""

    def __init__(self, path: Path, messages: Messages) -> None:
        self._path = path
        self._messages = messages
        self._watches = {str(path): Watch(str(path))}
        self._process: ControllerProcess | None = None
        self._serves: tuple[TorqueRecord | None, SampleTiming] | None = None

    @property
    def starting(self) -> bool:
        return self._process is not None and self._process.seconds_per_call is None

    def apply(self, log: Log, command: Command) -> str | None:
        if isinstance(command, NextFrame | SkipTo):
            self._run(log, partial(log.apply, command))
            return None
        if isinstance(command, Seek):
            self.stop()  # its state belongs to another time
        return log.apply(command)

    def advance(self, log: Log, ticks: int) -> None:
        if ticks and not log.world.paused:
            self._run(log, partial(log.advance, ticks))
        else:
            log.advance(ticks)

    def update(self, log: Log) -> None:
        """Once a frame."""
        if not log.world.simulation.scene.controller:
            self.stop()
        if saved := [watch.name for watch in self._watches.values() if watch.saved()]:
            self.stop()
            self._messages.say(tr("Reloaded {file}", file=Path(saved[0]).name))
            if log.world.fault and log.world.simulation.scene.controller:
                log.apply(Pause(False))

    def waiting_text(self, world: World, speed_share: float) -> str | None:
        process = self._process
        if not process or not self._serves:
            return None
        name = self._path.name
        if process.seconds_waited > NOTICEABLE_WAIT:
            return tr(
                "Waiting for {file} to answer for t = {t:.6g} s. Saving the file starts it again",
                file=name,
                t=process.t,
            )
        seconds = process.seconds_per_call or 0.0
        share = seconds * self._serves[1].rate * world.speed
        if speed_share < RUNNING_SLOW and share > SLOW_SHARE and not world.paused:
            return tr(
                "Waiting for {file}, which takes {milliseconds:.1f} ms a call. "
                "The run goes at {share:.0%} of the speed asked for",
                file=name,
                milliseconds=1000 * seconds,
                share=speed_share,
            )
        return None

    def stop(self) -> None:
        if self._process:
            self._process.close()
        self._process = self._serves = None

    def _run(self, log: Log, work: Callable[[], object]) -> None:
        if not log.world.simulation.scene.controller:
            work()
            return
        try:
            with asking(self._process_for(log).torque):
                work()
        except (ControllerFault, Runaway) as error:
            self.stop()
            fault = N_("{reason}. Save the file to go on", reason=str(error))
            log.apply(ControllerFailed(fault))
            self._messages.announce(tr("Paused: {reason}", reason=tr(fault)), alarming=True)

    def _process_for(self, log: Log) -> ControllerProcess:
        """Each process has a record of its own, so the past keeps the torques that made it."""
        scene = log.world.simulation.scene
        if self._process and self._serves == (scene.controller, SampleTiming.of(scene)):
            return self._process
        self.stop()
        if log.world.fault or (scene.controller and scene.controller.count):
            log.apply(RestartController())
        self._serves = log.world.simulation.scene.controller, SampleTiming.of(scene)
        self._process = ControllerProcess(self._path, self._watch)
        return self._process

    def _watch(self, file: str) -> None:
        if file not in self._watches:
            self._watches[file] = Watch(file)
