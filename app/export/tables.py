"""Samples as CSV or NPZ. They are written as they come, so memory does not grow with the run."""

import os
import shutil
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from time import monotonic
from typing import IO, NamedTuple

import numpy as np
import orjson

from app.export.extra_columns import ExtraColumns
from app.export.growing_array import GrowingArray
from app.files import Draft, Replaceable, Saved, errors_naming, kept_note, partial_folder
from app.interruptions import each_interruptibly
from app.scene.start import variables
from physics.arrays import WORK_ROW, Array, state_of
from physics.errors import energy_runaway
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import tr

ENERGY_COLUMNS = ("kinetic", "potential", "energy", "work", "heat")
MEMBERS_PER_BLOCK = 8192
CHECKPOINT_SECONDS = 1.0  # a kill loses at most this much work on an .npz


class TableSample(NamedTuple):
    t: float
    mechanism: Mechanism
    rows: Array  # the ensemble's, at that time
    parameters: Sequence[str] = ()  # that differ between members, and get columns of their own
    extras: Sequence[ExtraColumns] = ()

    @property
    def last_columns(self) -> list[str]:
        """Those after q and v."""
        return [*ENERGY_COLUMNS, *(f"parameters.{name}" for name in self.parameters)]


class CsvTable:
    def __init__(self, path: Path, replaceable: Replaceable) -> None:
        self._draft = Draft(path, replaceable)
        self._length = 0  # in bytes, to the end of the last whole sample

    def add(self, sample: TableSample) -> None:
        file = self._draft.file
        with errors_naming(self._draft.wanted):
            file.writelines(_csv_text(sample, with_header=not self._length))
            file.flush()  # so that a full disk shows now, and the samples before are whole
        self._length = file.tell()

    def publish(self) -> Saved:
        return self._draft.publish()

    def keep(self) -> Path:
        self._draft.keep()
        self._draft.close()
        os.truncate(self._draft.path, self._length)
        return self._draft.path

    def close(self) -> None:
        self._draft.close()


class NpzTable:
    """`t` over samples, `q` and `v` over (samples, members, coordinates), the rest over (samples, members).

    A zip archive takes one array at a time, so until the end each is an .npy file in a partial folder.
    """

    def __init__(self, path: Path, replaceable: Replaceable) -> None:
        self._path = path
        self._replaceable = replaceable
        self._folder = partial_folder(path)
        self._folder_is_kept = False
        self._arrays: dict[str, GrowingArray] = {}
        self._samples = 0
        self._checkpoint_due = 0.0

    def add(self, sample: TableSample) -> None:
        n = sample.mechanism.size
        with errors_naming(self._path):
            if not self._arrays:
                self._create_arrays(sample.rows.shape[1], n, sample.last_columns, sample.extras)
            if self._arrays["q"].item_shape != (sample.rows.shape[1], n):
                raise ValueError(tr("an .npz table needs the same members and coordinates in every sample"))
            self._arrays["t"].write(np.array(sample.t, float))
            for _, block in _blocks(sample):
                self._arrays["q"].write(block[:, :n])
                self._arrays["v"].write(block[:, n : 2 * n])
                for name, column in zip(sample.last_columns, block[:, 2 * n :].T, strict=True):
                    self._arrays[name].write(column)
            for extra in sample.extras:
                self._arrays[extra.name].write(np.ascontiguousarray(extra.values))
            self._samples += 1
            if monotonic() > self._checkpoint_due:
                self._checkpoint()

    def publish(self) -> Saved:
        with Draft(self._path, self._replaceable) as draft:
            self._pack(draft.file)
            return draft.publish()

    def keep(self) -> Path:
        """The arrays stay in their folder if the disk has no room for the archive."""
        try:
            with Draft(self._path) as draft:
                self._pack(draft.file)
                draft.file.close()
                draft.keep()
        except OSError:
            self._folder_is_kept = True
            self._checkpoint()
            return self._folder
        return draft.path

    def close(self) -> None:
        for array in self._arrays.values():
            with suppress(OSError):
                array.file.close()
        if not self._folder_is_kept:
            shutil.rmtree(self._folder, ignore_errors=True)

    def _create_arrays(
        self, members: int, n: int, others: Sequence[str], extras: Sequence[ExtraColumns]
    ) -> None:
        shapes = {"t": (), "q": (members, n), "v": (members, n), **dict.fromkeys(others, (members,))}
        shapes |= {extra.name: extra.values.shape for extra in extras}
        for name, shape in shapes.items():
            # Parameters may differ by letter case alone, which some disks ignore.
            stem = f"{name}.{len(self._arrays)}" if "." in name else name
            self._arrays[name] = GrowingArray(self._folder / f"{stem}.npy", shape)

    def _checkpoint(self) -> None:
        for array in self._arrays.values():
            array.set_length(self._samples)
        self._checkpoint_due = monotonic() + CHECKPOINT_SECONDS

    def _pack(self, file: IO[bytes]) -> None:
        self._checkpoint()
        with zipfile.ZipFile(file, "w") as archive:
            for name, array in self._arrays.items():
                with (
                    array.path.open("rb") as source,
                    archive.open(f"{name}.npy", "w", force_zip64=True) as entry,
                ):
                    shutil.copyfileobj(source, entry, 1 << 20)


