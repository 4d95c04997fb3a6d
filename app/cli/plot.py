"""`swinglab plot`."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.controller import ControllerFile, running_controller, under_controller
from app.cli.options import (
    Force,
    Overrides,
    SceneArgument,
    check_output,
    open_scene,
    output_folder,
    read_seconds,
    replaceable_files,
    seconds_after,
)
from app.cli.planning import planned
from app.cli.progress import progress
from app.cli.status import report_energy, report_saved, warn
from app.interruptions import hold_interruptions, interruptibly
from app.scene.errors import SceneError

if TYPE_CHECKING:
    from app.export.figures.traces import Traces
    from app.scene.scene import Scene

FORMATS = ("png", "svg", "pdf")


def plot(
    scene_name: SceneArgument,
    until: Annotated[str, typer.Option(metavar="T", help='Simulated time to reach: 15, 2.5s, "2 min".')],
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="FOLDER", help="Where the figures go. Made if missing.")
    ],
    form: Annotated[str, typer.Option("--format", metavar="FORMAT", help="png, svg or pdf.")] = "png",
    degrees: Annotated[bool, typer.Option("--degrees", help="Show angles in degrees, not radians.")] = False,
    controller: ControllerFile = None,
    overrides: Overrides = None,
    force: Force = False,
) -> None:
    """Write a scene's motion as figures for a report, with no window.

    q1, q2 ... and v1, v2 ... show each coordinate and rate against time; tip, phase and energy follow.
    A run with motors also gets torque, and error with its overshoot and settling time.
    Every member is drawn, or an even sample of 1,000 where there are more. So is each compared run.

    \b
    Examples:
      swinglab plot classic --until 15 -o figures
      swinglab plot thousand --until 15 -o thousand --format pdf
      swinglab plot methods --until 15 -o methods --degrees
    """
    from app.export.figures.traces import figure_names
    from app.run.scripted import ScriptedRun

    end = read_seconds(until, "--until")
    extension = form.strip().lower().removeprefix(".")
    if extension not in FORMATS:
        raise SceneError("--format", f"must be one of {', '.join(FORMATS)}", form)
    suffix = f".{extension}"
    scene = under_controller(open_scene(scene_name, overrides, shows_compared=True), controller)
    seconds_after(scene.t, end, "--until", until)
    names = figure_names(ScriptedRun(scene, end))
    hold_interruptions()
    with output_folder(output) as folder:
        paths = [check_output(folder / f"{name}{suffix}", [], force, "-o") for name in names]
        replaceable = replaceable_files(force, *paths)
        scene = interruptibly(partial(planned, scene, shows_compared=True))
        with (
            running_controller(scene, controller, end),
            progress("Simulating", end, start=scene.t) as reached,
        ):
            traces = interruptibly(lambda: _traces(scene, end, until, reached))
        with progress("Drawing", len(names)) as reached:
            from app.export.figures.drawing import write_figures

            saved = write_figures(replace(traces, degrees=degrees), folder, suffix, reached, replaceable)
    report_saved(saved)


def _traces(scene: "Scene", end: float, until: str, reached: Callable[[float], None]) -> "Traces":
    """A compared run that goes wrong is only warned of."""
    from app.export.figures.tracing import trace
    from app.run.compared_parts import compared_parts
    from app.run.scripted import ScriptedRun
    from app.run.simulation import Simulation
    from physics.errors import Runaway
    from physics.integrate.solver import sample_of
    from physics.simulation import out_of_reach

    def check_reach(start: "Scene", whose: str = "") -> None:
        if reason := out_of_reach(end - scene.t, Simulation(start, sample_of).dt):
            raise SceneError("--until", whose + reason, until)

    def report_for(label: str, fault: object) -> None:
        report_energy(f"for {label}, {fault}")

    check_reach(scene)
    run = ScriptedRun(scene, end, report=report_energy)
    compared = compared_parts(run)
    for each in compared:
        each.parts = [replace(part, report=partial(report_for, each.label)) for part in each.parts]
        with suppress(Runaway):  # which it meets again when it is followed
            check_reach(each.parts[0].scene, f"for {each.label}, ")
    traces = trace(run, reached, compared)
    for each in compared:
        for fault in each.faults:
            warn(f"{fault}.")
    return traces
