"""Every text that a user can see: those that are marked in the source, the help, and the shipped scenes."""

import ast
import re
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

import typer

from app.cli.help import help_page
from app.cli.program import program

ROOT = Path(__file__).parents[2]
PACKAGES = ("app", "physics", "swinglab_language")

# The places of the context, the text and its plural among each function's arguments.
MARKERS = {"tr": (None, 0, None), "N_": (None, 0, None), "tr_in": (0, 1, None), "tr_count": (None, 0, 1)}

# Two words, a word beside a value, or one word with a capital.
PROSE = re.compile(r"[A-Za-z]{2,}[,:;.]? [a-z]{2}|[a-z]{3,}[,:]? \{\}|\} [a-z]{3,}|^[A-Z][a-z]+[.:…]?$")
NOT_TRANSLATED = "# not translated"  # at the end of a statement's line, or alone at the top of a file


class Text(NamedTuple):
    context: str | None
    text: str
    plural: str | None
    file: str


@cache
def sources():
    paths = sorted(path for package in PACKAGES for path in (ROOT / package).rglob("*.py"))
    texts = {path.relative_to(ROOT).as_posix(): path.read_text("utf-8") for path in paths}
    return [(name, text.splitlines(), ast.parse(text)) for name, text in texts.items()]


def all_texts():
    return [*marked_texts(), *scene_texts(), *help_texts()]


def marked_texts():
    for name, _, tree in sources():
        for call in filter(_is_marker, ast.walk(tree)):
            context, text, plural = (_literal(call, place) for place in MARKERS[call.func.id])
            if text is not None:
                yield Text(context, text, plural, name)


def scene_texts():
    for path in sorted((ROOT / "assets").rglob("*.toml")):
        for text in _words_in(tomllib.loads(path.read_text("utf-8"))):
            yield Text("scene", text, None, path.relative_to(ROOT).as_posix())


def help_texts():
    """Whatever a page of --help would translate."""
    root = typer.Context(typer.main.get_command(program), info_name="swinglab")
    contexts = [typer.Context(each, root, name) for name, each in root.command.commands.items()]
    for context in [root, *contexts]:
        file = context.command.callback.__module__.replace(".", "/") + ".py"
        yield from (Text(None, text, None, file) for text in _texts_in_help(context))


def _texts_in_help(context):
    found = []

    def collect(text):
        found.append(text)
        return text

    help_page(context, collect)
    return found


def unmarked_prose():
    """As `file:line: text`."""
    for name, lines, tree in sources():
        if not any(line.startswith(NOT_TRANSLATED) for line in lines):
            for line, text in _prose_in(tree, lines):
                yield f"{name}:{line}: {text}"


def _prose_in(node, lines):
    if isinstance(node, ast.Assert) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        return
    if isinstance(node, ast.keyword) and node.arg == "help":  # `help_texts` finds it
        return
    if isinstance(node, ast.stmt | ast.expr) and NOT_TRANSLATED in lines[node.lineno - 1]:
        return
    if isinstance(node, ast.Constant) and isinstance(node.value, str) and PROSE.search(node.value):
        yield node.lineno, node.value
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.JoinedStr):
        text = "".join(each.value if isinstance(each, ast.Constant) else "{}" for each in node.values)
        if PROSE.search(text):
            yield node.lineno, text
        children = [each for each in children if not isinstance(each, ast.Constant)]
    if _is_marker(node):
        children = [each for each in children if not isinstance(each, ast.Constant)]
    annotations = [getattr(node, field, None) for field in ("annotation", "returns")]
    for child in children:
        if child not in annotations:
            yield from _prose_in(child, lines)


def _is_marker(node):
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in MARKERS


def _literal(call, place):
    argument = None if place is None else call.args[place]
    return argument.value if isinstance(argument, ast.Constant) else None


def _words_in(table):
    for key, value in table.items():
        if key in ("title", "description", "label") and isinstance(value, str):
            yield value
        for inner in value if isinstance(value, list) else [value]:
            if isinstance(inner, dict):
                yield from _words_in(inner)
