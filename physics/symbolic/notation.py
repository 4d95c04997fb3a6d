"""How symbols and expressions are written, in plain text and in LaTeX.

SymPy sees only made-up names, which sort as a textbook orders its factors. Users' names come in here.
"""

# SymPy's printers have no types.
# mypy: allow-subclassing-any

import re
import unicodedata
from collections.abc import Sequence

import sympy as sp
from sympy.printing.latex import LatexPrinter
from sympy.printing.str import StrPrinter

from physics.symbolic.expressions import Expr
from physics.symbolic.prose import Math
from swinglab_language.japanese import has_japanese

RANKS = ("abbreviation", "mass", "gravity", "parameter", "time", "coordinate", "rate", "acceleration", "load")

_GREEK = (  # not translated
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon "
    "phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
GREEK = dict(zip(_GREEK.split(), "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ", strict=True))
COMMANDS = {letter: f"\\{name}" for name, letter in GREEK.items()}
COMMANDS |= {"φ": r"\varphi", "ϕ": r"\phi", "ϑ": r"\vartheta", "µ": r"\mu", "ℓ": r"\ell"}

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def joined(separator: str, pieces: Sequence[Math]) -> Math:
    return Math(separator.join(each.text for each in pieces), separator.join(each.latex for each in pieces))


def spelt(name: str, dots: int = 0) -> Math:
    """theta_1 as θ₁. A rate has one dot, and an acceleration two."""
    name = name.translate({low: digit for digit, low in SUBSCRIPTS.items()})
    parts = re.fullmatch(r"(.+?)(?:_(.+)|(\d*))", name)
    assert parts
    stem = GREEK.get(parts[1], parts[1])
    index = parts[2] or parts[3] or ""
    index = GREEK.get(index, index)
    return Math(_text_name(stem, index, dots), _latex_name(stem, index, dots))


def has_japanese_type(letter: str) -> bool:
    """Whether it is a Japanese letter or sign of the standard sets, which LaTeX's Japanese fonts cover."""
    is_standard = any(letter.encode(standard, "ignore") for standard in ("cp932", "euc_jis_2004"))
    return is_standard and "\u2010" <= letter <= "\uffff"


def as_code(letter: str) -> str:
    """LaTeX for a letter that there is no type for."""
    return rf"\langle\mathrm{{{ord(letter):04X}}}\rangle "


def _text_name(stem: str, index: str, dots: int) -> str:
    stem += ("", "\u0307", "\u0308")[dots] if len(stem) == 1 else "′" * dots
    if index.isdecimal():
        return stem + index.translate(SUBSCRIPTS)
    return f"{stem}_{index}" if index else stem


def _latex_name(stem: str, index: str, dots: int) -> str:
    if stem == "lg":
        stem, index = "l", f"g{index}"
    latex = ("%s", r"\dot{%s}", r"\ddot{%s}")[dots] % _letters(stem)
    if has_japanese(stem):  # or two such names would read as one word
        latex = rf"\,{latex}"
    return f"{latex}_{{{_letters(index)}}}" if index else latex


def _letters(word: str) -> str:
    accents = {"\u0300": "grave", "\u0301": "acute", "\u0302": "hat", "\u0303": "tilde", "\u0304": "bar"}

    def letter(each: str) -> str:
        base, *marks = list(unicodedata.normalize("NFD", each))
        if each in COMMANDS:
            return f"{{{COMMANDS[each]}}}"
        if each.isascii():
            return each.replace("_", r"\_")
        if base.isascii() and len(marks) == 1 and marks[0] in accents:
            return rf"\{accents[marks[0]]}{{{base}}}"
        if has_japanese(each) and has_japanese_type(each):
            return rf"\text{{{each}}}"
        return as_code(each)

    written = "".join(map(letter, word))
    return rf"\mathit{{{written}}}" if sum(map(str.isalpha, word)) > 1 else written


class Notation:
    def __init__(self) -> None:
        self.spellings: dict[Expr, Math] = {}
        self.in_python: dict[Expr, str] = {}
        self._rates: list[Expr] = []

    def symbol(self, rank: str, name: str, in_python: str, dots: int = 0) -> Expr:
        symbol = sp.Symbol(f"s{RANKS.index(rank)}_{len(self.spellings):03}")
        spelling = spelt(name, dots)
        while spelling in self.spellings.values():  # as when both theta and θ are declared
            spelling = Math(f"{spelling.text}°", rf"{{{spelling.latex}^{{\circ}}}}")
        self.spellings[symbol] = spelling
        self.in_python[symbol] = in_python
        if dots:
            self._rates.append(symbol)
        return symbol

    def symbol_for(self, rank: str, spelling: Math) -> Expr:
        """One that is only ever printed."""
        symbol = sp.Symbol(f"s{RANKS.index(rank)}_{len(self.spellings):03}")
        self.spellings[symbol] = spelling
        return symbol

    def math(self, expression: Expr) -> Math:
        text = _TextPrinter(self.spellings).doprint(expression)
        text = re.sub(r"\*\*(\d+)(?![\d.])", lambda power: power[1].translate(SUPERSCRIPTS), text)
        text = text.replace("**", "^").replace("*", " ").replace("-", "−")
        names = {symbol: spelling.latex for symbol, spelling in self.spellings.items()}
        printer = _LatexPrinter({"symbol_names": names, "inv_trig_style": "full", "ln_notation": True})
        return Math(text, printer.doprint(expression))

    def signed(self, term: Expr) -> tuple[str, Math]:
        """A term of a sum: its sign, then any fraction in front, and any bracket before the rates."""
        factor, rest = term.as_coeff_Mul()
        sign = "-" if factor < 0 else "+"
        factor = abs(factor)
        if rest == 1 or (sp.denom(rest) != 1 and not rest.is_Add):
            return sign, self.math(factor * rest)
        coefficient, motion = rest.as_independent(*self._rates, as_Add=False)
        bracketed = any(each.is_Add for each in sp.Mul.make_args(coefficient))
        factors = [coefficient, motion] if bracketed else [rest]
        pieces = [self._factor(each) for each in factors if each != 1]
        if factor.is_Rational and not factor.is_Integer:
            fraction = "½" if 2 * factor == 1 else f"({factor})"
            pieces.insert(0, Math(fraction, rf"\frac{{{factor.p}}}{{{factor.q}}}"))
        elif factor != 1:
            pieces.insert(0, self.math(factor))
        text = " ".join(each.text for each in pieces)
        latex = " ".join(each.latex for each in pieces)
        return sign, Math(text, latex)

    def _factor(self, expression: Expr) -> Math:
        plain = self.math(expression)
        return Math(f"({plain.text})", rf"\left({plain.latex}\right)") if expression.is_Add else plain


class _TextbookOrder:
    def _as_ordered_terms(self, total: Expr, order: object = None) -> list[Expr]:
        """Constants before sines and cosines, and a plus before a minus: r - r0, not -r0 + r."""
        terms = sorted(total.as_ordered_terms(), key=lambda term: term.has(sp.Function))
        return sorted(terms, key=lambda term: term.could_extract_minus_sign())


class _LatexPrinter(_TextbookOrder, LatexPrinter):
    pass


class _TextPrinter(_TextbookOrder, StrPrinter):
    def __init__(self, spellings: dict[Expr, Math]) -> None:
        super().__init__({"full_prec": False})
        self._spellings = spellings

    def _print_Symbol(self, symbol: Expr) -> str:
        return self._spellings[symbol].text

    def _print_Pi(self, _: Expr) -> str:
        return "π"
