"""`swinglab derive`."""

import io
import sys
from typing import Annotated

import typer

from app.cli.options import Overrides, SceneArgument, open_scene, read_choice

FORMATS = ("text", "latex", "markdown", "python")


def derive(
    scene_name: SceneArgument,
    form: Annotated[
        str, typer.Option("--format", metavar="FORMAT", help=f"One of {', '.join(FORMATS)}.")
    ] = "text",
    overrides: Overrides = None,
) -> None:
    """Derive a scene's equations of motion, step by step.

    The python format is a module with acceleration(q, v), holding the scene's numbers.

    \b
    Examples:
      swinglab derive classic
      swinglab derive kapitza --format latex > kapitza.tex
      swinglab derive arm --set parameters.m2=2 --format python > arm.py
    """
    form = read_choice(form, "--format", FORMATS)
    scene = open_scene(scene_name, overrides)

    from app.scene.caption import caption_of
    from physics.symbolic import formats

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a local code page has no dotted letters
    print(formats.derive(scene.mechanism, form, caption_of(scene).title), end="")
