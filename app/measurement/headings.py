"""What a column's heading says: the kind of quantity, its link, its unit and its run."""

# not translated

import re
import unicodedata
from dataclasses import dataclass

from app.scene.errors import SceneError
from app.scene.text.units import UNIT, size_in
from swinglab_language.japanese import JAPANESE

# The patterns are for words in small letters with no accents, with one space between them.
# Other quantities are named first, so that "x velocity" is not taken for x.
_OTHER = (
    r"acc|beschleunig|aceler|加速|ddot|\b(alpha|α|dd\w+|err(or)?|std|sigma|σ|delta|δ|ref|target|sim|fit|model)\b"
    r"|uncert|simul|energ|momentum|gyro|magnet|\b(sin|cos|tan|period|tilt|neigung)\b"
)
_ANGLE = r"(theta|θ|θr|phi|φ|th|q|ang|angle|angulo|winkel)"
_SPEED = r"velo|speed|geschwindigkeit|vitesse|速度|\b(vel|rate)\b"
KINDS = {
    "other": _OTHER,
    "frame": r"^(frames?|bild|image|fotograma|cuadro)( ?(number|num|no|nr|nummer|index|idx|id))?$"
    r"|フレーム|コマ",
    "tau": r"\b(tau|τ|torque|drehmoment|couple)\b|トルク",
    "speed": rf"\b[vap] ?[xy]\b|\b[xy] ?(dot|v)\b|\b[xy]\b.*({_SPEED})|({_SPEED}).*\b[xy]\b",
    "v": rf"\b(omega|ω|d ?{_ANGLE}|{_ANGLE}( \d+)? ?(dot|d|'))(?!\w)|^[vw] \d+$|^w$|winkelgeschw|角速度"
    rf"|(angul|{_ANGLE}\b).*({_SPEED})|({_SPEED}).*angul",
    "x": r"\b(pos|pixel)?x(pos|coord)?\b",
    "y": r"\b(pos|pixel)?y(pos|coord)?\b",
    "q": rf"\b{_ANGLE}\b|winkel|auslenkung|角|(position|posicion) angul",
    "t": r"^t( \d+)?$|\b(time|times|timestamp|elapsed|zeit|temps|tiempo|seconds|secs?|millis|micros|ms)\b"
    r"|時間|時刻",
}
KINDS_BY_UNIT = {"rad": "q", "rad/s": "v", "s": "t"}
LINK_WORDS = {
    0: r"pivot|origin|drehpunkt|pivote|支点",
    1: r"\b(upper|inner|top|first|shoulder|oben|innen|haut|superieur|superior)\b|上",
    2: r"\b(lower|outer|bottom|second|unten|aussen|bas|inferieur|inferior)\b|下",
}
UNIT_WORDS = {
    "deg": r"grad|grados?|degres?|度|º|o|˚",
    "rad": r"radiant|radianes|ラジアン",
    "s": r"sek|sekunden?|secondes?|seg|segundos?|秒",
    "ms": r"millis|millisekunden?|millisecondes?|milisegundos?|ミリ秒",
    "us": r"micros",
    "px": r"pixels?|pixeles|ピクセル",
}
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_UNIT_AT_END = re.compile(r"(?i)(?:^|[_ /,]|(?<=\d)|(?=°))((?:deg|rad|°)\w*[_/]s(?:ec)?|°|[^\W\d_]+)$")
_UNITS_IN_NAMES = (
    r"(?i)(deg(rees?)?|rad(ians?)?|°)(/s(ec)?)?|[mnuμ]?s(ec(onds?)?)?|milliseconds|min|[cm]?m|px"
)


@dataclass(frozen=True)
class ColumnHeading:
    text: str = ""
    name: str = ""  # without its unit and its run
    kind: str = ""  # out of KINDS, or empty where it is not known
    link: int | None = None
    unit: str = ""
    run: str = ""
    track: str = ""

    def size_in(self, wanted: str) -> float | None:
        """How many of `wanted` make its unit. None if it has no unit of that kind."""
        return _size(self.unit, wanted)


def is_from_origin(heading: ColumnHeading) -> bool:
    """Whether it is Tracker's θr, the direction of a point from the origin."""
    return _words(heading.name).replace(" ", "") == "θr"


def read_heading(cell: str, unit: str = "") -> ColumnHeading:
    """`unit` comes from a row of units."""
    text = " ".join(cell.split())
    plain = unicodedata.normalize("NFKC", text.replace("º", "°")).replace("(t)", "")
    name, own_unit, run = _parts(plain)
    unit = _plain_unit(own_unit or unit.strip(" ()[]-"))
    words = _words(name)
    kind = next((kind for kind, pattern in KINDS.items() if re.search(pattern, words)), "")
    by_unit = next((kind for wanted, kind in KINDS_BY_UNIT.items() if _size(unit, wanted)), "")
    if by_unit and kind not in ("other", "tau"):
        kind = by_unit
    elif _size(unit, "m/s") or _size(unit, "m/s^2"):
        kind = "v" if re.fullmatch(r"v \d+", words) else "speed"
    return ColumnHeading(text, name.strip(), kind, _link(words), unit, run.strip())


def is_unit(cell: str) -> bool:
    unit = _plain_unit(unicodedata.normalize("NFKC", cell).strip(" ()[]"))
    known = ("s", "rad", "rad/s", "rad/s^2", "m", "m/s", "m/s^2", "N*m", "N")
    return unit == "px" or any(_size(unit, each) for each in known)


def _parts(text: str) -> tuple[str, str, str]:
    """The name, the unit and the run, as in `Latest: Angle (rad)`, `Angle (rad) Run #1` and `angle_deg`."""
    run, _, rest = text.rpartition(": ")
    brackets = [each for each in _BRACKETS.finditer(rest) if not each[1].isdigit()]
    if brackets:
        last = next((each for each in brackets if is_unit(each[1])), brackets[-1])
        name, after = rest[: last.start()], rest[last.end() :]
        if re.fullmatch(r"[ ._]*\d*", after):  # the number that tells a repeated heading apart
            return name + after, last[1], run
        return name, last[1], run or after
    if end := _UNIT_AT_END.search(rest):
        unit = _plain_unit(end[1].replace("_", "/"))
        if re.fullmatch(_UNITS_IN_NAMES, unit):
            return re.sub(r" (in|en) ?$", "", rest[: end.start()]), unit, run
    return rest, "", run


def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).replace("ß", "ss").replace("\u0307", " dot ")
    spaced = re.sub(f"{JAPANESE.pattern}+", r" \g<0> ", spaced)  # Japanese has no spaces, as in 先端x
    return " ".join(re.findall(r"[^\W\d_]+|\d+|'", _without_accents(spaced).lower()))


def _without_accents(text: str) -> str:
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text)))


def _link(words: str) -> int | None:
    numbers = re.findall(r"\b\d{1,2}\b", words)
    if len(numbers) == 1:
        return int(numbers[0])
    return next((link for link, pattern in LINK_WORDS.items() if re.search(pattern, words)), None)


def _plain_unit(unit: str) -> str:
    def translated(word: str) -> str:
        plain = _without_accents(word).strip().lower()
        return next((name for name, words in UNIT_WORDS.items() if re.fullmatch(words, plain)), word.strip())

    return "/".join(map(translated, unit.replace("·", "*").split("/")))


def _size(unit: str, wanted: str) -> float | None:
    try:
        return float(size_in(unit, wanted)) if len(unit) < 30 and UNIT.fullmatch(unit) else None
    except SceneError:
        return None
