"""What happens before a command runs: the language is chosen, and the command line is read."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

from app.cli.help import help_page, usage_line
from app.cli.status import BAD_INPUT, say, say_error
from app.language import OPTION, use_requested_language
from app.scene.errors import SceneError
from swinglab_language import N_, tr

DEFAULT_COMMAND = ("play", "classic")

UsageError: Any = typer.BadParameter.__base__  # Typer gives it no public name

# Typer has no translations, so its messages are recognised by their English. Any other is left as it is.
TYPER_MESSAGES = (
    N_("Missing argument {name}."),
    N_("Missing option {name}."),
    N_("Missing command."),
    N_("No such command {name}."),
    N_("No such option: {name}"),
    N_("Option {name} requires an argument."),
    N_("Option {name} does not take a value."),
    N_("Got unexpected extra argument(s) ({name})"),
    N_("(Possible options: {name})"),
    N_("Did you mean {name}?"),
)


class Subcommand(TyperCommand):
    def get_help(self, ctx: Any) -> str:
        return help_page(ctx)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        with _reporting_usage_errors(ctx):
            return super().parse_args(ctx, args)


class RootCommand(TyperGroup):
    def get_help(self, ctx: Any) -> str:
        return help_page(ctx)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        language, others = _split_language(args)
        try:
            use_requested_language(language)
        except SceneError as error:
            say_error(error)
            raise typer.Exit(BAD_INPUT) from None
        _check_terminal()
        with _reporting_usage_errors(ctx):
            return super().parse_args(ctx, others or list(DEFAULT_COMMAND))

    def invoke(self, ctx: Any) -> Any:
        with _reporting_usage_errors(ctx):
            return super().invoke(ctx)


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


def _check_terminal() -> None:
    """Characters that a terminal lacks are printed as escapes. This says why, in words that it can show."""
    encoding = getattr(sys.stderr, "encoding", None) or "utf-8"
    try:
        tr("Options:").encode(encoding)
    except UnicodeEncodeError:
        say(  # not translated
            f"Warning: this terminal uses the encoding {encoding}, which cannot show the chosen language. "
            "Set the terminal to UTF-8, or add --lang en."
        )


@contextmanager
def _reporting_usage_errors(context: Any) -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        say(usage_line(context))
        say(tr("Try '{command} --help' for help.", command=context.command_path) + "\n")
        say_error(_translated(error.format_message()))
        raise typer.Exit(BAD_INPUT) from None


def _translated(message: str) -> str:
    for text in TYPER_MESSAGES:
        pattern = re.escape(text).replace(r"\{name\}", r"(?P<name>.+?)") + "(?= |$)"
        if found := re.search(pattern, message):
            message = message.replace(found[0], tr(text, **found.groupdict()))
    return message
