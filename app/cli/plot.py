"""`swinglab plot`."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.controller import ControllerFile, running_controller, under_controller
from app.cli.measurement import measurement_errors, open_measurement
from app.cli.options import (
    Degrees,
    FigureFormat,
    Force,
    Overrides,
    SceneArgument,
    check_output,
    open_scene,
    output_folder,
    read_figure_suffix,
    read_seconds,
    replaceable_files,
    seconds_after,
)
from app.cli.planning import planned
from app.cli.progress import progress
from app.cli.status import report_energy, report_saved, warn_of
from app.interruptions import hold_interruptions, interruptibly
from app.scene.errors import SceneError
from swinglab_language import tr

if TYPE_CHECKING:
    from app.export.figures.traces import Traces
    from app.measurement.loading import LoadedMeasurement
    from app.scene.scene import Scene


def plot(
    scene_name: SceneArgument,
    output: Annotated[
        str,
        typer.Option(
            "--output",
            "-o",
            metavar="FOLDER",
            help="Write the figures in this folder. It is made if it is missing.",
        ),
    ],
    until: Annotated[
        str | None, typer.Option(metavar="T", help='Simulate up to this time, such as 15, 2.5s or "2 min".')
    ] = None,
    data: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="Draw this measurement too. The simulation starts from it, "
            "and runs to its end unless you give --until.",
        ),
    ] = None,
    form: FigureFormat = "png",
    degrees: Degrees = False,
    controller: ControllerFile = None,
    overrides: Overrides = None,
    force: Force = False,
) -> None:
    """Write a scene's motion as figures for a report, with no window.

    The figures q1, q2 ... show each coordinate against time, and v1, v2 ... show each rate. There are also
    the figures tip, phase and energy. A run with motors adds the figures torque and error. The figure error
    gives the overshoot and the settling time.

    Every member of an ensemble is drawn. If there are more than 1,000, an even sample of 1,000 is drawn.
    Each compared run is drawn too.

    \b
    Examples:
      swinglab plot classic --until 15 -o figures
      swinglab plot thousand --until 15 -o thousand --format pdf
      swinglab plot methods --until 15 -o methods --degrees
      swinglab plot classic --data made-up-swing --until 3 -o beside
    """
    from app.export.figures.measured_traces import measured_traces
    from app.export.figures.traces import figure_names
    from app.run.scripted import ScriptedRun

    if until is None and data is None:
        raise SceneError("--until", tr("is missing; give the time to reach, as in --until 15"))
    end = 0.0 if until is None else read_seconds(until, "--until")
    suffix = read_figure_suffix(form)
    scene = open_scene(scene_name, overrides, shows_compared=True)
    loaded = None if data is None else open_measurement(data, scene)
    if loaded:
        scene = _started_beside(scene, loaded, overrides or ())
        end = float(loaded.measurement.t[-1]) if until is None else end
    scene = under_controller(scene, controller)
    seconds_after(scene.t, end, "--until", until)
    names = figure_names(ScriptedRun(scene, end))
    hold_interruptions()
    with output_folder(output) as folder:
        paths = [check_output(folder / f"{name}{suffix}", [], force, "-o") for name in names]
        replaceable = replaceable_files(force, *paths)
        scene = interruptibly(partial(planned, scene, shows_compared=True))
        with (
            running_controller(scene, controller, end),
            progress(tr("Simulating"), end, start=scene.t) as reached,
        ):
            traces = interruptibly(lambda: _traces(scene, end, until, reached))
        if loaded:
            traces = replace(traces, measured=measured_traces(loaded, scene, end))
        with progress(tr("Drawing"), len(names)) as reached:
            from app.export.figures.drawing import write_figures

            saved = write_figures(replace(traces, degrees=degrees), folder, suffix, reached, replaceable)
    report_saved(saved)


def _started_beside(scene: "Scene", loaded: "LoadedMeasurement", overrides: Sequence[str]) -> "Scene":
    from app.measurement.alignment import sets_start, started_at_measurement, with_recorded_torques

    scene = with_recorded_torques(scene, loaded.measurement)
    if sets_start(overrides):
        return scene
    with measurement_errors(str(loaded.path)):
        return started_at_measurement(scene, loaded.measurement)


def _traces(scene: "Scene", end: float, until: str | None, reached: Callable[[float], None]) -> "Traces":
    """A compared run that goes wrong is only warned of."""
    from app.export.figures.tracing import trace
    from app.run.compared.parts import compared_parts
    from app.run.scripted import ScriptedRun
    from app.run.simulation import Simulation
    from physics.errors import Runaway
    from physics.integrate.solver import sample_of
    from physics.simulation import why_too_long

    def check_reach(start: "Scene", label: str | None = None) -> None:
        if reason := why_too_long(end - scene.t, Simulation(start, sample_of).dt):
            raise SceneError("--until", reason if label is None else of_run(label, reason), until)

    def of_run(label: str, fault: object) -> str:
        return tr("for {label}, {fault}", label=label, fault=fault)

    def report_for(label: str, fault: object) -> None:
        report_energy(of_run(label, fault))

    check_reach(scene)
    run = ScriptedRun(scene, end, report=report_energy)
    compared = compared_parts(run)
    for each in compared:
        each.parts = [replace(part, report=partial(report_for, each.label)) for part in each.parts]
        with suppress(Runaway):  # which it meets again when it is followed
            check_reach(each.parts[0].scene, each.label)
    traces = trace(run, reached, compared)
    for each in compared:
        for fault in each.faults:
            warn_of(fault)
    return traces
