"""The axes and the key that surround a map, whose own pixels are left as they are."""

import io
from math import prod
from typing import NamedTuple, Self

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from app.export.figures.style import MUTED, styled
from app.export.figures.ticks import tick_in_pi
from app.instruments.ranks import telling_digits
from app.scene.scene import Scene
from app.scene.text.writing import short
from app.view.letters import drawable
from app.view.maps import Pixels, divergence_colours, flip_colours
from app.view.numbers import subscripted
from app.view.theme import theme_named
from physics.arrays import Array
from physics.chaos.patch import Patch
from swinglab_language import tr

# In inches, of which the map's longer side has MAP_SIDE, unless that would make the text too coarse.
MAP_SIDE = 4.8
LEAST_DOTS_PER_INCH = 110
LEAST_ROOM = 3.6, 2.2  # for the heading and the key
LEFT, RIGHT, TOP, BOTTOM = 0.85, 1.2, 0.78, 0.6
KEY_GAP = 0.18
KEY_WIDTH = 0.16
KEY_TICKS = 5

BYTES_PER_PIXEL = 8  # as it is drawn, and in its copy
ROUNDING = 1e-6  # of a pixel, since Matplotlib rounds a size down

LEAST_SIDE_FOR_WORDS = 240  # pixels: a shorter axis has only its symbol
NARROW = 0.01  # radians: across less, an axis counts from its middle


class MapKey(NamedTuple):
    flips: bool  # or else divergence
    quantiles: Array | None  # None if no start has a value
    seconds: float  # for which each start was followed
    boundary: bool


class Surround(NamedTuple):
    pixels: Pixels  # red, green and blue
    left: int  # where the map belongs
    top: int


class MapPage(NamedTuple):
    """In pixels."""

    dpi: int
    left: int
    top: int
    room_height: int
    size: tuple[int, int]

    @classmethod
    def around(cls, map_size: tuple[int, int]) -> Self:
        dpi = max(LEAST_DOTS_PER_INCH, round(max(map_size) / MAP_SIDE))
        width, height = (
            max(side, round(least * dpi)) for side, least in zip(map_size, LEAST_ROOM, strict=True)
        )
        left, right, top, bottom = (round(each * dpi) for each in (LEFT, RIGHT, TOP, BOTTOM))
        return cls(dpi, left, top, height, (left + width + right, top + height + bottom))


def surround_bytes(map_size: tuple[int, int]) -> int:
    return BYTES_PER_PIXEL * prod(MapPage.around(map_size).size)


def map_surround(scene: Scene, patch: Patch, key: MapKey) -> Surround:
    dpi, left, top, room_height, size = MapPage.around(patch.size)
    width, height = patch.size
    whole = np.array(size)

    def axes_at(x: float, y: float, across: float, down: float) -> Axes:
        """In pixels from the top left corner."""
        x, y, across, down = np.array([x, whole[1] - y - down, across, down]) / np.tile(whole, 2)
        return figure.add_axes((x, y, across, down))

    words = "".join(each.name + each.label for each in scene.mechanism.coordinates) + scene.mechanism.title
    with styled(words, {"axes.grid": False}):
        figure = Figure(tuple((whole + ROUNDING) / dpi), dpi)
        _draw_axes(axes_at(left, top, width, height), scene, patch)
        key_left = left + width + KEY_GAP * dpi
        _draw_key(axes_at(key_left, top, KEY_WIDTH * dpi, room_height), key, scene.view.gradient)
        _draw_heading(figure, left / whole[0], scene, key)
        content = io.BytesIO()
        figure.savefig(content, format="rgba")
    pixels = np.frombuffer(content.getbuffer(), np.uint8).reshape(size[1], size[0], 4)
    return Surround(pixels[..., :3], left, top)


def _draw_heading(figure: Figure, x: float, scene: Scene, key: MapKey) -> None:
    title = tr("Time to the first flip") if key.flips else tr("Rate of divergence")
    subject = tr(
        "{mechanism}, released from rest and followed for {seconds} s",
        mechanism=drawable(tr(scene.mechanism.title)),
        seconds=short(key.seconds),
    )
    height = figure.get_figheight()
    figure.text(x, 1 - 0.3 / height, title, size=12, weight="bold")
    figure.text(x, 1 - 0.48 / height, subject, size=8.5, color=MUTED)
    if key.boundary:
        note = tr("Starts inside the grey line have too little energy to flip")
        figure.text(x, 1 - 0.64 / height, note, size=8.5, color=MUTED)


def _draw_axes(axes: Axes, scene: Scene, patch: Patch) -> None:
    axes.spines[["left", "bottom"]].set_position(("outward", 3))
    for k, axis in enumerate([axes.xaxis, axes.yaxis]):
        coordinate = scene.mechanism.coordinates[k]
        name = subscripted(coordinate.name)
        if patch.size[k] >= LEAST_SIDE_FOR_WORDS and patch.span[k] >= NARROW:
            name += f", {drawable(tr(coordinate.label))}"
        centre, span = patch.centre[k], patch.span[k]
        unit = "rad"
        if span < NARROW:
            scale = 10.0 ** np.floor(np.log10(span))
            middle = short(centre, telling_digits(np.array([centre, centre + span])))
            name = tr("{name} from {middle}", name=name, middle=middle)
            unit = f"{short(scale)} rad"  # not translated
            centre, span = 0.0, span / scale
        axis.set_view_interval(centre - span / 2, centre + span / 2, ignore=True)
        axis.set_label_text(f"{name} ({unit})")
        if unit == "rad":
            tick_in_pi(axis)


def _draw_key(axes: Axes, key: MapKey, palette: str) -> None:
    """Colours go by rank, so equal lengths of the bar hold equal numbers of starts."""
    ticks: dict[float, str] = {}
    if key.quantiles is not None:
        even = np.linspace(0, 1, len(key.quantiles))
        colours_of = flip_colours if key.flips else divergence_colours
        colours = colours_of(np.linspace(0, 1, 1024)[:, None], even, palette)
        axes.imshow(colours, aspect="auto", extent=(0, 1, 0, 1), origin="lower")
        digits = telling_digits(key.quantiles)
        for share in np.linspace(0, 1, KEY_TICKS).tolist():
            ticks[share] = short(float(np.interp(share, even, key.quantiles)), digits).replace("-", "−")
    if key.flips:
        axes.axhspan(1.04, 1.1, color=tuple(np.divide(theme_named("dark").background, 255)), linewidth=0)
        ticks[1.07] = tr("no flip")
    axes.set(xlim=(0, 1), ylim=(0, 1.1 if key.flips else 1), xticks=[], frame_on=False)
    axes.set_yticks(list(ticks), list(ticks.values()))
    axes.yaxis.tick_right()
    axes.set_title("s" if key.flips else "1/s", size=9, color=MUTED)
