"""The [view] table: how a scene is shown. A new key is one line."""

from dataclasses import dataclass

from app.scene import colours as colour_readers
from app.scene.panels import PANELS
from app.scene.readers import (
    bounded,
    interval,
    line_of_text,
    one_of,
    or_infinite,
    quantity,
    several,
    some_of,
    switch,
    whole,
)
from app.scene.table import setting

THEMES = ("dark", "light")
PALETTES = ("aurora", "ember", "ice", "spectrum")
DRAWN = ("both", "rods", "tips")  # of an ensemble
COLOUR_BY = ("index", "speed", "angle", "energy", "flips")
LAYOUTS = ("overlay", "grid")
ARROWS = ("velocity", "force")
MOST_STEPS = 999  # of the blackboard


@dataclass(frozen=True)
class View:
    theme: str = setting("dark", one_of(THEMES))
    background: str | None = setting(None, colour_readers.background)  # None is the theme's
    palette: str = setting("aurora", one_of(PALETTES))
    colours: tuple[str, ...] = setting((), colour_readers.gradient)  # in place of the palette
    colour_by: str = setting("index", one_of(COLOUR_BY))
    layout: str = setting("overlay", one_of(LAYOUTS))
    lead: bool = setting(True, switch)
    draw: str = setting("both", one_of((*DRAWN, "map")))
    exposure: float = setting(1.0, quantity("", 0.01, 100))
    bloom: float = setting(1.0, quantity("", 0, 30))
    persistence: float = setting(0.0, or_infinite(quantity("s", 0, 3600)))
    trails: bool = setting(True, switch)
    trail_seconds: float = setting(4.0, quantity("s", 0.05, 20))
    zoom: float = setting(1.0, quantity("", 0.05, 1e9))
    centre: tuple[float, ...] = setting((0.0, 0.0), several(bounded("m"), 2))
    panels: tuple[str, ...] = setting(("energy",), some_of(PANELS))
    blackboard: int = setting(0, whole(0, MOST_STEPS))  # the step that is shown, or 0 for the stage
    arrows: tuple[str, ...] = setting((), some_of(ARROWS))
    arcs: bool = setting(False, switch)
    ellipse: bool = setting(False, switch)
    plot_seconds: float = setting(10.0, quantity("s", 0.5, 20))
    trust: bool = setting(True, switch)
    map_colour: str = setting("flip-time", one_of(("flip-time", "divergence")))
    map_seconds: float = setting(10.0, quantity("s", 0.01, 1000))
    bifurcation_vary: str = setting("", line_of_text)  # "" is the strength of the drive
    bifurcation_range: tuple[float, ...] = setting((), interval)  # () is the range of its slider
    bifurcation_show: str = setting("q1", line_of_text)
    ui_scale: float = setting(1.0, quantity("", 0.7, 2))

    @property
    def gradient(self) -> str:
        """The user's own colours with spaces between them, or else the palette's name."""
        return " ".join(self.colours) or self.palette

    @property
    def transparent(self) -> bool:
        return self.background == colour_readers.TRANSPARENT
