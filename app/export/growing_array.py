"""An .npy file that is written a piece at a time."""

import io
import os
from math import prod
from pathlib import Path

import numpy as np

from app.files import write_all
from physics.arrays import Array


class GrowingArray:
    """Floats of shape (length, *item_shape). It is unbuffered, so a full disk shows at once."""

    def __init__(self, path: Path, item_shape: tuple[int, ...]) -> None:
        self.path = path
        self.item_shape = item_shape
        self.file = io.FileIO(path, "x")
        write_all(self.file, self._header(0))

    def write(self, values: Array) -> None:
        write_all(self.file, values.tobytes())

    def set_length(self, length: int) -> None:
        """Make it a valid file of its first items. That needs no more room on the disk."""
        header = self._header(length)
        self.file.truncate(len(header) + 8 * length * prod(self.item_shape))
        self.file.seek(0)
        write_all(self.file, header)
        self.file.seek(0, os.SEEK_END)

    def _header(self, length: int) -> bytes:
        """NumPy pads it, so that it has the same size for every length."""
        header = io.BytesIO()
        fields = {"descr": np.dtype(float).str, "fortran_order": False, "shape": (length, *self.item_shape)}
        np.lib.format.write_array_header_1_0(header, fields)
        return header.getvalue()
