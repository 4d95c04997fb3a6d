"""Readers of colours. Each gives #rrggbb, from hex digits or from one of the web's names."""

import re
from difflib import get_close_matches

from app.scene.errors import SceneError
from app.scene.readers import entries
from app.scene.text.names import folded
from swinglab_language import tr

TRANSPARENT = "transparent"
MOST_COLOURS = 12  # as many as a field in the window holds


def colour(given: object) -> str:
    from PIL import ImageColor  # slow to load, and most scenes name no colour

    if not isinstance(given, str):
        raise SceneError("", tr('must be a colour in quotes, such as "#ff0044" or "navy"'), given)
    text = folded(given)
    if digits := re.fullmatch(r"#?([0-9a-f]{3}|[0-9a-f]{6})", text):
        text = f"#{digits[1]}"
    elif text not in ImageColor.colormap:
        close = get_close_matches(text[:50], [*ImageColor.colormap], n=1, cutoff=0.75)
        advice = (
            tr("did you mean {name}?", name=close[0])
            if close
            else tr("write one as #ff0044, or as a name such as navy")
        )
        raise SceneError("", tr("is not a colour; {advice}", advice=advice), given)
    return f"#{bytes(ImageColor.getrgb(text)).hex()}"


def background(given: object) -> str:
    if isinstance(given, str) and folded(given) == TRANSPARENT:
        return TRANSPARENT
    return colour(given)


def gradient(given: object) -> tuple[str, ...]:
    """As text, its colours are separated by commas or by spaces."""
    if isinstance(given, str):
        given = re.findall(r"""[^\s,;，、\[\]"']+""", given)
    stops = entries(given)
    if len(stops) > MOST_COLOURS:
        raise SceneError(
            "",
            tr("has {count:,} colours, but at most {most} are allowed", count=len(stops), most=MOST_COLOURS),
        )
    return tuple(map(colour, stops))
