"""Finds the commands and options that the manual, the help and the messages tell users to type."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SOURCES = sorted(file for package in ("app", "physics") for file in (ROOT / package).rglob("*.py"))
PRESETS = sorted((ROOT / "assets").rglob("*.toml"))

PROGRAM = r"(?:\w+=\S+ )*(?:\S*/)?(?:swinglab|python3?|pip|pytest|dask|uv) "
OPTION = r"--?[a-z][\w-]*[ =]"
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
COMMAND_LINE = re.compile(r'^(?: {2,}|\$ )?(swinglab \w.*?)(?:  .*|""")?$', re.MULTILINE)
PLACEHOLDER = re.compile(r" \[[A-Z][\w ]*\]")


def examples_in(file):
    text = file.read_text("utf-8")
    if file.suffix == ".md":
        return _in_page(text)
    texts = _strings(ast.parse(text)) if file.suffix == ".py" else [text]
    return [example for each in texts for example in _in_plain_text(each)]


def commands_in(file):
    """The `swinglab` commands that stand on a line of their own, so they are whole."""
    found = COMMAND_LINE.findall(file.read_text("utf-8"))
    return [command for command in found if "HOST" not in command]


def _in_page(text):
    """A block that is marked bash, powershell or bat is for that shell alone."""
    found = []
    for language, block in BLOCK.findall(text):
        if language == "sh":
            found += filter(None, block.splitlines())
        elif language not in ("bash", "powershell", "bat"):
            found += re.findall(rf"^(?:\$ )?({PROGRAM}.*)", block, re.MULTILINE)
    return found + _in_backticks(BLOCK.sub("", text))


def _in_backticks(text):
    spans = [span.replace("\n", " ") for span in re.findall(r"`([^`]+)`", text)]
    return [PLACEHOLDER.sub("", span) for span in spans if re.match(f"{PROGRAM}|{OPTION}", span)]


def _in_plain_text(text):
    """A command ends with its line, or at a gap before its description. In prose, an option takes a word."""
    command = re.compile(rf"(?:^[ #]+|: )({PROGRAM}\S.*?)(?:  .*)?$", re.MULTILINE)
    prose = re.sub(r"`[^`]+`", "", command.sub("", text))
    options = re.findall(r"(?<!\S)(--[a-z][\w-]* (?:\"[^\"]*\"|\S)+?)[.,;:]?(?!\S)", prose)
    return command.findall(text) + _in_backticks(text) + options


def _strings(node):
    """Each string in the code, with X for any value that is put into it."""
    if isinstance(node, ast.JoinedStr):
        yield "".join(part.value if isinstance(part, ast.Constant) else "X" for part in node.values)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield re.sub(r"\{\w+(?:[:!][^{}]*)?\}", "X", node.value)  # the places of a translated text
    else:
        for child in ast.iter_child_nodes(node):
            yield from _strings(child)
