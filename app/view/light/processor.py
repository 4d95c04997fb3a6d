"""Drawing light on the processor, one band of rows at a time.

A band's sums stay in the processor's cache from the first mark to the tone map, and only its lit columns
are developed. The bands are the same for any number of threads, and so is the picture.
"""

from math import ceil
from typing import NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from app.view.light.adding import Band, Columns, add_dot, add_line, band_type, columns_type, margin_for
from app.view.light.developing import blur_across, develop
from app.view.light.layers import add_layer
from app.view.light.light import COLUMNS, Y0, Y1, Dots, Floats, Light, Lines, Marks, sheet_reach
from app.view.light.sheets import add_sheet
from app.view.raster.shapes import Pixels, clamp
from physics.compiled.float4 import prefetch
from physics.compiled.kernel import inline, kernel
from physics.compiled.threads import THREADS, share

BAND_ROWS = 32
PREFETCH_DISTANCE = 24  # marks
GLOW_MARGIN = 6  # cells: what a small dot needs


class BandIndex(NamedTuple):
    """Marks in the order of the first band that they touch, and then of the last."""

    order: NDArray[np.int32]
    starts: NDArray[np.int32]  # [first, last]: where such marks start in the order. It has one more column.


_index = types.intp
_table = types.float32[:, ::1]
_dots = types.NamedTuple([_table, types.float64, _index], Dots)
_lines = types.NamedTuple([_table, types.float64], Lines)
_band_index = types.NamedTuple([types.int32[::1], types.int32[:, ::1]], BandIndex)


def draw_on_processor(light: Light, pixels: Pixels) -> None:
    height, width = pixels.shape
    bands = ceil(height / BAND_ROWS)
    dots, lines = light.dots, light.lines
    dot_index = _band_index_of(dots.marks, max(dots.radius, 1) + 1, bands)
    line_index = _band_index_of(lines.marks, lines.thickness + 2, bands)
    sheets = light.sheets
    sheet_index = _band_index_of(sheets.marks, sheet_reach(sheets), bands) if len(sheets.marks) else None
    glow = _glow_grid(light, height, width)
    background = int.from_bytes(light.tones.background[[3, 0, 1, 2]].astype(np.uint8).tobytes())
    margin_rows, margin_columns = margin_for(dots, lines)
    # An odd row length keeps a column's pixels from all competing for one set of the cache.
    shape = BAND_ROWS + 2 * margin_rows, (width + 2 * margin_columns) | 1, 4
    waiting = iter(range(bands))

    def take_bands(*_: int) -> None:
        sums = np.zeros(shape, np.float32)
        stretched = np.empty((2, width, 4), np.float32)
        for number in waiting:
            top = number * BAND_ROWS
            origin = (margin_rows - top) * shape[1] + margin_columns
            band = Band(sums, origin, width, top, min(top + BAND_ROWS, height))
            lit = _add_lines(band, number, lines, line_index, light.palette, (width, 0))
            lit = _add_dots(band, number, dots, dot_index, light.palette, lit)
            if sheet_index:
                lit = _add_sheets(band, number, sheets, sheet_index, light.palette, lit)
            if light.layer:
                lit = add_layer(band, light.layer, lit)
            develop(pixels, band, lit, glow, light.glow.cell, stretched, light.tones, background)

    share(take_bands, THREADS)


def _band_index_of(marks: Marks, reach: float, bands: int) -> BandIndex:
    index = BandIndex(np.empty(len(marks), np.int32), np.zeros((bands, bands + 1), np.int32))
    _sort_into_bands(marks, reach, index, np.empty(len(marks), np.int32))
    return index


def _glow_grid(light: Light, height: int, width: int) -> Floats:
    rows, columns = light.glow.grid_shape(height, width)
    grid = np.zeros((rows, columns + 2 * GLOW_MARGIN, 4), np.float32)
    dots = Dots(light.glow.marks, 1.0, 1)
    whole = Band(grid, GLOW_MARGIN, columns, 0, rows)
    _add_dots(whole, 0, dots, _band_index_of(dots.marks, 0.0, 1), light.palette, (0, 0))
    grid = np.ascontiguousarray(grid[:, GLOW_MARGIN:-GLOW_MARGIN])
    for _ in range(2):
        transposed = np.zeros((grid.shape[1], grid.shape[0], 4), np.float32)
        blur_across(grid, transposed, light.glow.taps)
        grid = transposed
    return grid


@kernel(types.void(_table, types.float64, _band_index, types.int32[::1]))
def _sort_into_bands(marks: Marks, reach: float, index: BandIndex, keys: NDArray[np.int32]) -> None:
    """A counting sort. `reach` is how far above and below its ends a mark gives light."""
    bands = len(index.starts)
    starts = index.starts.reshape(-1)
    for k in range(len(marks)):
        first = clamp((min(marks[k, Y0], marks[k, Y1]) - reach) * (1 / BAND_ROWS), 0.0, bands - 1.0)
        last = clamp((max(marks[k, Y0], marks[k, Y1]) + reach) * (1 / BAND_ROWS), 0.0, bands - 1.0)
        keys[k] = np.int32(first) * (bands + 1) + np.int32(last)
    for k in range(len(marks)):
        starts[np.uint32(keys[k])] += 1
    for k in range(1, len(starts)):
        starts[k] += starts[k - 1]
    for k in range(len(marks) - 1, -1, -1):
        key = np.uint32(keys[np.uint64(k)])
        starts[key] -= 1
        index.order[np.uint32(starts[key])] = k


@inline
def _mark_at(index: BandIndex, place: int, marks: Marks) -> int:
    """The marks of a band lie far apart in memory, so a later one is fetched meanwhile."""
    later = np.uint64(min(place + PREFETCH_DISTANCE, len(marks) - 1))
    start = index.order[later] * COLUMNS
    prefetch(marks, start)
    prefetch(marks, start + COLUMNS - 1)  # a mark may lie across two lines of the cache
    return np.intp(index.order[np.uint64(place)])  # type: ignore[return-value]


@kernel(columns_type(band_type, _index, _lines, _band_index, _table, columns_type))
def _add_lines(
    band: Band, number: int, lines: Lines, index: BandIndex, palette: Floats, lit: Columns
) -> Columns:
    for first in range(number + 1):
        for place in range(index.starts[first, number], index.starts[first, -1]):
            lit = add_line(band, lines, _mark_at(index, place, lines.marks), palette, lit)
    return lit


@kernel(columns_type(band_type, _index, _lines, _band_index, _table, columns_type))
def _add_sheets(
    band: Band, number: int, sheets: Lines, index: BandIndex, palette: Floats, lit: Columns
) -> Columns:
    for first in range(number + 1):
        for place in range(index.starts[first, number], index.starts[first, -1]):
            lit = add_sheet(band, sheets, index.order[place], palette, lit)
    return lit


@kernel(columns_type(band_type, _index, _dots, _band_index, _table, columns_type))
def _add_dots(
    band: Band, number: int, dots: Dots, index: BandIndex, palette: Floats, lit: Columns
) -> Columns:
    for first in range(number + 1):
        for place in range(index.starts[first, number], index.starts[first, -1]):
            lit = add_dot(band, dots, _mark_at(index, place, dots.marks), palette, lit)
    return lit


KERNELS = (_sort_into_bands, _add_lines, _add_sheets, _add_dots, add_layer, blur_across, develop)
