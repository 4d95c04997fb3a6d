"""Mending an MP4 or a MOV whose writing failed."""

import os
from pathlib import Path
from typing import BinaryIO, NamedTuple


class Mp4Box(NamedTuple):
    """An MP4 is a row of boxes, each led by its size and its kind."""

    kind: bytes
    start: int
    end: int
    header_size: int


def cut_incomplete_fragment(path: Path) -> None:
    """Half a box at the end can spoil the whole file."""
    with path.open("r+b") as file:
        boxes = _complete_boxes(file)
        if boxes and boxes[-1].kind == b"mdat" and b"moov" not in [box.kind for box in boxes]:
            # FFmpeg 7 wraps the fragments in one box before it writes their index. Unwrap them.
            wrapper = boxes[-1]
            file.seek(wrapper.start)
            file.write(wrapper.header_size.to_bytes(4) + b"free")
            boxes = _complete_boxes(file)
        # A moof only describes the box after it.
        file.truncate(max((box.end for box in boxes if box.kind != b"moof"), default=0))


def _complete_boxes(file: BinaryIO) -> list[Mp4Box]:
    length = file.seek(0, os.SEEK_END)
    boxes = []
    start = 0
    while start + 8 <= length:
        file.seek(start)
        header = file.read(16)
        size = int.from_bytes(header[:4])
        header_size = 8
        if size == 1:  # the size has 64 bits, and follows the box's kind
            size = int.from_bytes(header[8:])
            header_size = 16
        if not 8 <= size <= length - start:
            break
        boxes.append(Mp4Box(header[4:8], start, start + size, header_size))
        start += size
    return boxes
