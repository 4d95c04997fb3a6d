"""What the chaos commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from app.cli.options import read_seconds
from app.files import Draft
from app.scene.errors import SceneError
from app.scene.limits import SHORTEST_STEP

Until = Annotated[
    str, typer.Option(metavar="T", help='Simulate up to this time, such as 15, 2.5s or "2 min".')
]


def read_until(text: str) -> float:
    return read_seconds(text, "--until", SHORTEST_STEP)


@contextmanager
def analysis_errors(scene: str, **typed: str) -> Iterator[None]:
    """Restate the errors of an analysis in the command's terms. `typed` is the text given for each option."""
    from physics import InvalidValue, NotApplicable

    try:
        yield
    except NotApplicable as error:
        raise SceneError("", str(error), source=scene) from None
    except InvalidValue as error:
        if error.key not in typed:
            raise
        raise SceneError(f"--{error.key}", error.reason, typed[error.key]) from None


def keep_partial(path: Path, content: bytes) -> Path:
    """Write unfinished work under the partial name of `path`, and return that."""
    with Draft(path) as draft:
        draft.file.write(content)
        draft.file.close()
        draft.keep()
    return draft.path
