"""What happens before a command runs: the language is chosen, and the command line is read."""

from collections.abc import Sequence
from typing import Any

import typer
from typer.core import TyperGroup

from app.cli.status import BAD_INPUT, say
from app.language import OPTION, use_requested_language
from app.scene.errors import SceneError

DEFAULT_COMMAND = ("play", "classic")


class Program(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        language, others = _split_language(args)
        try:
            use_requested_language(language)
        except SceneError as error:
            say(f"Error: {error}")
            raise typer.Exit(BAD_INPUT) from None
        return super().parse_args(ctx, others or list(DEFAULT_COMMAND))


def _split_language(arguments: Sequence[str]) -> tuple[str | None, list[str]]:
    """The value of --lang, and the other arguments. It is read first, so that help and errors can use it."""
    language = None
    others: list[str] = []
    remaining = iter(arguments)
    for argument in remaining:
        name, equals, value = argument.partition("=")
        if argument == "--":
            others += [argument, *remaining]
        elif name == OPTION:
            language = value if equals else next(remaining, "")
        else:
            others.append(argument)
    return language, others
