"""Colours and the type scale."""

import tomllib
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from app.scene.view import View

Colour = tuple[int, int, int]

# In design units.
SMALL = 11
BODY = 13
LARGE = 17
TITLE = 24
MARGIN = 12
PADDING = 12

WHITE = (255, 255, 255)
BLACK = (0, 0, 0)
# The least contrast with a background of the user's own, as the web's guidelines measure it.
LEAST_CONTRASTS = {"text": 7.0, "muted": 4.5, "metal": 4.5, "accent": 3.0, "warning": 3.0, "faint": 2.0}
LEAST_SERIES_CONTRAST = 3.0


class Transparent(Colour):
    """A background that is not there, so painting with it erases. Other colours still mix with its own."""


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

    def of_run(self, run: int) -> Colour:
        """In a comparison. Run 0 is the scene's own, and has the accent, which is second in the series."""
        return self.nth(1 - run if run < 2 else run)


@cache
def theme_named(name: str) -> Theme:
    table = tomllib.loads((files("app.assets") / "themes" / f"{name}.toml").read_text("utf-8"))
    series = tuple(map(from_hex, table.pop("series")))
    ink = table.pop("ink")
    return Theme(series=series, ink=ink, **{key: from_hex(text) for key, text in table.items()})


def theme_of(view: View) -> Theme:
    """The view's theme, or the one that is legible on its own background."""
    theme = theme_named(view.theme)
    if view.transparent:
        return replace(theme, background=Transparent(theme.background))
    return _theme_on(from_hex(view.background)) if view.background else theme


@lru_cache(maxsize=8)
def _theme_on(background: Colour) -> Theme:
    dark = contrast(WHITE, background) >= contrast(BLACK, background)
    theme = theme_named("dark" if dark else "light")

    def legible(colour: Colour, least: float) -> Colour:
        extreme = WHITE if dark else BLACK
        stronger = (mix(colour, extreme, step / 10) for step in range(10))
        return next((each for each in stronger if contrast(each, background) >= least), extreme)

    inks: dict[str, Any] = {
        name: legible(getattr(theme, name), each) for name, each in LEAST_CONTRASTS.items()
    }
    series = tuple(legible(each, LEAST_SERIES_CONTRAST) for each in theme.series)
    return replace(theme, background=background, series=series, **inks)


def contrast(a: Colour, b: Colour) -> float:
    """From 1 for the same brightness, to 21 for black and white."""
    low, high = sorted(map(_luminance, (a, b)))
    return (high + 0.05) / (low + 0.05)


def _luminance(colour: Colour) -> float:
    red, green, blue = (float((each / 255) ** 2.2) for each in colour)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def mix(a: Colour, b: Colour, share: float) -> Colour:
    red, green, blue = (round(x + (y - x) * share) for x, y in zip(a, b, strict=True))
    return red, green, blue


def from_hex(text: str) -> Colour:
    red, green, blue = bytes.fromhex(text.removeprefix("#"))
    return red, green, blue
