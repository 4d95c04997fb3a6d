"""Samples as CSV or NPZ. They are written as they come, so memory does not grow with the run."""

import shutil
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from math import prod
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
import orjson

from app.files import Draft, unused_path
from app.scene.start import variables
from physics.arrays import WORK_ROW, Array
from physics.errors import energy_runaway
from physics.mechanisms.mechanism import Mechanism

ENERGY_COLUMNS = ("kinetic", "potential", "energy", "work", "heat")
MEMBERS_PER_BLOCK = 8192


class TableSample(NamedTuple):
    t: float
    mechanism: Mechanism
    rows: Array  # the ensemble's, at that time


class Completed(NamedTuple):
    """How far a table is complete. It is one value, so that Ctrl-C cannot leave it half updated."""

    samples: int = 0
    t: float = 0.0
    length: int = 0  # of a CSV file, in bytes


class CsvTable:
    def __init__(self, file: IO[bytes], folder: Path | None = None) -> None:
        self._file = file
        self._length = 0
        self.completed = Completed()

    def add(self, sample: TableSample) -> None:
        if not self._length:
            columns = ["t", "member", *variables(sample.mechanism), *ENERGY_COLUMNS]
            self._write(",".join(columns).encode() + b"\n")
        line_start = repr(float(sample.t)).encode() + b",%d,"
        for members, block in _blocks(sample):
            # orjson prints the shortest digits that read back exactly, many times faster than repr.
            numbers = orjson.dumps(block, option=orjson.OPT_SERIALIZE_NUMPY)[2:-2]
            lines = line_start + numbers.replace(b"],[", b"\n" + line_start) + b"\n"
            self._write(lines % tuple(members))
        self.completed = Completed(self.completed.samples + 1, sample.t, self._length)

    def finish(self) -> None:
        self._file.truncate(self.completed.length)

    def close(self) -> None:
        """It holds nothing of its own."""

    def _write(self, text: bytes) -> None:
        self._length += len(text)
        self._file.write(text)


class NpzTable:
    """`t` over samples, `q` and `v` over (samples, members, coordinates), the rest over (samples, members).

    A zip archive takes one array at a time, so each waits in a nameless file in `folder`.
    """

    def __init__(self, file: IO[bytes], folder: Path | None = None) -> None:
        self._file = file
        self._open_files = ExitStack()
        self._arrays = {
            name: self._open_files.enter_context(tempfile.TemporaryFile(dir=folder))  # noqa: SIM115
            for name in ("t", "q", "v", *ENERGY_COLUMNS)
        }
        self._members = 0
        self._coordinates = 0
        self.completed = Completed()

    def add(self, sample: TableSample) -> None:
        members = sample.rows.shape[1]
        n = sample.mechanism.size
        if self.completed.samples and (members != self._members or n != self._coordinates):
            raise ValueError("an .npz table needs the same members and coordinates in every sample")
        self._members = members
        self._coordinates = n
        self._arrays["t"].write(np.float64(sample.t).tobytes())
        for _, block in _blocks(sample):
            self._arrays["q"].write(block[:, :n].tobytes())
            self._arrays["v"].write(block[:, n : 2 * n].tobytes())
            for name, column in zip(ENERGY_COLUMNS, block[:, 2 * n :].T, strict=True):
                self._arrays[name].write(column.tobytes())
        self.completed = Completed(self.completed.samples + 1, sample.t)

    def finish(self) -> None:
        with zipfile.ZipFile(self._file, "w") as archive:
            for name, array in self._arrays.items():
                shape = self._shape(name)
                with array, archive.open(f"{name}.npy", "w", force_zip64=True) as entry:
                    header = {"descr": np.dtype(float).str, "fortran_order": False, "shape": shape}
                    np.lib.format.write_array_header_1_0(entry, header)
                    array.truncate(8 * prod(shape))
                    array.seek(0)
                    shutil.copyfileobj(array, entry, 1 << 20)

    def close(self) -> None:
        with suppress(OSError):
            self._open_files.close()

    def _shape(self, name: str) -> tuple[int, ...]:
        if name == "t":
            return (self.completed.samples,)
        if name in ("q", "v"):
            return self.completed.samples, self._members, self._coordinates
        return self.completed.samples, self._members


TABLES: dict[str, type[CsvTable | NpzTable]] = {".csv": CsvTable, ".npz": NpzTable}


def write_csv(stream: IO[bytes], samples: Iterable[TableSample]) -> None:
    table = CsvTable(stream)
    for sample in samples:
        table.add(sample)


def save_table(path: Path, samples: Iterable[TableSample]) -> None:
    """Write the format that the suffix names. Only a complete table ever takes the name `path`.

    If the work stops early, the complete samples so far go to NAME-partial, and a note on the error says so.
    """
    table_class = TABLES[path.suffix.lower()]
    with Draft(path) as draft, closing(table_class(draft.file, draft.path.parent)) as table:
        finishing = False
        try:
            for sample in samples:
                table.add(sample)
            finishing = True
            table.finish()
            draft.publish()
        except BaseException as error:
            partial = None if finishing else _save_partial(table, draft, path)
            kept = "Nothing was kept"
            if partial:
                kept = f"The samples up to t = {table.completed.t:g} s are in {partial}"
            error.add_note(f"{kept}; {path} was not {'changed' if path.exists() else 'written'}.")
            raise


def _save_partial(table: CsvTable | NpzTable, draft: Draft, path: Path) -> Path | None:
    if not table.completed.samples:
        return None
    try:
        partial = unused_path(draft.path.parent, f"{path.stem}-partial", path.suffix)
        table.finish()
        draft.publish(instead=partial)
    except OSError:
        return None
    return partial


def _blocks(sample: TableSample) -> Iterator[tuple[range, Array]]:
    """Some members at a time, and a line for each: q, v, then the ENERGY_COLUMNS."""
    for first in range(0, sample.rows.shape[1], MEMBERS_PER_BLOCK):
        rows = sample.rows[:, first : first + MEMBERS_PER_BLOCK]
        energies = sample.mechanism.energies(rows, sample.t)
        with np.errstate(all="ignore"):
            block = np.vstack([rows[:WORK_ROW], energies, energies.sum(axis=0), rows[WORK_ROW:]])
        if not np.isfinite(block).all():
            raise energy_runaway(sample.t)
        yield range(first, first + rows.shape[1]), np.ascontiguousarray(block.T)
