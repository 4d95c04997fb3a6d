"""From a scene file's bytes to a document, with advice on the usual mistakes in TOML."""

import re
import tomllib
from typing import Any

from app.scene.errors import SceneError, Warn
from app.scene.text.encoding import decode
from app.scene.text.numerals import DOTTED_THOUSANDS
from swinglab_language import N_, tr

# What a line that fails to parse may look like, and the fix. The first match is used.
MISTAKES = (
    (r"[“”„‘’«»]|=[\s\[]*[「『＂＇]", N_('use straight quotes: "')),
    (r"^```", N_("remove the lines that fence the text")),
    (r"^\s*(//|;|%)", N_("start a comment with #")),
    (r"^[^=\[]+[:＝]", N_("write key = value")),
    (r"^(?![-+\d])[^\"'#=]*[^\x00-\x7f]", N_("write keys in English, with half-width letters and brackets")),
    (r"^[^\"'#]*(\"[^\"]*\"[^\"'#]*)*[、，［］]", N_("use half-width commas and brackets, as in [1, 2]")),
    (r"=\s*(#.*)?$", N_("give a value, or remove the line")),
    (r"=\s*[-+]?\d+,\d", N_('write a decimal point and no commas, as in 0.5 or 1000, or use quotes: "0,5"')),
    (r"=\s*(True|False|TRUE|FALSE)\b", N_("write true or false in small letters")),
    (r"[=\[,]\s*[-+]?\.\d|\d\.\s*($|[,\]])", N_("write a digit on both sides of the point, as in 0.5")),
    (r"=\s*\(", N_("write a list in square brackets")),
    (r"^\s*\[?[\w.]+ +\w[\w ]*[=\]]", N_("write the key with _ in place of a space")),
    (r"=[^\"'#]*([^\s\d\[\],.eE+\-_\"'#])", N_('put words, units and formulas in quotes, as in "120deg"')),
)


def parse(content: bytes, warn: Warn) -> dict[str, Any]:
    text = re.sub(r"\r\n?", "\n", decode(content, warn)).rstrip("\x1a")
    # Text copied from a web page or a word processor has no-break spaces.
    text = re.sub("[\u00a0\u2000-\u200a\u202f\u3000]", " ", text)
    try:
        return tomllib.loads(text, parse_float=_float)
    except tomllib.TOMLDecodeError as error:
        if "\0" in text:
            raise SceneError("", tr("is not a text file; a scene is TOML, saved as UTF-8")) from None
        raise _advice(text, str(error)) from None
    except (RecursionError, ValueError):
        raise SceneError("", tr("holds a list too deep, or a number too long, to be a scene")) from None


def _float(text: str) -> float | str:
    """100.000 stays text, so that a key which counts things can refuse it instead of reading 100."""
    return text if DOTTED_THOUSANDS.fullmatch(text) else float(text)


def _advice(text: str, message: str) -> SceneError:
    lines = text.rstrip().split("\n")
    place = re.search(r"at line (\d+)", message)  # not translated
    number = min(int(place[1]), len(lines)) if place else len(lines)
    line = lines[number - 1].strip()
    fault = re.sub(r" \(at .*\)$", "", message)
    if re.search("overwrite|twice", fault):
        fix = tr("it is given twice; remove one")
    else:
        fixes = (tr(fix) for pattern, fix in MISTAKES if re.search(pattern, line[:200]))
        fix = next(fixes, tr("this is not TOML: {fault}", fault=fault[:1].lower() + fault[1:]))
    return SceneError(
        tr("line {number}", number=number), tr("cannot read `{line}`; {fix}", line=line[:80], fix=fix)
    )
