"""`swinglab poincare`."""

from typing import Annotated

import typer

from app.cli.analysis import Until, analysis_errors, read_until
from app.cli.options import (
    Force,
    Overrides,
    SceneArgument,
    check_output,
    open_scene,
    read_whole,
    seconds_after,
)
from app.cli.progress import progress
from app.cli.status import say, warn
from app.files import write_atomically
from app.scene.errors import SceneError
from app.scene.limits import SHORTEST_STEP

MOST_CROSSINGS = 10_000_000


def poincare(
    scene_name: SceneArgument,
    until: Until,
    output: Annotated[str, typer.Option("--output", "-o", metavar="FILE", help="A .png or .csv file.")],
    orbits: Annotated[
        str, typer.Option(metavar="N", help="The scene's own orbit, then others spread over its energy.")
    ] = "1",
    overrides: Overrides = None,
    force: Force = False,
) -> None:
    """Draw or tabulate a Poincare section.

    A point is a crossing of q1 = 0 (mod 2 pi) with v1 > 0. The picture shows q2 against its momentum p2.
    The table has the columns orbit,t,q1,q2,v1,v2, with angles from -pi to pi. The mechanism needs two
    coordinates and constant energy. A custom system that cannot be at q1 = 0, as where q1 is a radius,
    is cut at q2 = 0 with v2 > 0, and the picture shows q1 and p1.

    \b
    Examples:
      swinglab poincare classic --until 1000 -o section.csv
      swinglab poincare classic --set start.q=[0.9,1.2] --until 1000 --orbits 60 -o section.png
    """
    from app.export.section_table import section_csv
    from app.run.build import dynamics_of
    from physics.arrays import ensemble_of
    from physics.chaos.instruments import MOST_ORBITS, reachable
    from physics.chaos.poincare import crossing_rule, follow_section, with_companions

    end = read_until(until)
    path = check_output(output, (".png", ".csv"), force, "-o")
    count = read_whole(orbits, "--orbits", 1, MOST_ORBITS)
    scene = open_scene(scene_name, overrides)
    seconds = seconds_after(scene.t, end, "--until", until, SHORTEST_STEP)
    with analysis_errors(scene_name, until=until), progress("Following", end, start=scene.t) as reached:
        dynamics = dynamics_of(scene)
        rows = with_companions(dynamics, ensemble_of(scene.q, scene.v), count)
        end = reachable(dynamics, rows, end, start=scene.t)
        for section in follow_section(dynamics, rows, end, scene.t):
            reached(section.reached)
            # The total is judged early, from the rate so far.
            most_so_far = max(MOST_CROSSINGS / 100, MOST_CROSSINGS * (section.reached - scene.t) / seconds)
            if len(section.t) > most_so_far:
                raise SceneError("--until", f"would give over {MOST_CROSSINGS:,} crossings", until)
        if path.suffix.lower() == ".csv":
            content = section_csv(section)
        else:
            from app.export.figures.section import section_png

            content = section_png(section, scene, count)
    write_atomically(path, content)
    rule = crossing_rule(scene.mechanism)
    if not len(section.t):
        warn(f"nothing crossed {rule} in {seconds:g} s, so the section is empty.")
    elif section.drawn == 0:
        say(f"This system cannot be at q1 = 0, so the section is taken at {rule}.")
