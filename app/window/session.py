"""Carrying out intents: commands go to the world, and the rest to the window's own parts."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from app.instruments.instrument import Readings
from app.jobs import Jobs
from app.run.segment import Segment
from app.scene.presets import SHIPPED_MEASUREMENT, presets
from app.scene.text.table_files import is_table
from app.view.blackboard.store import board_key, load_board
from app.view.chrome import burst
from app.view.equations.store import load_page, page_key
from app.view.light.gpu import Gpu
from app.view.measurement_status import MeasurementStatus
from app.view.ui_state import FIRST, UiState
from app.window.clicker import clicker_intent
from app.window.display import Display
from app.window.ensemble_worker import EnsembleWorker
from app.window.file_dialog import FileDialog
from app.window.gallery import Gallery, next_mechanism
from app.window.intent_queue import REFUSALS, IntentQueue
from app.window.kernels import LATER_KERNELS
from app.window.language import switch_language
from app.window.live_controller import LiveController
from app.window.live_lighting import LiveLighting
from app.window.measuring.measuring import Measuring
from app.window.messages import Messages
from app.window.opener import Opener
from app.window.outputs import Outputs
from app.window.planner import Planner
from app.window.replay_player import ReplayPlayer
from app.world.commands import ClearCopies, Seek
from app.world.intents import Action, ChooseLanguage, Intent, OpenNamed, OpenSlide, PredictFrom, Say
from app.world.take.log import Log
from app.world.take.replay import Replay
from app.world.world import TICKS_PER_SECOND, Caution, Command, World
from physics.errors import Runaway
from swinglab_language import N_, tr


class Session:
    """Of a fresh world, which is logged, or of a replay, which may start `paused`."""

    def __init__(
        self,
        source: World | Replay,
        display: Display,
        echo: Callable[[str], None],
        paused: bool = False,
        gpu: Gpu | None = None,
        controller: Path | None = None,
    ) -> None:
        self.display = display
        self.ui_state = UiState(measurement=MeasurementStatus())
        self.messages = Messages(echo)
        self.lighting = LiveLighting(gpu or Gpu(False, echo), self.messages)
        self.jobs = Jobs(self.messages.report)
        self.outputs = Outputs(self.messages, self.jobs)
        self.gallery = Gallery(self.jobs)
        self.opener = Opener(source, paused, self.messages, self.jobs, self.outputs, self.perform)
        self.opener.controller_name = controller.name if controller else None
        self.controller = LiveController(controller, self.messages) if controller else None
        self.readings = Readings()  # those of the last frame
        self.running = True
        self.within_tick = False  # whether the last frame ran out of time
        self.queue = IntentQueue(self._carry_out, self.jobs, self.messages)
        self.planner = Planner(self.jobs, self.perform)
        self.measuring: Measuring | None = None
        self.ensemble_worker = EnsembleWorker()
        self._equations_asked_for: set[object] = set()
        self._skip_wanted_in: Segment | None = None
        self._file_dialog = FileDialog(self.jobs, self.messages)

    @property
    def performance(self) -> Log | ReplayPlayer:
        return self.opener.performance

    @property
    def world(self) -> World:
        return self.performance.world

    @property
    def failed(self) -> bool:
        """Whether something could not be written or replayed."""
        return self.outputs.failed or (isinstance(self.performance, ReplayPlayer) and self.performance.failed)

    def perform(self, intent: Intent) -> None:
        """A refusal becomes a message, and the run goes on."""
        try:
            self.queue.submit(intent)
        except REFUSALS as refusal:
            self.messages.say(str(refusal), alarming=True)

    def advance(self, ticks: int) -> None:
        """Raises Unfinished."""
        if self.controller and isinstance(self.performance, Log):
            self.controller.advance(self.performance, ticks)
        else:
            self.performance.advance(ticks)

    def waiting_for(self, speed_share: float) -> str | None:
        """What holds up the run, in words for the user."""
        if self.controller and (text := self.controller.waiting_text(self.world, speed_share)):
            return text
        return self.queue.waiting_for

    def update(self) -> None:
        """Once a frame: take in finished jobs and a saved scene file, and start what is newly needed."""
        self.jobs.collect()
        if self.controller and isinstance(self.performance, Log):
            self.controller.update(self.performance)
        elif self.controller:
            self.controller.stop()
        self.queue.resume()
        if self.opener.watch and self.opener.watch.saved():
            self.perform(Action.RELOAD)
        if self.opener.preloader:
            self.opener.preloader.update()
        if "equations" in self.world.view.panels:
            self._derive_once(page_key(self.world.mechanism), partial(load_page, self.world.mechanism))
        if self.world.view.blackboard:
            scene = self.world.simulation.scene
            self._derive_once(board_key(scene), partial(load_board, scene))
        if self._skip_wanted_in and self._skip_wanted_in is self.world.timeline.segment:
            self._skip_to_burst()
        if isinstance(self.performance, Log):
            self.planner.update(self.world, may_command=self.queue.empty)
            if self.measuring and self.queue.empty:
                self.measuring.update()
        else:
            self.planner.stop()
            self.stop_measuring()
        self.messages.expire()

    def open_measurement(self, name: str, keeps_start: bool = False) -> None:
        """With `keeps_start`, the simulation does not take the measured start."""
        self.ui_state.dialog = None
        if not isinstance(self.performance, Log):
            self.messages.say(tr("This is a replay. Open a scene first, and then the table"), alarming=True)
        elif self.measuring:
            self.measuring.open_other(name)
        else:
            self.measuring = Measuring(
                self.world, name, keeps_start, self.ui_state, self.outputs, self.perform
            )

    def stop_measuring(self) -> None:
        if self.measuring:
            self.measuring.stop()
        self.measuring = None
        self.ui_state.measurement = MeasurementStatus()

    def catch_up(self, timeout: float) -> bool:
        """Wait up to this many seconds for the copies. True if they have reached the present."""
        ensemble = self.world.timeline.ensemble
        try:
            return self.ensemble_worker.catch_up(ensemble, timeout)
        except Runaway as runaway:
            before = min(ensemble.time, self.world.time - 1 / TICKS_PER_SECOND)
            self.perform(Seek(before, N_("for one of the copies, {reason}", reason=str(runaway))))
        except MemoryError:
            text = tr("There is not enough memory for the copies, so they are cleared")
            self.messages.say(text, alarming=True)
            self.perform(ClearCopies())
        return False

    def _skip_to_burst(self) -> None:
        """If the burst has not been found yet, this is tried again in each frame until the run is edited."""
        is_early = burst.is_being_sought(self.world, self.readings)
        self._skip_wanted_in = self.world.timeline.segment if is_early else None
        self.perform(burst.skip(self.world, self.readings))

    def _derive_once(self, key: object, work: Callable[[], None]) -> None:
        if key not in self._equations_asked_for:
            self._equations_asked_for.add(key)
            self.jobs.start(work)

    def _apply(self, command: Command) -> str | None:
        if self.controller and isinstance(self.performance, Log):
            return self.controller.apply(self.performance, command)
        return self.performance.apply(command)

    def _carry_out(self, intent: Intent) -> None:
        match intent:
            case Command():
                if message := self._apply(intent):
                    self.messages.say(message, alarming=isinstance(message, Caution))
            case PredictFrom() if self.measuring:
                self.measuring.act(intent)
            case Action():
                self._act(intent)
            case OpenNamed(name) if _is_measurement(name):
                self.open_measurement(name)
            case OpenNamed(name):
                self.opener.open(name)
            case OpenSlide(position):
                self.opener.open_slide(position)
            case ChooseLanguage(code):
                switch_language(code, self.jobs, self.messages)
            case Say(text):
                self.messages.say(text)

    def _act(self, action: Action) -> None:
        state = self.ui_state
        scene = self.world.scene
        match action:
            case Action.NEXT_MECHANISM:
                self.opener.open(next_mechanism(scene))
            case Action.NEXT_SCENE:
                self._carry_out(clicker_intent(self.opener, 1))
            case Action.PREVIOUS_SCENE:
                self._carry_out(clicker_intent(self.opener, -1))
            case Action.RELOAD:
                self.opener.reload()
            case Action.GALLERY:
                state.dialog = None if state.dialog == "gallery" else "gallery"
                self.gallery.start_thumbnails(scene.view, self.opener.lesson)
            case Action.CHOOSE_FILE:
                state.dialog = None
                self._file_dialog.open(lambda name: self.perform(OpenNamed(name)))
            case Action.SKIP_TO_BURST:
                self._skip_to_burst()
            case Action.HELP:
                state.dialog = None if state.dialog == "help" else "help"
            case Action.FOCUS:
                state.focus = None if state.focus else FIRST
            case Action.HIDE_PANELS:
                state.panels_hidden = not state.panels_hidden
                if state.panels_hidden:
                    self.messages.say(tr("U or a middle click brings the panels back"))
            case Action.RECORD:
                for kernel in LATER_KERNELS:  # waiting for one during the recording would drop frames
                    kernel.prepare()
                self.outputs.toggle_video()
            case Action.SCREENSHOT:
                self.outputs.screenshot()
            case Action.SAVE:
                self.outputs.save_scene(self.world)
            case Action.EXPORT | Action.EXPORT_IN_DEGREES:
                self.outputs.export(self.world, degrees=action is Action.EXPORT_IN_DEGREES)
            case Action.FULL_SCREEN:
                self.display.toggle_full_screen()
            case Action.QUIT:
                self.running = False
            case Action.FIT | Action.STOP_FIT | Action.SAVE_REPORT if self.measuring:
                self.measuring.act(action)
            case Action.REMOVE_DATA if self.measuring:
                self.measuring.remove()
                self.stop_measuring()


def _is_measurement(name: str) -> bool:
    return name == SHIPPED_MEASUREMENT or (name not in presets() and is_table(Path(name)))
