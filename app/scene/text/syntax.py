"""From a scene file's bytes to a document, with advice on the usual mistakes in TOML."""

import re
import tomllib
from typing import Any

from app.scene.errors import SceneError, Warn
from app.scene.text.encoding import decode
from app.scene.text.numerals import DOTTED_THOUSANDS

# What a line that fails to parse may look like, and the fix. The first match is used.
MISTAKES = (
    (r"[“”„‘’«»]", 'use straight quotes: "'),
    (r"^```", "remove the lines that fence the text"),
    (r"^\s*(//|;|%)", "start a comment with #"),
    (r"^[^=\[]+[:＝]", "write key = value"),
    (r"=\s*(#.*)?$", "give a value, or remove the line"),
    (r"=\s*[-+]?\d+,\d", 'write a decimal point and no commas, as in 0.5 or 1000, or use quotes: "0,5"'),
    (r"=\s*(True|False|TRUE|FALSE)\b", "write true or false in small letters"),
    (r"[=\[,]\s*[-+]?\.\d|\d\.\s*($|[,\]])", "write a digit on both sides of the point, as in 0.5"),
    (r"=\s*\(", "write a list in square brackets"),
    (r"^\s*\[?[\w.]+ +\w[\w ]*[=\]]", "write the key with _ in place of a space"),
    (r"=[^\"'#]*([^\s\d\[\],.eE+\-_\"'#])", 'put words, units and formulas in quotes, as in "120deg"'),
)


def parse(content: bytes, warn: Warn) -> dict[str, Any]:
    text = re.sub(r"\r\n?", "\n", decode(content, warn)).rstrip("\x1a")
    # Text copied from a web page or a word processor has no-break spaces.
    text = re.sub("[\u00a0\u2000-\u200a\u202f\u3000]", " ", text)
    try:
        return tomllib.loads(text, parse_float=_float)
    except tomllib.TOMLDecodeError as error:
        if "\0" in text:
            raise SceneError("", "is not a text file; a scene is TOML, saved as UTF-8") from None
        raise _advice(text, str(error)) from None
    except (RecursionError, ValueError):
        raise SceneError("", "holds a list too deep, or a number too long, to be a scene") from None


def _float(text: str) -> float | str:
    """100.000 stays text, so that a key which counts things can refuse it instead of reading 100."""
    return text if DOTTED_THOUSANDS.fullmatch(text) else float(text)


def _advice(text: str, message: str) -> SceneError:
    lines = text.rstrip().split("\n")
    place = re.search(r"at line (\d+)", message)
    number = min(int(place[1]), len(lines)) if place else len(lines)
    line = lines[number - 1].strip()
    fault = re.sub(r" \(at .*\)$", "", message)
    if re.search("overwrite|twice", fault):
        fix = "it is given twice; remove one"
    else:
        fixes = (fix for pattern, fix in MISTAKES if re.search(pattern, line[:200]))
        fix = next(fixes, f"this is not TOML: {fault[:1].lower()}{fault[1:]}")
    return SceneError(f"line {number}", f"cannot read `{line[:80]}`; {fix}")
