"""`swinglab copy`."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.options import Force, check_output, output_folder, replaceable_files
from app.cli.status import report_saved
from app.files import Saved, write_atomically
from app.interruptions import hold_interruptions
from swinglab_language import tr


def copy(
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="Give the name of a preset, chaos-lesson or made-up-swing.")
    ],
    output: Annotated[
        str,
        typer.Option(
            "--output",
            "-o",
            metavar="PATH",
            help="Write a preset to a .toml file, the measurement to a .csv file, or the lesson to a folder.",
        ),
    ],
    force: Force = False,
) -> None:
    """Copy a preset, the lesson on chaos or the made-up measurement.

    \b
    Examples:
      swinglab copy chaos-lesson -o my-lesson
      swinglab copy thousand -o mine.toml
      swinglab copy made-up-swing -o swing.csv
    """
    from app.scene.lessons import SHIPPED_LESSON, shipped_lesson, slide_files
    from app.scene.presets import SHIPPED_MEASUREMENT, presets, shipped_measurement
    from app.scene.readers import one_of

    chosen = one_of([SHIPPED_LESSON, SHIPPED_MEASUREMENT, *presets()])(name)
    if chosen == SHIPPED_LESSON:
        with output_folder(output) as folder:
            saved = _copy_files({file: folder / file.name for file in slide_files(shipped_lesson())}, force)
    elif chosen == SHIPPED_MEASUREMENT:
        saved = _copy_files({shipped_measurement(): Path(output)}, force)
    else:
        saved = _copy_files({presets()[chosen]: Path(output)}, force)
    report_saved(saved, tr("Saved {path}", path=output))


def _copy_files(targets: dict[Path, Path], force: bool) -> list[Saved]:
    """Every target is checked before any is written."""
    checked = {file: check_output(target, [file.suffix], force, "-o") for file, target in targets.items()}
    replaceable = replaceable_files(force, *checked.values())
    hold_interruptions()
    return [write_atomically(target, _content(file), replaceable) for file, target in checked.items()]


def _content(file: Path) -> bytes:
    from app.scene.presets import with_translated_words

    return with_translated_words(file.read_bytes()) if file.suffix == ".toml" else file.read_bytes()
