"""`swinglab poincare`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.analysis import Until, analysis_errors, keep_partial, read_until
from app.cli.driven import MOST_PERIODS, Period, read_period
from app.cli.options import (
    Force,
    Overrides,
    SceneArgument,
    check_output,
    open_scene,
    read_whole,
    replaceable_files,
    seconds_after,
)
from app.cli.progress import progress
from app.cli.status import report_energy, report_saved, say, warn
from app.cli.stroboscopic import is_stroboscopic, save_stroboscopic
from app.files import kept_note, write_atomically
from app.interruptions import each_interruptibly, hold_interruptions
from app.scene.errors import SceneError
from app.scene.limits import SHORTEST_STEP
from swinglab_language import tr

if TYPE_CHECKING:
    from app.scene.scene import Scene
    from physics.chaos.poincare import Section

MOST_CROSSINGS = 10_000_000


def poincare(
    scene_name: SceneArgument,
    until: Until,
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="FILE", help="Write this .png or .csv file.")
    ],
    orbits: Annotated[
        str,
        typer.Option(
            metavar="N",
            help="Follow this many orbits. "
            "The first is the scene's own, and the others are spread over the section.",
        ),
    ] = "1",
    period: Period = None,
    skip: Annotated[
        str | None,
        typer.Option(metavar="A", help="Leave out this many periods of the drive while the motion settles."),
    ] = None,
    overrides: Overrides = None,
    force: Force = False,
) -> None:
    """Write a Poincare section, as a picture or a table.

    A driven system gives a point at the end of each period of its drive. The picture shows each coordinate
    against its rate. The table has the columns orbit,t,q1..,v1.., and its angles are from -pi to pi.

    Any other mechanism must have two coordinates and constant energy. It gives a point each time that it
    crosses q1 = 0 (mod 2 pi) with v1 > 0, and the picture shows q2 against its momentum p2.
    Some custom systems cannot be at q1 = 0, for example when q1 is a radius. Their section is taken at
    q2 = 0 with v2 > 0, and the picture shows q1 and p1.

    \b
    Examples:
      swinglab poincare classic --until 1000 -o section.csv
      swinglab poincare classic --set "start.q=[0.9, 1.2]" --until 1000 --orbits 60 -o section.png
      swinglab poincare strange-attractor --until 500 --orbits 200 --skip 4 -o attractor.png
    """
    from app.run.build import dynamics_of
    from physics import Runaway
    from physics.arrays import ensemble_of
    from physics.chaos.instruments import MOST_ORBITS, reachable
    from physics.chaos.poincare import crossing_rule, follow_section, with_companions

    end = read_until(until)
    path = check_output(output, (".png", ".csv"), force, "-o")
    replaceable = replaceable_files(force, path)
    count = read_whole(orbits, "--orbits", 1, MOST_ORBITS)
    interval = read_period(period)
    skipped = 0 if skip is None else read_whole(skip, "--skip", 0, MOST_PERIODS)
    scene = open_scene(scene_name, overrides)
    seconds = seconds_after(scene.t, end, "--until", until, SHORTEST_STEP)
    with analysis_errors(scene_name, until=until), progress(tr("Simulating"), end, start=scene.t) as reached:
        dynamics = replace(dynamics_of(scene), report=report_energy)
        if interval or is_stroboscopic(dynamics):
            save_stroboscopic(scene, dynamics, interval, end, count, skipped, reached, path, replaceable)
            return
        if skip is not None:
            raise SceneError("--skip", tr("counts the periods of a drive, and this system has none"), skip)
        rows = with_companions(dynamics, ensemble_of(scene.q, scene.v), count)
        end = reachable(dynamics, rows, end, start=scene.t)
        sections = follow_section(dynamics, rows, end, scene.t)
        hold_interruptions()
        section = None
        try:
            for section in each_interruptibly(sections):
                reached(section.reached)
                _check_crossings(section, (section.reached - scene.t) / seconds, until)
        except (KeyboardInterrupt, Runaway) as error:
            error.add_note(kept_note(_keep(section, scene, count, path) if section else "", path))
            raise
        assert section is not None
        saved = write_atomically(path, _content(section, scene, count, path), replaceable)
    rule = crossing_rule(scene.mechanism)
    if not len(section.t):
        warn(
            tr(
                "nothing crossed {rule} in {seconds:g} s, so the section is empty.",
                rule=rule,
                seconds=seconds,
            )
        )
    elif section.drawn == 0:
        say(tr("This system cannot be at q1 = 0, so the section is taken at {rule}.", rule=rule))
    report_saved([saved])


def _check_crossings(section: "Section", share_done: float, typed_end: str) -> None:
    """The total is judged early, from the rate so far."""
    most_so_far = max(MOST_CROSSINGS / 100, MOST_CROSSINGS * share_done)
    if len(section.t) > most_so_far:
        reason = tr("would give over {most:,} crossings; use a shorter time", most=MOST_CROSSINGS)
        raise SceneError("--until", reason, typed_end)


def _content(section: "Section", scene: "Scene", orbits: int, path: Path) -> bytes:
    if path.suffix.lower() == ".csv":
        from app.export.section_table import section_csv

        return section_csv(section)

    from app.export.figures.section import section_png

    return section_png(section, scene, orbits)


def _keep(section: "Section", scene: "Scene", orbits: int, path: Path) -> str:
    """Write an unfinished section under the partial name, and say what was kept."""
    if not len(section.t):
        return ""
    partial = keep_partial(path, _content(section, scene, orbits, path))
    return tr("The crossings up to t = {t:g} s are in {path}", t=section.reached, path=partial)
