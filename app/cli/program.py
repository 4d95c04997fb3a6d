"""The `swinglab` program. A new command is one file, and one entry in COMMANDS."""

from typing import Annotated

import typer

from app.cli.bifurcation import bifurcation
from app.cli.copy import copy
from app.cli.derive import derive
from app.cli.fit import fit
from app.cli.group import RootCommand, Subcommand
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
    fit,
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
    cls=RootCommand,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in COMMANDS:
    program.command(cls=Subcommand)(reporting_errors(command))


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("swinglab", version("swinglab"))
        raise typer.Exit


@program.callback()
def swinglab(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit."),
    ] = False,
    language: Annotated[  # `RootCommand` reads it
        str | None,
        typer.Option(
            "--lang",
            metavar="CODE",
            help="Use this language: en for English, or ja for Japanese. Every command takes this option. "
            "You can also set the variable SWINGLAB_LANG.",
        ),
    ] = None,
) -> None:
    """Swinglab is a real-time lab for the double pendulum and robot arms.

    \b
    Start here:
      swinglab                       Open the window. Drag a bob, or press H for help.
      swinglab play thousand         Watch a thousand almost equal starts move apart.
      swinglab play chaos-lesson     Give a lesson. PageDown shows the next slide.
      swinglab scenes                List the presets.
      swinglab simulate classic --until 15 -o run.csv
      swinglab render thousand --until 20 -o burst.mp4

    To read about one command, run `swinglab COMMAND --help`.
    """
