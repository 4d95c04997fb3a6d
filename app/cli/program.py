"""The `swinglab` program. A new command is one file, and one entry in COMMANDS."""

from typing import Annotated

import typer

from app.cli.bifurcation import bifurcation
from app.cli.copy import copy
from app.cli.derive import derive
from app.cli.group import Program
from app.cli.linearise import linearise
from app.cli.lyapunov import lyapunov
from app.cli.map import map
from app.cli.modes import modes
from app.cli.play import play
from app.cli.plot import plot
from app.cli.poincare import poincare
from app.cli.render import render
from app.cli.scenes import scenes
from app.cli.simulate import simulate
from app.cli.status import reporting_errors
from app.cli.terms import terms

COMMANDS = (
    play,
    scenes,
    copy,
    simulate,
    render,
    plot,
    terms,
    derive,
    modes,
    linearise,
    lyapunov,
    poincare,
    bifurcation,
    map,
)

# Plain help and errors: boxes would cut a long key or path in two.
program = typer.Typer(
    cls=Program,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in COMMANDS:
    program.command()(reporting_errors(command))


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"swinglab {version('swinglab')}")
        raise typer.Exit


@program.callback()
def swinglab(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit."),
    ] = False,
    language: Annotated[  # `Program` reads it
        str | None,
        typer.Option(
            "--lang",
            metavar="CODE",
            help="Use this language: en for English, or ja for Japanese. Every command takes this option. "
            "You can also set the variable SWINGLAB_LANG.",
        ),
    ] = None,
) -> None:
    """A real-time lab for the double pendulum and robot arms.

    \b
    Start here:
      swinglab                       open the window; drag a bob, press H for help
      swinglab play thousand         watch a thousand near-identical starts part
      swinglab play chaos-lesson     give a lesson with PageDown
      swinglab scenes                list the presets
      swinglab simulate classic --until 15 -o run.csv
      swinglab render thousand --until 20 -o burst.mp4

    `swinglab COMMAND --help` describes a command.
    """
