"""Samples as CSV or NPZ. They are written as they come, so memory does not grow with the run."""

import shutil
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import IO, NamedTuple, TypeAlias

import numpy as np
import orjson

from app.files import Draft, unused_path
from app.scene.start import variables
from physics.arrays import WORK_ROW, Array
from physics.errors import energy_runaway
from physics.mechanisms.mechanism import Mechanism

Sample: TypeAlias = tuple[float, Mechanism, Array]  # a time, and the ensemble's rows then

LEDGER = ("kinetic", "potential", "energy", "work", "heat")
MEMBERS_A_BLOCK = 8192


class Whole(NamedTuple):
    """How far a table is complete. It is one value, so that Ctrl-C cannot leave it half updated."""

    samples: int = 0
    t: float = 0.0
    extent: tuple[int, ...] = (0, 0)  # what the format needs to cut off the rest


class CsvTable:
    def __init__(self, file: IO[bytes], folder: Path | None = None) -> None:
        self._file, self._written = file, 0
        self.whole = Whole()

    def add(self, t: float, mechanism: Mechanism, rows: Array) -> None:
        if not self._written:
            self._write(",".join(["t", "member", *variables(mechanism), *LEDGER]).encode() + b"\n")
        start = repr(float(t)).encode() + b",%d,"
        for members, block in _blocks(t, mechanism, rows):
            # orjson prints the shortest digits that read back exactly, many times faster than repr.
            numbers = orjson.dumps(block, option=orjson.OPT_SERIALIZE_NUMPY)[2:-2]
            self._write((start + numbers.replace(b"],[", b"\n" + start) + b"\n") % tuple(members))
        self.whole = Whole(self.whole.samples + 1, t, (self._written,))

    def finish(self) -> None:
        self._file.truncate(self.whole.extent[0])

    def close(self) -> None:
        """It holds nothing of its own."""

    def _write(self, text: bytes) -> None:
        self._written += len(text)
        self._file.write(text)


class NpzTable:
    """`t` over samples, `q` and `v` over (samples, members, coordinates), the rest over (samples, members).

    A zip archive takes one array at a time, so each waits in a nameless file in `folder`.
    """

    def __init__(self, file: IO[bytes], folder: Path | None = None) -> None:
        self._file, self._open = file, ExitStack()
        self._waiting = {
            name: self._open.enter_context(tempfile.TemporaryFile(dir=folder))  # noqa: SIM115
            for name in ("t", "q", "v", *LEDGER)
        }
        self.whole = Whole()

    def add(self, t: float, mechanism: Mechanism, rows: Array) -> None:
        members, n = rows.shape[1], mechanism.size
        if self.whole.samples and self.whole.extent != (members, n):
            raise ValueError("an .npz table needs the same members and coordinates in every sample")
        self._waiting["t"].write(np.float64(t).tobytes())
        for _, block in _blocks(t, mechanism, rows):
            parts = block[:, :n], block[:, n : 2 * n], *block[:, 2 * n :].T
            for name, part in zip(("q", "v", *LEDGER), parts, strict=True):
                self._waiting[name].write(part.tobytes())
        self.whole = Whole(self.whole.samples + 1, t, (members, n))

    def finish(self) -> None:
        with zipfile.ZipFile(self._file, "w") as archive:
            for name, waiting in self._waiting.items():
                shape = (self.whole.samples, *self.whole.extent)[: {"t": 1, "q": 3, "v": 3}.get(name, 2)]
                with waiting, archive.open(f"{name}.npy", "w", force_zip64=True) as entry:
                    header = {"descr": np.dtype(float).str, "fortran_order": False, "shape": shape}
                    np.lib.format.write_array_header_1_0(entry, header)
                    waiting.truncate(8 * int(np.prod(shape)))
                    waiting.seek(0)
                    shutil.copyfileobj(waiting, entry, 1 << 20)

    def close(self) -> None:
        with suppress(OSError):
            self._open.close()


TABLES: dict[str, type[CsvTable | NpzTable]] = {".csv": CsvTable, ".npz": NpzTable}


def write_csv(stream: IO[bytes], samples: Iterable[Sample]) -> None:
    table = CsvTable(stream)
    for sample in samples:
        table.add(*sample)


def save_table(path: Path, samples: Iterable[Sample]) -> None:
    """Write the format that the suffix names. Only a complete table ever takes the name `path`.

    If the work stops early, the whole samples so far go to NAME-partial, and a note on the error says so.
    """
    with Draft(path) as draft, closing(TABLES[path.suffix.lower()](draft.file, draft.path.parent)) as table:
        gathering = True
        try:
            for sample in samples:
                table.add(*sample)
            gathering = False
            table.finish()
            draft.publish()
        except BaseException as error:
            kept = _salvage(table, draft, path) if gathering else None
            error.add_note(
                f"{kept or 'Nothing was kept'}; {path} was not {'changed' if path.exists() else 'written'}."
            )
            raise


def _salvage(table: CsvTable | NpzTable, draft: Draft, path: Path) -> str | None:
    if not table.whole.samples:
        return None
    try:
        partial = unused_path(draft.path.parent, f"{path.stem}-partial", path.suffix)
        table.finish()
        draft.publish(instead=partial)
    except OSError:
        return None
    return f"The samples up to t = {table.whole.t:g} s are in {partial}"


def _blocks(t: float, mechanism: Mechanism, rows: Array) -> Iterator[tuple[range, Array]]:
    """Some members at a time, with a line for each: q, v, then the LEDGER."""
    for first in range(0, rows.shape[1], MEMBERS_A_BLOCK):
        some = rows[:, first : first + MEMBERS_A_BLOCK]
        energies = mechanism.energies(some, t)
        with np.errstate(all="ignore"):
            block = np.vstack([some[:WORK_ROW], energies, energies.sum(axis=0), some[WORK_ROW:]])
        if not np.isfinite(block).all():
            raise energy_runaway(t)
        yield range(first, first + some.shape[1]), np.ascontiguousarray(block.T)
