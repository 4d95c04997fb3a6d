"""`swinglab fit`."""

from contextlib import ExitStack, nullcontext
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.measurement import measurement_errors, open_measurement
from app.cli.options import (
    AsJson,
    Degrees,
    FigureFormat,
    Force,
    Overrides,
    SceneArgument,
    check_output,
    open_scene,
    output_folder,
    read_figure_suffix,
    replaceable_files,
)
from app.cli.progress import progress
from app.cli.status import report_saved, say, warn
from app.errors import Failure
from app.interruptions import hold_interruptions, interruptibly
from swinglab_language import in_english, tr

if TYPE_CHECKING:
    from app.measurement.fit_report import FitReport
    from app.scene.scene import Scene


def fit(
    scene_name: SceneArgument,
    data: Annotated[
        str,
        typer.Argument(
            metavar="DATA",
            help="Give a table of measured angles or positions. To try an example, give made-up-swing.",
        ),
    ],
    as_json: AsJson = False,
    output: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FOLDER",
            help="Write fitted.toml and the figures in this folder. It is made if it is missing.",
        ),
    ] = None,
    form: FigureFormat = "png",
    degrees: Degrees = False,
    overrides: Overrides = None,
    force: Force = False,
) -> None:
    """Fit a scene's mechanism to a measurement, and see how long it predicts.

    The scene gives the mechanism and a first guess of its values. The guess may be far from the truth.

    The result holds only what the measurement determines. If you have measured some masses or lengths
    yourself, name them in data.known. The fit can then determine more of the others.

    If the model does not fit, or the fit is in doubt, a warning says why and the exit status is 1.

    \b
    Examples:
      swinglab fit classic made-up-swing -o report --degrees
    """
    from app.export.fit_folder import FIGURE_NAMES, fit_files, write_fit_folder

    suffix = read_figure_suffix(form)
    scene = open_scene(scene_name, overrides)
    hold_interruptions()
    with ExitStack() as stack:
        folder = None if output is None else stack.enter_context(output_folder(output))
        paths = [check_output(path, [], force, "-o") for path in fit_files(folder, suffix)] if folder else []
        replaceable = replaceable_files(force, *paths)
        report = interruptibly(lambda: _fitted(scene, data, as_json))
        try:
            interruptibly(lambda: _show(report, as_json))
        except BrokenPipeError:
            if not folder:  # a reader such as head must not cost the files
                raise
        if folder:
            with progress(tr("Drawing"), len(FIGURE_NAMES)) as reached:
                saved = write_fit_folder(report, folder, suffix, degrees, reached, replaceable)
            names = ", ".join(path.name for path in paths)
            report_saved(saved, tr("Saved {names} in {folder}", names=names, folder=folder))
    if not report.fit.fits:
        raise Failure(tr("this fit cannot be trusted, for the reasons in the warnings above"))


def _fitted(scene: "Scene", data: str, as_json: bool) -> "FitReport":
    from app.measurement.fit_report import reporting
    from physics.generators import result_of

    with in_english() if as_json else nullcontext():  # the JSON quotes how the file was read
        loaded = open_measurement(data, scene)
    steps = reporting(scene, loaded)
    with measurement_errors(data), progress(tr("Fitting"), 1) as reached:
        return result_of(steps, lambda done: reached(done.share))


def _show(report: "FitReport", as_json: bool) -> None:
    import orjson

    summary = report.summary
    if as_json:  # orjson writes null for a number that is not finite
        print(orjson.dumps(report.as_dict(), option=orjson.OPT_SERIALIZE_NUMPY).decode(), flush=True)
    else:
        say("")
        print(summary.text(), flush=True)
    for warning in summary.warnings:
        warn(warning)
