"""Memory that the GPU's process shares with ours, as a temporary file that both have mapped."""

import mmap
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

TRANSFER_BYTES = 2**25  # a 4K picture fits


def create_transfer_file(folder: str) -> str:
    path = Path(folder, "transfer")
    path.write_bytes(bytes(TRANSFER_BYTES))  # a full disk is an error now, and would be a crash later
    return str(path)


def map_transfer_file(path: str) -> NDArray[np.uint8]:
    with Path(path).open("r+b") as file:
        return np.frombuffer(mmap.mmap(file.fileno(), 0), np.uint8)
