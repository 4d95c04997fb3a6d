"""The pages of --help, made from each command's docstring and options.

Typer can neither translate them nor wrap Japanese. Its classes differ between releases, hence `Any`.
"""

import inspect
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from app.language import OPTION
from swinglab_language import tr
from swinglab_language.columns import padded, wrapped

INDENT = "  "
AS_WRITTEN = "\b\n"  # begins a paragraph whose lines are not joined

# Within such a paragraph: a heading, or the remark beside an example.
WORDS_AMONG_EXAMPLES = re.compile(r"^\S.*|(?:(?<=\S  )|(?<=   ))\S.*", re.MULTILINE)

Translate = Callable[[str], str]
Row = tuple[str, str]


def help_page(context: Any, translate: Translate = tr) -> str:
    """Each text that is written in a docstring or as `help=` goes through `translate`."""
    command = context.command
    width = context.make_formatter().width
    parameters = command.get_params(context)
    if context.parent:
        parameters = [*parameters, *(each for each in context.parent.command.params if OPTION in each.opts)]
    arguments = [(each.metavar, _description(each, translate)) for each in parameters if _is_argument(each)]
    options = [
        (each.get_help_record(context)[0], _description(each, translate))
        for each in parameters
        if not _is_argument(each)
    ]
    commands = [(name, translate(_paragraphs(each)[0])) for name, each in _subcommands(command).items()]

    parts = [usage_line(context), *(_paragraph(each, width, translate) for each in _paragraphs(command))]
    for heading, rows in (
        (tr("Arguments:"), arguments),
        (tr("Options:"), options),
        (tr("Commands:"), commands),
    ):
        if rows:
            parts.append("\n".join([heading, *_table(rows, width)]))
    return "\n\n".join(parts)


def usage_line(context: Any) -> str:
    words = [context.command_path, "[OPTIONS]"]
    words += [each.metavar for each in context.command.params if _is_argument(each)]
    if _subcommands(context.command):
        words.append("[COMMAND] [ARGS]...")
    return tr("Usage: {command}", command=" ".join(words))


def _is_argument(parameter: Any) -> bool:
    return bool(parameter.param_type_name == "argument")


def _subcommands(command: Any) -> dict[str, Any]:
    return getattr(command, "commands", {})


def _paragraphs(command: Any) -> list[str]:
    paragraphs = inspect.cleandoc(command.help).split("\n\n")
    return [each if each.startswith(AS_WRITTEN) else " ".join(each.split()) for each in paragraphs]


def _paragraph(text: str, width: int, translate: Translate) -> str:
    if text.startswith(AS_WRITTEN):
        text = WORDS_AMONG_EXAMPLES.sub(lambda words: translate(words[0]), text.removeprefix(AS_WRITTEN))
        lines = text.splitlines()
    else:
        lines = wrapped(translate(text), width - len(INDENT))
    return "\n".join(INDENT + line for line in lines)


def _description(parameter: Any, translate: Translate) -> str:
    parts = [translate(parameter.help)]
    if parameter.required:
        parts.append(tr("[required]"))
    elif isinstance(parameter.default, str):
        parts.append(tr("[default: {value}]", value=parameter.default))
    if isinstance(parameter.envvar, str):
        parts.append(tr("[variable: {name}]", name=parameter.envvar))
    return " ".join(parts)


def _table(rows: Sequence[Row], width: int) -> Iterator[str]:
    margin = len(INDENT) + max(len(name) for name, _ in rows) + 2
    for name, description in rows:
        for number, line in enumerate(wrapped(description, width - margin)):
            yield padded("" if number else INDENT + name, margin) + line
