"""`swinglab derive`."""

from contextlib import nullcontext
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
from swinglab_language import in_english, tr

FORMATS = {".txt": "text", ".tex": "latex", ".md": "markdown", ".py": "python"}


def derive(
    scene_name: SceneArgument,
    form: Annotated[
        str | None,
        typer.Option(
            "--format", metavar="FORMAT", help="Choose text, latex, markdown or python. [default: text]"
        ),
    ] = None,
    output: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write this .txt, .tex, .md or .py file. Its extension sets the format.",
        ),
    ] = None,
    textbook: Annotated[
        bool,
        typer.Option(
            "--textbook", help="Leave out the terms that are zero in this scene, as the blackboard does."
        ),
    ] = False,
    overrides: Overrides = None,
    force: Force = False,
) -> None:
    """Derive a scene's equations of motion, step by step.

    The python format writes a module with the function acceleration(q, v), which uses the scene's numbers.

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
        reason = tr(
            "{path} is a name for {form}; leave out --format, or change the extension",
            path=path,
            form=implied,
        )
        raise SceneError("--format", reason, form)
    if textbook and chosen == "python":
        raise SceneError("--textbook", tr("is for text, LaTeX and Markdown; a Python module has no steps"))
    scene = open_scene(scene_name, overrides)

    from app.scene.caption import caption_of
    from physics.symbolic import formats

    has_motors = scene.control.law != "none"
    with in_english() if chosen == "python" else nullcontext():
        title = caption_of(scene).title
        if textbook:
            derivation = formats.derive_textbook(scene.mechanism, chosen, title, has_motors)
        else:
            derivation = formats.derive(scene.mechanism, chosen, title)
    if path is None:
        print(derivation, end="")
        return
    hold_interruptions()
    saved = write_atomically(path, derivation.encode(errors="backslashreplace"), replaceable)
    report_saved([saved], tr("Saved {path}", path=path))
