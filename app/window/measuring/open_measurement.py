"""One file as it was read for one scene, with its fit. Each piece of work is looked at once a frame."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TypeVar

from app.jobs import in_thread
from app.measurement.fit_report import FitReport
from app.scene.scene import Scene
from app.scene.text.writing import capitalised
from app.view.measurement_status import MeasurementStatus
from app.window.measuring.fit_search import FitSearch
from app.window.measuring.reading import ReadFile, read_file
from app.window.measuring.result import result_of
from app.window.measuring.starts import measured_start
from app.window.measuring.suited_view import SuitedView
from app.world.bindings import Intent
from app.world.commands import Pause
from app.world.measured import legible
from app.world.measurement_commands import ShowFit, ShowMeasurement, StartAt
from app.world.world import Command, World
from physics.errors import NotApplicable, Runaway
from swinglab_language import tr

T = TypeVar("T")


class OpenMeasurement:
    """It begins to read at once. `show_tab` is given the tab that has news."""

    def __init__(
        self, name: str, scene: Scene, keeps_start: bool,
        perform: Callable[[Intent], None], show_tab: Callable[[str], None], view: SuitedView,
    ) -> None:  # fmt: skip
        self.report: FitReport | None = None
        self._perform = perform
        self._show_tab = show_tab
        self._view = view
        self._keeps_start = keeps_start
        self._reading: Future[ReadFile | str] | None = in_thread(partial(read_file, name, _bare(scene)))
        self._file: ReadFile | None = None
        self._refusal = ""
        self._search: FitSearch | None = None
        self._fitted: FitSearch | None = None  # which gave the report, and gives its predictions
        self._failure = ""
        self._known: dict[str, float] = {}  # in the fit that is shown
        self._starting: Future[Command | str] | None = None
        self._wanted_start: float | None = None

    @property
    def idle(self) -> bool:
        return not (self._reading or self._search or self._starting) and self._wanted_start is None

    def status(self, name: str, scene: Scene) -> MeasurementStatus:
        share, words = self._search.progress if self._search else (None, "")
        outdated = bool(self.report and not self._search and self._known != _known_values(scene))
        reading = self._reading is not None
        return MeasurementStatus(name, reading, self._refusal, share, words, self._failure, outdated)

    def fit(self, scene: Scene) -> None:
        if self._file and not self._search:
            self._failure = ""
            self._search = FitSearch(_bare(scene), self._file.loaded)

    def stop_fit(self) -> None:
        if self._search:
            self._search.stop()
            self._search = None

    def close(self) -> None:
        self.stop_fit()
        if self._fitted:
            self._fitted.stop()

    def start_from(self, t: float) -> None:
        """From the beginning, if the measurement has ended by then. Of several wishes, the last counts."""
        if self._file:
            self._wanted_start = t if t <= self._file.motion.end else self._file.motion.start

    def update(self, world: World) -> None:
        if self._reading and self._reading.done():
            found, self._reading = _outcome(self._reading), None
            self._take_file(world, found)
        elif self._search and self._search.result.done():
            search, self._search = self._search, None
            self._take_report(search)
        elif self._starting and self._starting.done():
            command, self._starting = _outcome(self._starting), None
            self._take_start(command)
        elif self._file and self._wanted_start is not None and not self._starting:
            t, self._wanted_start = self._wanted_start, None
            if self._fitted and world.measured:
                self._starting = self._fitted.predict(world.measured.motion.recorded, t)
            else:
                self._starting = in_thread(partial(measured_start, self._file.loaded.measurement, t))

    def _take_file(self, world: World, found: ReadFile | str) -> None:
        self._show_tab("file")
        if isinstance(found, str):
            self._refusal = legible(found)
            return
        self._file = found
        self._view.suit_pace(found.rate)
        self._perform(ShowMeasurement(found.motion))
        self._perform(StartAt(world.scene.start if self._keeps_start else found.start))

    def _take_report(self, search: FitSearch) -> None:
        assert self._file
        report = _outcome(search.result)
        self._show_tab("result")
        if isinstance(report, str):
            self._failure = legible(capitalised(report))
            search.stop()
            return
        self.close()
        self._fitted = search
        self.report = report
        self._known = {name: report.fit.mechanism.values[name] for name in report.data.known}
        self._starting = None
        if self._file.motion.torque:
            self._perform(
                ShowMeasurement(self._file.held_motion if report.fit.stepping.held else self._file.motion)
            )
        result = result_of(report)
        self._perform(ShowFit(result))
        self._view.suit_prediction(result.seconds)
        self.start_from(self._file.motion.start)

    def _take_start(self, command: Command | str) -> None:
        if isinstance(command, str):
            self._failure = legible(command)
        else:
            self._failure = ""
            self._perform(command)
            self._perform(Pause(False))


def _outcome(work: Future[T]) -> T | str:
    """A failure becomes words, so that it never ends the window."""
    try:
        return work.result()
    except (NotApplicable, Runaway) as refusal:
        return str(refusal)
    except Exception as error:
        return tr("Work in the background failed: {error}", error=repr(error))


def _bare(scene: Scene) -> Scene:
    """Only what reading and fitting need."""
    return Scene(scene.mechanism, q=scene.q, v=scene.v, t=scene.t, control=scene.control, data=scene.data)


def _known_values(scene: Scene) -> dict[str, float]:
    return {name: scene.mechanism.values[name] for name in scene.data.known}
