"""A map cut into tiles, which wait on disk until all are there. That bounds memory and lets a run resume."""

import glob
import hashlib
import json
import shutil
import socket
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from app.errors import Failure
from app.export.maps.code_version import CodeVersion
from app.files import PARTIAL, errors_naming, versions_of, write_atomically
from app.instruments.map import QUANTITIES
from app.run.build import dynamics_of
from app.scene.document import from_document, to_document
from app.scene.scene import Scene
from app.scene.table import Document
from physics.arrays import Array
from physics.chaos.instruments import checked_quantity
from physics.chaos.maps import MapQuantity, refine
from physics.chaos.patch import Patch
from physics.compiled.imports import PROJECT
from swinglab_language import tr

TILE_SIDE = 256

# The parts of a scene that no pixel's value depends on.
IGNORED_KEYS = ("title", "description", "ensemble", "view")


class Tile(NamedTuple):
    row: int  # of its first pixel
    column: int
    height: int
    width: int

    @property
    def pixels(self) -> int:
        return self.height * self.width


@dataclass(frozen=True)
class MapJob:
    """All that decides a map's values, as plain data that can go to another machine."""

    scene: Document
    kind: str  # in QUANTITIES
    patch: Patch
    until: float  # seconds after the scene's start
    dt: float
    tile_side: int
    code_version: CodeVersion

    @classmethod
    def of(cls, scene: Scene, kind: str, patch: Patch, until: float) -> Self:
        quantity = checked_quantity(QUANTITIES[kind], dynamics_of(scene), until, patch, scene.t)
        document = {key: value for key, value in to_document(scene).items() if key not in IGNORED_KEYS}
        if not (scene.t or scene.control.moves_target):  # only the time and a path depend on the start
            del document["start"]
        return cls(document, kind, patch, until, quantity.dt, TILE_SIDE, _code_version())

    @property
    def fingerprint(self) -> str:
        text = json.dumps(asdict(self), sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    @property
    def bands(self) -> list[list[Tile]]:
        """The tiles, row by row."""
        width, height = self.patch.size
        side = self.tile_side

        def tile_at(row: int, column: int) -> Tile:
            return Tile(row, column, min(side, height - row), min(side, width - column))

        return [[tile_at(row, column) for column in range(0, width, side)] for row in range(0, height, side)]

    def map_quantity(self) -> MapQuantity:
        scene = from_document(self.scene)
        dynamics = replace(dynamics_of(scene), dt=self.dt)
        return QUANTITIES[self.kind](dynamics, self.until, start=scene.t)


def compute_tile(job: MapJob, tile: Tile, reached: Callable[[int], None] = lambda pixels: None) -> Array:
    if difference := _code_version().difference_from(job.code_version):
        raise Failure(
            tr("the worker on {host} has {difference}", host=socket.gethostname(), difference=difference)
        )
    quantity = job.map_quantity()
    q1 = job.patch.q1[tile.column : tile.column + tile.width]
    q2 = job.patch.q2[tile.row : tile.row + tile.height]
    for picture in refine(quantity, q1, q2):
        reached(picture.known)
    return picture.values


@cache
def _code_version() -> CodeVersion:
    return CodeVersion.of(PROJECT.joinpath(*__name__.split(".")).with_suffix(".py"))


class TileStore:
    """A folder beside the output, named by the job, so that no other job can ever pick up its tiles."""

    def __init__(self, job: MapJob, output: Path) -> None:
        self.job = job
        self._output = output
        tag = hashlib.sha256(output.name.encode(errors="replace")).hexdigest()[:4]
        ending = f".{tag}{job.fingerprint}.tiles"
        # Names are cut to leave room in the longest one.
        self.folder = output.with_name(f"{output.stem[:40]}{PARTIAL}{output.suffix}{ending}")
        released_name = output.with_name(f"{output.name[:40]}{ending}")  # as the first release wrote it
        if released_name.is_dir():
            self.folder = released_name
        self._pattern = f"{glob.escape(output.stem[:40])}*.{tag}{'?' * len(job.fingerprint)}.tiles"

    @property
    def other_folders(self) -> list[Path]:
        """Left by runs towards the same output with another scene or other options."""
        return sorted(set(self.folder.parent.glob(self._pattern)) - {self.folder})

    @property
    def missing(self) -> list[Tile]:
        return [tile for band in self.job.bands for tile in band if not self._has(tile)]

    def put(self, tile: Tile, values: Array) -> None:
        path = self._path(tile)
        with errors_naming(self._output):
            self.folder.mkdir(exist_ok=True)
            write_atomically(path, values.astype("<f8").tobytes(), versions_of(path))

    def bands(self, downwards: bool = False) -> Iterator[tuple[int, Array]]:
        """Each row of tiles as one array, with the index of its first row."""
        bands = self.job.bands
        if downwards:
            bands.reverse()
        for band in bands:
            parts = [np.fromfile(self._path(tile), "<f8").reshape(tile.height, tile.width) for tile in band]
            yield band[0].row, np.hstack(parts)

    def remove_if_empty(self) -> None:
        with suppress(OSError):
            self.folder.rmdir()

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _has(self, tile: Tile) -> bool:
        with suppress(FileNotFoundError):
            return self._path(tile).stat().st_size == 8 * tile.pixels
        return False

    def _path(self, tile: Tile) -> Path:
        return self.folder / f"{tile.row}-{tile.column}.f8"
