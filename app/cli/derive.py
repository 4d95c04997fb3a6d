"""`swinglab derive`."""

from typing import Annotated

import typer

from app.cli.options import (
    Force,
    Overrides,
    SceneArgument,
    check_output,
    open_scene,
    read_choice,
    replaceable_files,
)
from app.cli.status import report_saved
from app.files import write_atomically
from app.interruptions import hold_interruptions
from app.scene.errors import SceneError

FORMATS = {".txt": "text", ".tex": "latex", ".md": "markdown", ".py": "python"}


def derive(
    scene_name: SceneArgument,
    form: Annotated[
        str | None,
        typer.Option(
            "--format", metavar="FORMAT", help=f"One of {', '.join(FORMATS.values())}. [default: text]"
        ),
    ] = None,
    output: Annotated[
        str | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="A .txt, .tex, .md or .py file, which sets the format."
        ),
    ] = None,
    textbook: Annotated[
        bool, typer.Option("--textbook", help="As on the blackboard: without what is zero in this scene.")
    ] = False,
    overrides: Overrides = None,
    force: Force = False,
) -> None:
    """Derive a scene's equations of motion, step by step.

    The python format is a module with acceleration(q, v), holding the scene's numbers.

    \b
    Examples:
      swinglab derive classic
      swinglab derive classic --textbook
      swinglab derive kapitza -o kapitza.tex
      swinglab derive arm --set parameters.m2=2 -o arm.py
    """
    path = None if output is None else check_output(output, FORMATS, force, "-o")
    replaceable = replaceable_files(force, path)
    implied = FORMATS[path.suffix.lower()] if path else "text"
    chosen = implied if form is None else read_choice(form, "--format", FORMATS.values())
    if path and chosen != implied:
        advice = "leave out --format, or change the extension"
        raise SceneError("--format", f"{path} is a name for {implied}; {advice}", form)
    if textbook and chosen == "python":
        raise SceneError("--textbook", "is for text, LaTeX and Markdown; a Python module has no steps")
    scene = open_scene(scene_name, overrides)

    from app.scene.caption import caption_of
    from physics.symbolic import formats

    title = caption_of(scene).title
    if textbook:
        derivation = formats.derive_textbook(scene.mechanism, chosen, title, scene.control.law != "none")
    else:
        derivation = formats.derive(scene.mechanism, chosen, title)
    if path is None:
        print(derivation, end="")
        return
    hold_interruptions()
    saved = write_atomically(path, derivation.encode(errors="backslashreplace"), replaceable)
    report_saved([saved], f"Saved {path}")
