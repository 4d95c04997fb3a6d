"""A map's tiles as one .png or .npz, written a band at a time so that memory stays small at any size."""

import struct
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from math import ceil
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from app.export.maps.tiles import TileStore
from app.files import Draft, Replaceable, Saved
from app.instruments.map import boundary_distances
from app.instruments.ranks import quantiles_of
from app.interruptions import interruptibly
from app.scene.scene import Scene
from app.scene.view import View
from app.view.maps import Pixels, divergence_colours, flip_colours, with_boundary
from physics.arrays import Array
from physics.chaos.flips import FlipTimes

FORMATS = (".png", ".npz")

PIXELS_PER_STRIP = 500_000
SAMPLE_SIDE = 1024  # the colours' range is set by at most this many pixels each way


class MapLook(NamedTuple):
    scene: Scene  # for its palette and its names
    boundary: bool
    axes: bool  # with a heading and a key, around the map's own pixels


def save_map(store: TileStore, path: Path, look: MapLook, replaceable: Replaceable) -> Saved:
    """The writing can be interrupted, since the tiles hold all the work."""
    with Draft(path, replaceable) as draft:
        if path.suffix.lower() == ".npz":
            interruptibly(lambda: _write_npz(draft.file, store))
        else:
            interruptibly(lambda: _write_picture(draft.file, store, look))
        return draft.publish()


def _write_npz(file: IO[bytes], store: TileStore) -> None:
    patch = store.job.patch
    width, height = patch.size
    with zipfile.ZipFile(file, "w") as archive:
        for name, axis in {"q1": patch.q1, "q2": patch.q2}.items():
            with archive.open(f"{name}.npy", "w") as entry:
                np.save(entry, axis)
        with archive.open(f"{store.job.map_quantity().quantity}.npy", "w", force_zip64=True) as entry:
            header = {"descr": "<f8", "fortran_order": False, "shape": (height, width)}
            np.lib.format.write_array_header_1_0(entry, header)
            for _, band in store.bands():
                entry.write(band.tobytes())


def _write_picture(file: IO[bytes], store: TileStore, look: MapLook) -> None:
    job = store.job
    sample = _even_sample(store)
    quantiles = quantiles_of(sample)
    strips = _coloured_strips(store, quantiles, look.scene.view, look.boundary)
    if not look.axes:
        _write_png(file, job.patch.size, strips)
        return

    from app.export.figures.map import MapKey, map_surround

    key = MapKey(
        job.kind == "flip-time", quantiles if np.isfinite(sample).any() else None, job.until, look.boundary
    )
    pixels, left, top = map_surround(look.scene, job.patch, key)
    for strip in strips:
        pixels[top : top + len(strip), left : left + strip.shape[1]] = strip
        top += len(strip)
    height, width, _ = pixels.shape
    _write_png(file, (width, height), np.array_split(pixels, ceil(width * height / PIXELS_PER_STRIP)))


def _coloured_strips(store: TileStore, quantiles: Array, view: View, boundary: bool) -> Iterator[Pixels]:
    """Strips from the top of the picture, where q2 is highest."""
    patch = store.job.patch
    quantity = store.job.map_quantity()
    strip_height = max(1, PIXELS_PER_STRIP // patch.size[0])
    for band_row, band in store.bands(downwards=True):
        for first in reversed(range(0, len(band), strip_height)):
            values = band[first : first + strip_height]
            if isinstance(quantity, FlipTimes):
                pixels = flip_colours(values, quantiles, view.gradient)
                if boundary:
                    row = band_row + first
                    distances = boundary_distances(quantity, patch, slice(row, row + len(values)))
                    pixels = with_boundary(pixels, distances)
            else:
                pixels = divergence_colours(values, quantiles, view.gradient)
            yield pixels[::-1]


def _even_sample(store: TileStore) -> Array:
    column_step, row_step = (ceil(side / SAMPLE_SIDE) for side in store.job.patch.size)
    # Each is copied, so that its band can be freed.
    return np.vstack([band[::row_step, ::column_step].copy() for _, band in store.bands()])


def _write_png(file: IO[bytes], size: tuple[int, int], strips: Iterable[Pixels]) -> None:
    """Image libraries want the whole picture at once, which is a gigabyte at the largest size."""

    def write_chunk(kind: bytes, content: bytes) -> None:
        file.write(struct.pack(">I", len(content)) + kind + content)
        file.write(struct.pack(">I", zlib.crc32(content, zlib.crc32(kind))))

    file.write(b"\x89PNG\r\n\x1a\n")
    write_chunk(b"IHDR", struct.pack(">IIBBBBB", *size, 8, 2, 0, 0, 0))  # 8-bit RGB
    write_chunk(b"sRGB", b"\0")
    compressor = zlib.compressobj(4)
    for strip in strips:
        # Filter 1 starts each line, and holds each pixel as its difference from the one before.
        differences = np.diff(strip, axis=1, prepend=np.uint8(0)).reshape(len(strip), -1)
        write_chunk(b"IDAT", compressor.compress(np.insert(differences, 0, 1, axis=1).tobytes()))
    write_chunk(b"IDAT", compressor.flush())
    write_chunk(b"IEND", b"")
