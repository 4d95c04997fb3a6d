"""The argument that is a scene or a take."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.status import warn

if TYPE_CHECKING:
    from app.world.source import Source

SourceArgument = Annotated[
    str,
    typer.Argument(
        metavar="SCENE|TAKE",
        help="Give the name of a preset (see `swinglab scenes`), a TOML file or a .take file. "
        "A take is a saved record of what you did in the window.",
    ),
]


def open_source(name: str, overrides: Sequence[str] | None) -> "Source":
    from app.world.source import load_source

    return load_source(name, overrides or (), warn)
