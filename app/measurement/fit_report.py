"""All that is found from one measurement, for the command line and the window alike."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any, TypeVar

from app.measurement.alignment import on_scene_clock
from app.measurement.loading import LoadedMeasurement
from app.measurement.offsets import with_fitted_offsets
from app.measurement.summary import Summary, summary_of
from app.scene.data import DataSettings
from app.scene.errors import one_line
from app.scene.scene import Scene
from physics.errors import NotApplicable
from physics.fitting.fitting import fitting
from physics.fitting.prediction import Prediction, predicting
from physics.fitting.result import Fit, FitProgress
from physics.generators import with_progress
from swinglab_language import N_, in_english, tr

T = TypeVar("T")

FITTING_SHARE = 0.4  # of the time; the rest is for the prediction
LONGEST_NAME = 60  # in a title


@dataclass(frozen=True, eq=False)
class FitReport:
    fit: Fit
    prediction: Prediction | str  # or the reason why there is none
    data: DataSettings
    name: str  # of the file
    how_read: str
    read_warnings: tuple[str, ...]

    @property
    def summary(self) -> Summary:
        return summary_of(self.fit, self.prediction, had_offsets=bool(self.data.offsets))

    @property
    def title(self) -> str:
        """In English, as the scene saves it. Give it to `tr` when it is shown."""
        return N_("Fitted to {name}", name=one_line(self.name)[:LONGEST_NAME])

    @property
    def scene(self) -> Scene:
        """It starts at the first state that was fitted, and has no motors."""
        t, q, v, *_ = self.fit.windows[0].start
        data = with_fitted_offsets(self.data, self.fit)
        scene = Scene(self.fit.mechanism, str(self.title), q=tuple(q), v=tuple(v), t=float(t), data=data)
        return scene.written_for(scene.setting_values)

    @in_english()
    def as_dict(self) -> dict[str, Any]:
        prediction = self.prediction
        return self.fit.as_dict() | {
            "units": self.fit.units,
            "read": self.how_read,
            "warnings": [*self.read_warnings, *self.fit.warnings],
            "prediction": None if isinstance(prediction, str) else prediction.as_dict(),
        }


def reporting(scene: Scene, loaded: LoadedMeasurement) -> Generator[FitProgress, None, FitReport]:
    """Fits the scene's mechanism, and tests how long it predicts. It may compile."""
    steps = fitting(scene.mechanism, on_scene_clock(loaded.measurement), scene.data.known)
    fit = yield from _as_part(steps, 0, FITTING_SHARE)
    prediction: Prediction | str = tr("No prediction was tested, because the fit cannot be trusted.")
    if fit.fits:
        try:
            prediction = yield from _as_part(predicting(fit), FITTING_SHARE, 1)
        except NotApplicable as reason:
            prediction = str(reason)
    return FitReport(fit, prediction, scene.data, loaded.path.name, loaded.summary, loaded.warnings)


def _as_part(
    steps: Generator[FitProgress, None, T], start: float, end: float
) -> Generator[FitProgress, None, T]:
    return with_progress(steps, lambda done: done._replace(share=start + done.share * (end - start)))
