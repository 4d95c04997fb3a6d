"""`swinglab simulate`."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from math import isclose
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.analysis import Until
from app.cli.controller import ControllerFile, running_controller, under_controller
from app.cli.options import (
    Force,
    Overrides,
    SceneArgument,
    check_output,
    open_scene,
    read_seconds,
    replaceable_files,
    seconds_after,
)
from app.cli.planning import planned
from app.cli.progress import progress
from app.cli.status import report_energy, report_saved, say
from app.interruptions import hold_interruptions
from app.scene.errors import SceneError
from app.scene.limits import MOST_ROWS, MOST_SAMPLES, SHORTEST_STEP
from swinglab_language import tr

if TYPE_CHECKING:
    from app.export.response_text import LeadResponse
    from app.export.sampling import SampleTimes
    from app.export.tables import TableSample
    from app.run.simulation import Simulation


def simulate(
    scene_name: SceneArgument,
    until: Until,
    every: Annotated[
        str, typer.Option(metavar="DT", help="Set the time between samples, such as 0.1, 1/240 or 5ms.")
    ] = "0.01",
    output: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write this .csv or .npz file. Without this option, CSV is printed.",
        ),
    ] = None,
    controller: ControllerFile = None,
    extra: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAMES", help="Add more columns. Choose any of torque, reference, error and points."
        ),
    ] = None,
    overrides: Overrides = None,
    force: Force = False,
) -> None:
    """Write a scene's motion as a table, with no window.

    A sample is taken every DT, beginning at the scene's start.t, and the last one is at exactly T.
    DT never changes the motion. Each sample has one row for each member of the ensemble.
    The values are in SI units and radians, in these columns:

    \b
      t,member,q1,q2,v1,v2,kinetic,potential,energy,work,heat

    \b
    Examples:
      swinglab simulate classic --until 15 -o run.csv
      swinglab simulate thousand --until 20 --every 1/60 -o run.npz
      swinglab simulate arm --until 5 --set parameters.b2=0.1
      swinglab simulate reach --until 4 --extra "torque,reference,error" -o reach.csv
    """
    from app.export.extra_columns import read_extras
    from app.export.response_text import LeadResponse
    from app.export.sampling import SampleTimes
    from app.export.tables import TABLES, save_table, write_csv
    from app.run.build import memory_rows
    from app.run.footprint import Footprint
    from app.run.simulation import Simulation
    from physics.integrate.solver import sample_of
    from physics.simulation import why_too_long

    end = read_seconds(until, "--until")
    interval = read_seconds(every, "--every", SHORTEST_STEP)
    path = None if output is None else check_output(output, TABLES, force, "-o")
    replaceable = replaceable_files(force, path)
    scene = under_controller(open_scene(scene_name, overrides), controller, shows_compared=False)
    extras = read_extras(extra or [], scene)
    seconds = seconds_after(scene.t, end, "--until", until)
    times = SampleTimes(end, interval, scene.t)
    rows = times.count * scene.ensemble.count
    if times.count > MOST_SAMPLES or rows > MOST_ROWS:
        reason = tr(
            "with --until {until}, this makes {samples:,} samples and {rows:,} rows, "
            "and the limits are {most_samples:,} and {most_rows:,}; sample less often",
            until=until,
            samples=times.count,
            rows=rows,
            most_samples=MOST_SAMPLES,
            most_rows=MOST_ROWS,
        )
        raise SceneError("--every", reason, every)

    scene = planned(scene)
    prints_to_terminal = path is None and sys.stdout.isatty()
    with (
        running_controller(scene, controller, end),
        progress(tr("Simulating"), end, show=not prints_to_terminal, start=scene.t) as reached,
    ):
        dt = Simulation(scene, sample_of).dt
        if fault := why_too_long(seconds, dt):
            raise SceneError("--until", fault, until)
        Footprint(_copies_held(times, dt)).check(
            scene.mechanism, scene.ensemble, memory_rows=memory_rows(scene)
        )
        simulation = Simulation(scene, report=report_energy)
        response = LeadResponse() if "error" in extras else None
        samples = _samples(simulation, times, reached, extras, response)
        saved = []
        if path is None:
            write_csv(sys.stdout.buffer, samples)
        else:
            hold_interruptions()
            saved.append(save_table(path, samples, replaceable))
    for line in response.lines(simulation) if response else []:
        say(line)
    if saved:
        report_saved(saved)


def _copies_held(times: "SampleTimes", dt: float) -> int:
    """A sample between two steps is a copy of the ensemble, and is held until the next has been made."""
    steps = [(t - times.start) / dt for t in islice(times, 3)]
    return 1 + sum(not isclose(each, round(each)) for each in steps)


def _samples(
    simulation: "Simulation",
    times: Iterable[float],
    reached: Callable[[float], None],
    extras: Sequence[str],
    response: "LeadResponse | None",
) -> Iterator["TableSample"]:
    from app.export.extra_columns import extra_columns
    from app.export.tables import TableSample

    scene = simulation.scene
    for t in times:
        while not simulation.step_towards(t):
            reached(simulation.solver.time)
        reached(t)
        if response:
            response.add(simulation, t)
        columns = [extra_columns(name, simulation, t) for name in extras]
        yield TableSample(t, scene.mechanism, simulation.rows_at(t), scene.varied_parameters, columns)
    simulation.solver.check_energy(t)
