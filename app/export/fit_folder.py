"""The folder of a fit: its scene and its figures."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from app.files import Replaceable, Saved
from app.measurement.fit_report import FitReport
from app.measurement.fitted_scene import fitted_text
from swinglab_language import tr

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SCENE_NAME = "fitted.toml"
FIGURE_NAMES = ("overlay", "residuals", "energy", "prediction")


def fit_files(folder: Path, suffix: str) -> list[Path]:
    return [folder / SCENE_NAME, *(folder / f"{name}{suffix}" for name in FIGURE_NAMES)]


def write_fit_folder(
    report: FitReport,
    folder: Path,
    suffix: str = ".png",
    degrees: bool = False,
    reached: Callable[[float], None] = lambda count: None,
    replaceable: Replaceable = (),
) -> list[Saved]:
    """The folder must exist."""
    from app.export.figures.fit import FitFigures
    from app.export.figures.style import save_figures, styled

    title = tr(report.title)
    figures = FitFigures(report.fit, report.prediction, title, degrees)
    makers = (figures.overlay, figures.residuals, figures.energy, figures.prediction_error)
    scene_path, *paths = fit_files(folder, suffix)

    def contents() -> Iterator[tuple[Path, "Figure | bytes"]]:
        yield scene_path, fitted_text(report).encode()
        for count, (path, make) in enumerate(zip(paths, makers, strict=True)):
            reached(count)
            yield path, make()

    with styled(title + "".join(each.name for each in report.fit.mechanism.coordinates)):
        return save_figures(contents(), replaceable)
