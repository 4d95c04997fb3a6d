"""`swinglab bifurcation`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.analysis import analysis_errors
from app.cli.driven import (
    MOST_PERIODS,
    MOST_POINTS,
    Period,
    advising_period,
    follow_and_save,
    read_period,
    warn_if_out_of_step,
)
from app.cli.options import (
    Force,
    Overrides,
    SceneArgument,
    check_output,
    open_scene,
    read_whole,
    reading_option,
    replaceable_files,
    warn_of_radians,
)
from app.cli.progress import progress
from app.cli.status import report_energy
from app.scene.errors import SceneError
from app.scene.limits import LONGEST_DURATION
from swinglab_language import tr

if TYPE_CHECKING:
    from app.scene.scene import Scene
    from physics.arrays import Array
    from physics.chaos.bifurcation import Bifurcation
    from physics.chaos.dynamics import Dynamics
    from physics.mechanisms.description import Parameter

MOST_VALUES = 10_000


def bifurcation(
    scene_name: SceneArgument,
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="FILE", help="Write this .png or .csv file.")
    ],
    vary: Annotated[
        str | None, typer.Option(metavar="NAME", help="Vary this parameter, such as gamma.")
    ] = None,
    span: Annotated[
        str | None,
        typer.Option("--range", metavar="FROM:TO", help="Give the first and last values of the parameter."),
    ] = None,
    count: Annotated[str, typer.Option(metavar="N", help="Use this many evenly spaced values.")] = "1000",
    skip: Annotated[
        str, typer.Option(metavar="A", help="Leave out this many periods while the motion settles.")
    ] = "200",
    keep: Annotated[
        str, typer.Option(metavar="B", help="Keep this many periods after the skipped ones.")
    ] = "100",
    show: Annotated[
        str | None, typer.Option(metavar="NAME", help="Plot this variable in a .png file, such as q1 or v1.")
    ] = None,
    period: Period = None,
    overrides: Overrides = None,
    force: Force = False,
) -> None:
    """Write the bifurcation diagram of a driven system, as a picture or a table.

    For each value of the parameter, the system is run from the scene's start. It gives one point at the end
    of each period of the drive. The table has the columns value,q1..,v1.., and its angles are from -pi to pi.
    If you leave out --vary, --range or --show, the scene's setting for the diagram in the window is used.

    \b
    Examples:
      swinglab bifurcation period-doubling --vary gamma --range 1.06:1.087 -o cascade.png
      swinglab bifurcation period-doubling --vary gamma --range 1.03:1.53 --show v1 -o wide.png
      swinglab bifurcation period-doubling --vary omega --range 5:8 --count 200 --skip 100 -o omega.csv
    """
    import numpy as np

    from app.run.build import dynamics_of
    from app.scene.bifurcation import shown_variable, varied_parameter
    from physics.arrays import ensemble_of
    from physics.chaos.bifurcation import Bifurcation
    from physics.chaos.stroboscopic import StroboscopicSection

    path = check_output(output, (".png", ".csv"), force, "-o")
    replaceable = replaceable_files(force, path)
    members = read_whole(count, "--count", 1, MOST_VALUES)
    skipped = read_whole(skip, "--skip", 0, MOST_PERIODS)
    kept = read_whole(keep, "--keep", 1, MOST_PERIODS)
    if members * kept > MOST_POINTS:
        reason = tr(
            "with {count:,} values, this would give over {most:,} points; lower --keep or --count",
            count=members,
            most=MOST_POINTS,
        )
        raise SceneError("--keep", reason, keep)
    seconds = read_period(period)
    scene = open_scene(scene_name, overrides)
    mechanism = scene.mechanism
    view = scene.view
    parameter = (
        varied_parameter(mechanism, view.bifurcation_vary)
        if vary is None
        else varied_parameter(mechanism, vary, "--vary")
    )
    variable = (
        shown_variable(mechanism, view.bifurcation_show)
        if show is None
        else shown_variable(mechanism, show, "--show")
    )
    low, high = _scene_range(scene, parameter) if span is None else _read_range(span, parameter.unit)
    if members == 1 and low != high:
        raise SceneError("--count", tr("must be 2 or more, to hold both ends of the range"), count)
    values = np.linspace(low, high, members)

    with analysis_errors(scene_name, vary=parameter.name), progress(tr("Simulating"), 1) as reached:
        dynamics = replace(dynamics_of(scene), report=report_energy)
        periods = _periods(dynamics, parameter.name, values, seconds)
        section = StroboscopicSection(mechanism, scene.t, periods, range(skipped + 1, skipped + kept + 1))
        diagram = Bifurcation(dynamics, ensemble_of(scene.q, scene.v), parameter.name, values, section)
        _check_reach(diagram)

        def content() -> bytes:
            if path.suffix.lower() == ".csv":
                from app.export.section_table import bifurcation_csv

                return bifurcation_csv(diagram, mechanism)

            from app.export.figures.driven import bifurcation_png

            return bifurcation_png(diagram, scene, variable)

        follow_and_save(section, map(reached, diagram.follow()), content, path, replaceable)


def _scene_range(scene: "Scene", parameter: "Parameter") -> tuple[float, ...]:
    """The view's range belongs to the view's parameter. Any other has the range of its slider."""
    from app.scene.bifurcation import varied_parameter

    view = scene.view
    if view.bifurcation_range and parameter == varied_parameter(scene.mechanism, view.bifurcation_vary):
        return view.bifurcation_range
    return parameter.usual


def _read_range(text: str, unit: str) -> tuple[float, float]:
    from app.scene.readers import bounded
    from app.scene.text.quantities import looks_like_degrees

    ends = text.split(":")
    if len(ends) != 2:
        raise SceneError("--range", tr("write two values with a colon between, as in 1.06:1.087"), text)
    with reading_option("--range"):
        low, high = map(bounded(unit), ends)
    if low > high:
        raise SceneError("--range", tr("must have the lower value first"), text)
    if unit == "rad" and any(map(looks_like_degrees, ends)):
        warn_of_radians("--range", text, low, high)
    return low, high


def _periods(dynamics: "Dynamics", name: str, values: "Array", given: float | None) -> "Array":
    import numpy as np

    from physics.chaos.drive import changes_period, drive_periods

    if given is None:
        with advising_period():
            return drive_periods(dynamics, name, values)
    if changes_period(dynamics, name, values):
        reason = tr(
            "cannot suit every value, since {name} changes the period of a drive; leave it out", name=name
        )
        raise SceneError("--period", reason, given)
    warn_if_out_of_step(dynamics, given)
    return np.full(len(values), given)


def _check_reach(diagram: "Bifurcation") -> None:
    from physics.simulation import why_too_long

    section = diagram.section
    seconds = section.end() - section.origin
    step = min(dynamics.solver(rows, section.origin).dt for dynamics, rows, _ in diagram.batches)
    too_long = tr("takes over {limit:g} s", limit=LONGEST_DURATION) if seconds > LONGEST_DURATION else None
    if reason := too_long or why_too_long(seconds, step):
        message = tr(
            "a run of {count:,} periods of {period:.6g} s {reason}; lower --skip and --keep",
            count=section.numbers[-1],
            period=section.periods.max(),
            reason=reason,
        )
        raise SceneError("", message)