TABLES: dict[str, type[CsvTable | NpzTable]] = {".csv": CsvTable, ".npz": NpzTable}


def write_csv(stream: IO[bytes], samples: Iterable[TableSample]) -> None:
    for number, sample in enumerate(samples):
        stream.writelines(_csv_text(sample, with_header=number == 0))


def save_table(path: Path, samples: Iterable[TableSample], replaceable: Replaceable = ()) -> Saved:
    """Write the format that the suffix names. Only a complete table ever takes the name `path`.

    If the work stops early, the whole samples so far stay in NAME-partial, and a note on the error says so.
    """
    with closing(TABLES[path.suffix.lower()](path, replaceable)) as table:
        reached = None
        try:
            for sample in each_interruptibly(samples):
                table.add(sample)
                reached = sample.t
            return table.publish()
        except BaseException as error:
            kept = ""
            if reached is not None:
                with suppress(OSError):
                    kept = tr("The samples up to t = {t:g} s are in {path}", t=reached, path=table.keep())
            error.add_note(kept_note(kept, path))
            raise


def _csv_text(sample: TableSample, with_header: bool) -> Iterator[bytes]:
    if with_header:
        columns = ["t", "member", *variables(sample.mechanism), *sample.last_columns]
        columns += [heading for extra in sample.extras for heading in extra.headings]
        yield ",".join(columns).encode() + b"\n"
    line_start = repr(float(sample.t)).encode() + b",%d,"
    for members, block in _blocks(sample):
        if sample.extras:
            extras = [extra.values[members.start : members.stop] for extra in sample.extras]
            block = np.hstack([block, *(each.reshape(len(block), -1) for each in extras)])
            block = np.ascontiguousarray(block)
        # orjson prints the shortest digits that read back exactly, many times faster than repr.
        numbers = orjson.dumps(block, option=orjson.OPT_SERIALIZE_NUMPY)[2:-2].replace(b"null", b"nan")
        lines = line_start + numbers.replace(b"],[", b"\n" + line_start) + b"\n"
        yield lines % tuple(members)


def _blocks(sample: TableSample) -> Iterator[tuple[range, Array]]:
    """Some members at a time, and a line for each: q, v, then the `last_columns`."""
    for first in range(0, sample.rows.shape[1], MEMBERS_PER_BLOCK):
        rows = sample.rows[:, first : first + MEMBERS_PER_BLOCK]
        energies = sample.mechanism.energies(rows, sample.t)
        values = sample.mechanism.values_of(rows)
        parameters = [values[name] for name in sample.parameters]
        with np.errstate(all="ignore"):
            block = np.vstack([state_of(rows), energies, energies.sum(axis=0), rows[WORK_ROW:], *parameters])
        if not np.isfinite(block).all():
            raise energy_runaway(sample.t)
        yield range(first, first + rows.shape[1]), np.ascontiguousarray(block.T)
