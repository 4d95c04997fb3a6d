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
from app.window.measuring.fit_search import FitSearch, known_values
from app.window.measuring.reading import ReadFile, read_file
from app.window.measuring.result import result_of
from app.window.measuring.starts import measured_start
from app.window.measuring.suited_view import SuitedView
from app.world.commands import Pause, Predict, ShowFit, ShowMeasurement, StartAt
from app.world.intents import Intent
from app.world.measured import FitResult, legible
from app.world.world import Command, World
from physics.errors import NotApplicable, Runaway
from swinglab_language import current_language, tr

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
        self._language = ""  # of the result that is shown
        self._starting: Future[Command | str] | None = None
        self._wanted_start: float | None = None

    @property
    def idle(self) -> bool:
        return not (self._reading or self._search or self._starting) and self._wanted_start is None

    def status(self, name: str, scene: Scene) -> MeasurementStatus:
        share, words = self._search.progress if self._search else (None, "")
        outdated = bool(self._fitted and not self._search and not self._is_current(scene))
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
            self._take_start(command, world.scene)
        elif self.report and self._language != current_language():
            self._show_result(self.report)
        elif self._file and self._wanted_start is not None and not self._starting:
            t, self._wanted_start = self._wanted_start, None
            if self._fitted and world.measured and self._can_predict(world.scene):
                self._starting = self._fitted.predict(world.measured.motion.recorded, t)
            else:
                self._starting = in_thread(partial(measured_start, self._file.loaded.measurement, t))

    def _is_current(self, scene: Scene) -> bool:
        """Whether the fit was made for the scene's known values, which it may have adjusted a little."""
        assert self._fitted and self.report
        fit = self.report.fit
        adjusted = {name: fit.mechanism.values[name] for name in self.report.data.known}
        return known_values(scene) in (self._fitted.known, adjusted)

    def _can_predict(self, scene: Scene) -> bool:
        """Otherwise its values could be absurd, or replace those that the user has measured."""
        assert self.report
        return self.report.fit.fits and self._is_current(scene)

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
        self._starting = None
        if self._file.motion.torque:
            self._perform(
                ShowMeasurement(self._file.held_motion if report.fit.stepping.held else self._file.motion)
            )
        result = self._show_result(report)
        if report.fit.fits:
            self._view.suit_prediction(result.seconds)
        self.start_from(self._file.motion.start)

    def _show_result(self, report: FitReport) -> FitResult:
        self._language = current_language()
        result = result_of(report)
        self._perform(ShowFit(result))
        return result

    def _take_start(self, command: Command | str, scene: Scene) -> None:
        if isinstance(command, str):
            self._failure = legible(command)
        elif isinstance(command, Predict) and not self._can_predict(scene):  # a value was typed meanwhile
            self.start_from(command.start.t)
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
