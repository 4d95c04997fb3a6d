"""What the stage hands to whatever draws its light. All lengths are in pixels.

Each pixel sums red, green, blue and weight, and the tone map turns those sums into its colour.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]

# A row for each dot or line, with these columns. SHADE is a row of the palette.
Marks: TypeAlias = Floats
X0, Y0, X1, Y1, SHADE, AMOUNT = range(6)
COLUMNS = 6

# A sheet is a line that is widened, and has these further columns. Each width changes evenly from the
# line's start to its end, and has a sign. It is blurred sideways by its SWEEP, and lengthways by its SLIDE.
# As far as it is JOINED, from 0 to 1, it also fills the GAP to its neighbours wherever that is small.
START_SWEEP, END_SWEEP, SLIDE, START_GAP, END_GAP, JOINED = range(6, 12)
SHEET_COLUMNS = 12
FILLED_GAP = 4.0  # lines as close as this would make moiré with the pixels
OPEN_GAP = 12.0

SMALL_DOT = 1.25  # up to this radius, a dot is shared between just four pixels
WHITE_HOT = 22.0  # the weight at which a colour is half-way to the hottest
# Hues, as (green - blue) / (red - blue). As light dims, those between these turn towards the first.
GOLD = 0.45
LIME = 2.0
PHASE_STEP = 40_503  # its multiples, modulo PHASES, put neighbours far apart
PHASES = 2**16


class Dots(NamedTuple):
    """Soft dots that each hold their AMOUNT in all, and move from X0, Y0 to X1, Y1.

    A dot is drawn at `samples` even steps on its way. Its row sets the phase of those steps.
    """

    marks: Marks
    radius: float
    samples: int


class Lines(NamedTuple):
    """Lines that hold their AMOUNT for each pixel of their length. None is thinner than a pixel."""

    marks: Marks
    thickness: float


class Glow(NamedTuple):
    """Small dots on a coarse grid, which is blurred both ways and then stretched over the picture."""

    marks: Marks  # measured in cells
    cell: int  # the side of one
    taps: Floats  # the weights of the blur

    def grid_shape(self, height: int, width: int) -> tuple[int, int]:
        return height // self.cell + 2, width // self.cell + 2


class Tones(NamedTuple):
    """Red, green, blue and alpha, premultiplied, from 0 to 255."""

    background: Floats
    hot: Floats  # what the strongest light tends to


NO_SHEETS = Lines(np.zeros((0, SHEET_COLUMNS), np.float32), 1.0)


def sheet_reach(sheets: Lines) -> float:
    """How far from its line any of them may give light."""
    blur = float(np.abs(sheets.marks[:, START_SWEEP : SLIDE + 1]).max(initial=0))
    return 1.5 * max(blur, sheets.thickness) + OPEN_GAP


class Layer(NamedTuple):
    """Sums that were made earlier, on pixels of their own. Strong ones are softened, and never white-hot."""

    sums: Floats  # (rows, columns, 4)
    lit: tuple[int, int, int, int]  # the left, top, right and bottom of its pixels that may hold light
    x: float  # where the picture's first pixel lies among its own
    y: float
    step: float  # its pixels for each of the picture's
    gain: float


class Light(NamedTuple):
    dots: Dots
    lines: Lines
    glow: Glow
    palette: Floats  # rows of red, green and blue from 0 to 255, and a weight of 1
    tones: Tones
    sheets: Lines = NO_SHEETS
    layer: Layer | None = None


def no_light(palette: Floats, tones: Tones) -> Light:
    none = np.zeros((0, COLUMNS), np.float32)
    return Light(Dots(none, 1.0, 1), Lines(none, 1.0), Glow(none, 64, np.ones(1, np.float32)), palette, tones)


# It replaces every pixel, as premultiplied 0xAARRGGBB, with the picture of the light.
LightDrawer = Callable[[Light, NDArray[np.uint32]], None]
