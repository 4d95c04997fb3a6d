"""`swinglab plot`."""

from typing import Annotated

import typer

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
from app.cli.progress import progress
from app.cli.status import report_energy, report_saved
from app.interruptions import hold_interruptions, interruptibly
from app.scene.errors import SceneError

FORMATS = ("png", "svg", "pdf")


def plot(
    scene_name: SceneArgument,
    until: Annotated[str, typer.Option(metavar="T", help='Simulated time to reach: 15, 2.5s, "2 min".')],
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="FOLDER", help="Where the figures go. Made if missing.")
    ],
    form: Annotated[str, typer.Option("--format", metavar="FORMAT", help="png, svg or pdf.")] = "png",
    overrides: Overrides = None,
    force: Force = False,
) -> None:
    """Write a scene's motion as figures for a report, with no window.

    q1, q2 ... and v1, v2 ... show each coordinate and rate against time; tip, phase and energy follow.
    Every member is drawn, or an even sample of 1,000 where there are more.

    \b
    Examples:
      swinglab plot classic --until 15 -o figures
      swinglab plot thousand --until 15 -o thousand --format pdf
    """
    from app.export.figures.traces import figure_names
    from app.export.figures.tracing import trace
    from app.run.scripted import ScriptedRun
    from app.run.simulation import Simulation
    from physics.integrate.solver import sample_of
    from physics.simulation import out_of_reach

    end = read_seconds(until, "--until")
    extension = form.strip().lower().removeprefix(".")
    if extension not in FORMATS:
        raise SceneError("--format", f"must be one of {', '.join(FORMATS)}", form)
    suffix = f".{extension}"
    scene = open_scene(scene_name, overrides)
    seconds = seconds_after(scene.t, end, "--until", until)
    names = figure_names(scene.mechanism.size)
    hold_interruptions()
    with output_folder(output) as folder:
        paths = [check_output(folder / f"{name}{suffix}", [], force, "-o") for name in names]
        replaceable = replaceable_files(force, *paths)
        with progress("Simulating", end, start=scene.t) as reached:
            if reason := out_of_reach(seconds, interruptibly(lambda: Simulation(scene, sample_of).dt)):
                raise SceneError("--until", reason, until)
            traces = interruptibly(lambda: trace(ScriptedRun(scene, end, report=report_energy), reached))
        with progress("Drawing", len(names)) as reached:
            from app.export.figures.drawing import write_figures

            saved = write_figures(traces, folder, suffix, reached, replaceable)
    report_saved(saved)
