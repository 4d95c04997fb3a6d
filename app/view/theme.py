"""Colours and the type scale."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

Colour = tuple[int, int, int]

# In design units.
SMALL = 11
BODY = 13
LARGE = 17
TITLE = 24
MARGIN = 12
PADDING = 12


@dataclass(frozen=True)
class Theme:
    background: Colour
    card: Colour
    raised: Colour
    line: Colour
    faint: Colour
    muted: Colour
    text: Colour
    accent: Colour
    warning: Colour
    metal: Colour  # rods and hubs
    shell: Colour  # a robot's links
    hot: Colour  # where many members coincide
    series: tuple[Colour, ...]
    ink: bool  # whether ensembles darken a light page

    def nth(self, k: int) -> Colour:
        return self.series[k % len(self.series)]


@cache
def theme_named(name: str) -> Theme:
    table = tomllib.loads((files("app.assets") / "themes" / f"{name}.toml").read_text("utf-8"))
    series = tuple(map(_colour, table.pop("series")))
    ink = table.pop("ink")
    return Theme(series=series, ink=ink, **{key: _colour(text) for key, text in table.items()})


def mix(a: Colour, b: Colour, share: float) -> Colour:
    red, green, blue = (round(x + (y - x) * share) for x, y in zip(a, b, strict=True))
    return red, green, blue


def _colour(text: str) -> Colour:
    red, green, blue = bytes.fromhex(text.removeprefix("#"))
    return red, green, blue
