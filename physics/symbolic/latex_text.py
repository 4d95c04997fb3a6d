"""Text made safe for LaTeX, and the preamble that its letters need."""
# not translated

import unicodedata

from physics.symbolic.notation import COMMANDS, has_japanese_type
from swinglab_language.japanese import has_japanese

PACKAGES = r"""\documentclass[11pt]{article}
% Compile this file with pdfLaTeX.
\usepackage[utf8]{inputenc}
\usepackage[margin=22mm]{geometry}
\usepackage{amsmath}"""
JAPANESE_PACKAGES = r"""\documentclass[11pt,a4paper]{article}
% Compile this file with LuaLaTeX. The Japanese text needs the package luatexja.
% pdfLaTeX, which is Overleaf's default, also works. It needs bxcjkjatype, cjk and ipaex-type1.
\usepackage{iftex}
\ifLuaTeX
  \usepackage{luatexja}
\else
  \usepackage[whole]{bxcjkjatype}
\fi
\usepackage[margin=22mm]{geometry}
\usepackage{amsmath}
\linespread{1.15}"""
LAYOUT = r"""\setcounter{MaxMatrixCols}{20}
\setlength{\parindent}{0pt}
\setlength{\parskip}{7pt}
\raggedright
% An equation that breaks across lines by itself.
\newcommand{\eq}[1]{{\leftskip=2em\hangindent=3em\lineskip=5pt\lineskiplimit=5pt$\displaystyle #1$\par}}"""

# As commands, so that no two make a ligature and none needs a further font.
ESCAPES = {each: f"\\{each}" for each in "#$%&_"} | {
    "\\": r"$\backslash$", "{": r"$\{$", "}": r"$\}$", "<": "$<$", ">": "$>$", "|": "$|$", "~": r"\~{}",
    "^": r"\^{}", '"': r"\texttt{\char34}", "`": r"\`{}", "-": "-{}", "·": r"$\cdot$", "²": "$^2$",
    "³": "$^3$", "°": r"$^\circ$", "×": r"$\times$", "−": "$-$", "\xa0": "~", "…": r"\ldots{}",
    "→": r"$\rightarrow$",
} | {letter: f"${command}$" for letter, command in COMMANDS.items()}  # fmt: skip
ESCAPES |= {lowered: f"$_{digit}$" for digit, lowered in enumerate("₀₁₂₃₄₅₆₇₈₉")}
ACCENTS = frozenset("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327")


def preamble(body: str) -> list[str]:
    return [JAPANESE_PACKAGES if has_japanese(body) else PACKAGES, LAYOUT]


def latex_escaped(text: str) -> str:
    """What there is no type for is given by its code. Signs such as ① can be set beside Japanese."""
    text = unicodedata.normalize("NFC", text)
    is_japanese = has_japanese("".join(filter(has_japanese_type, text)))

    def letter(each: str) -> str:
        if _has_latin_type(each) or (is_japanese and has_japanese_type(each)):
            return ESCAPES.get(each, each)
        return ESCAPES.get(each, f"[U+{ord(each):04X}]")

    return "".join(map(letter, text))


def _has_latin_type(letter: str) -> bool:
    base, *marks = list(unicodedata.normalize("NFD", letter))
    accented = base.isascii() and len(marks) == 1 and marks[0] in ACCENTS and ord(letter) < 0x180
    return letter.isascii() or accented or letter in "ßæÆøØœŒłŁ–—‘’“”"
