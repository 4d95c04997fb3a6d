"""Signs as keyboards and word processors write them, for formulas and quantities alike."""

LOOKALIKES = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("×·⋅∙•∗", "*")
    | dict.fromkeys("÷⁄∕", "/")
    | dict.fromkeys("º˚ᵒ", "°")
    | dict.fromkeys("\u200b\u200e\u200f\u2060\ufeff", "")
    | dict.fromkeys("’′", "'")
    | {"\u066b": "."}
)

SUPERSCRIPT = "[⁺⁻]?[⁰¹²³⁴-⁹]+"
FRACTION = "[¼-¾⅐-⅞]"
