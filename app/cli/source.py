"""The argument that is a scene or a take."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.options import open_scene
from app.cli.status import warn

if TYPE_CHECKING:
    from app.scene.scene import Scene
    from app.world.take.take import Take

SourceArgument = Annotated[
    str,
    typer.Argument(
        metavar="SCENE|TAKE", help="A preset's name (see `swinglab scenes`), a TOML file or a .take file."
    ),
]


def open_source(name: str, overrides: Sequence[str] | None) -> "Scene | Take":
    from app.world.take.take import is_take, load_take

    if is_take(name):
        return load_take(name, overrides or (), warn)
    return open_scene(name, overrides)
