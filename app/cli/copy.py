"""`swinglab copy`."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.options import Force, check_output, output_folder, replaceable_files
from app.cli.status import report_saved
from app.files import Saved, write_atomically
from app.interruptions import hold_interruptions


def copy(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A preset's name, or chaos-lesson.")],
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="PATH", help="A .toml file, or a folder for the lesson.")
    ],
    force: Force = False,
) -> None:
    """Copy a preset or the lesson on chaos, as a starting point for your own.

    \b
    Examples:
      swinglab copy chaos-lesson -o my-lesson
      swinglab copy thousand -o mine.toml
    """
    from app.scene.lessons import SHIPPED_LESSON, shipped_lesson, slide_files
    from app.scene.presets import presets
    from app.scene.readers import one_of

    chosen = one_of([SHIPPED_LESSON, *presets()])(name)
    if chosen == SHIPPED_LESSON:
        with output_folder(output) as folder:
            saved = _copy_files({file: folder / file.name for file in slide_files(shipped_lesson())}, force)
    else:
        saved = _copy_files({presets()[chosen]: Path(output)}, force)
    report_saved(saved, f"Saved {output}")


def _copy_files(targets: dict[Path, Path], force: bool) -> list[Saved]:
    """Every target is checked before any is written."""
    checked = {file: check_output(target, [".toml"], force, "-o") for file, target in targets.items()}
    replaceable = replaceable_files(force, *checked.values())
    hold_interruptions()
    return [write_atomically(target, file.read_bytes(), replaceable) for file, target in checked.items()]
