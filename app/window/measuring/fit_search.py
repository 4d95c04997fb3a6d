"""One fit and its predictions, in another process. A thread would wait for the interpreter's lock."""

from collections.abc import Generator
from concurrent.futures import Future
from functools import partial
from typing import Any

from app.jobs import Worker, WorkerStopped, in_thread
from app.measurement.fit_report import FitReport, reporting
from app.measurement.loading import LoadedMeasurement
from app.scene.scene import Scene
from app.window.measuring.starts import predicted_start
from app.world.world import Command
from physics.compiled import threads
from physics.errors import InvalidValue, NotApplicable, Runaway
from physics.fitting.result import FitProgress
from physics.forces.recorded import TorqueTable
from swinglab_language import tr


def known_values(scene: Scene) -> dict[str, float]:
    return {name: scene.mechanism.values[name] for name in scene.data.known}


class FitSearch:
    """It starts at once. Each result may be a text instead, which says why there is none."""

    def __init__(self, scene: Scene, loaded: LoadedMeasurement) -> None:
        self.known = known_values(scene)
        self.progress = FitProgress(0.0, tr("Preparing the fit"))
        self._worker = Worker(max(1, threads.THREADS - 1))
        self.result: Future[FitReport | str] = in_thread(partial(self._fit, scene, loaded))

    def predict(self, recorded: TorqueTable | None, t: float) -> Future[Command | str]:
        """Once the fit is done, and one at a time."""
        return in_thread(partial(self._call, "predict", recorded, t))

    def stop(self) -> None:
        self._worker.__exit__()

    def _fit(self, scene: Scene, loaded: LoadedMeasurement) -> Any:
        self._worker.set_up(f"{__name__}:FitServer", scene, loaded)
        while isinstance(step := self._call("step"), FitProgress):
            self.progress = step
        return step

    def _call(self, *arguments: object) -> Any:
        try:
            return self._worker.call(*arguments)
        except WorkerStopped:
            return tr("The fit was stopped from outside. The computer may have run out of memory.")


class FitServer:
    """The other end, in the worker's process."""

    report: FitReport

    def __init__(self, scene: Scene, loaded: LoadedMeasurement) -> None:
        self._steps: Generator[FitProgress, None, FitReport] = reporting(scene, loaded)

    def __call__(self, method: str, *arguments: object) -> object:
        try:
            return getattr(self, method)(*arguments)
        except (NotApplicable, InvalidValue, Runaway) as refusal:
            return str(refusal)

    def step(self) -> FitProgress | FitReport:
        try:
            return next(self._steps)
        except StopIteration as finished:
            report: FitReport = finished.value
        self.report = report
        return report

    def predict(self, recorded: TorqueTable | None, t: float) -> Command:
        return predicted_start(self.report.fit, recorded, t)
