"""Encoding pictures as video. This knows nothing of clocks or threads."""

import os
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from math import ceil
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

import av
import numpy as np
from av.video.reformatter import ColorRange

from app.export.pictures import Pixels
from app.export.yuv import Planes, yuv420p

BT709 = 1  # its number among primaries, transfer curves and matrices alike
MOST_ENCODER_THREADS = 8  # each holds several frames

# The limits of H.264's level 5.1, in blocks of 16x16 pixels.
LEVEL_BLOCKS = 36_864  # in a frame
LEVEL_BLOCKS_A_SECOND = 983_040
LEVEL_BLOCKS_A_SIDE = 543


class VideoFormat(NamedTuple):
    container: str
    container_options: Mapping[str, str]
    codec: str
    codec_options: Mapping[str, str]


# Written in short fragments, each playable as soon as it is on disk, and closed into an ordinary MP4.
LIVE_MP4 = VideoFormat(
    "mp4",
    {"movflags": "hybrid_fragmented", "frag_duration": "250000", "flush_packets": "1"},
    "libx264",
    {"preset": "ultrafast", "tune": "zerolatency", "crf": "17", "g": "120", "threads": "1"},
)


def film_mp4(quality: int, quickly: bool) -> VideoFormat:
    """Quality runs from 0 to 100. With no B-frames, any fragment's end is a clean end to the film."""
    codec_options = {
        "preset": "ultrafast" if quickly else "superfast",
        "crf": f"{41 - 0.3 * quality:.1f}",
        "bf": "0",
        "g": "120",
        "aq-mode": "3",
        # A frame for each thread scales better than slices of one frame, and leaves no seams.
        "thread_type": "frame",
        "threads": str(min(os.cpu_count() or 1, MOST_ENCODER_THREADS)),
    }
    return LIVE_MP4._replace(codec_options=codec_options)


def film_webm(quality: int, quickly: bool) -> VideoFormat:
    container_options = {"cluster_time_limit": "500", "flush_packets": "1"}
    codec_options = {
        "deadline": "realtime",
        "cpu-used": "8" if quickly else "6",
        "crf": str(60 - quality // 2),
        "b": "0",
        "lag-in-frames": "0",
        "row-mt": "1",
        "g": "120",
    }
    return VideoFormat("webm", container_options, "libvpx-vp9", codec_options)


def playback_warning(size: tuple[int, int], fps: int) -> str:
    """For an MP4 above level 5.1, where the decoder that comes with Windows stops. Empty for any other."""
    columns, rows = (ceil(side / 16) for side in _even(*size))
    blocks = columns * rows
    size_fits = blocks <= LEVEL_BLOCKS and max(columns, rows) <= LEVEL_BLOCKS_A_SIDE
    if size_fits and blocks * fps <= LEVEL_BLOCKS_A_SECOND:
        return ""
    video = f"{size[0]}x{size[1]} at {fps} frames a second"
    return f"{video} is above H.264's level 5.1, so PowerPoint and Windows' own player may not play it"


class Encoder:
    """Raises OSError, from the start if the path is bad. An odd width or height loses a pixel."""

    def __init__(
        self,
        path: Path | str,
        size: tuple[int, int],
        fps: int,
        comment: str = "",
        kind: VideoFormat = LIVE_MP4,
    ) -> None:
        self.path = Path(path).absolute()  # a relative a:b would name a protocol
        self.size = _even(*size)
        self.frames = 0  # the video's length so far
        self._fps = fps
        self._format = kind
        self._container = av.open(
            str(self.path), "w", kind.container, container_options=dict(kind.container_options)
        )
        if comment:
            self._container.metadata["comment"] = comment.encode(errors="replace").decode()
        stream = self._container.add_stream(kind.codec, fps, dict(kind.codec_options))
        self._stream = cast(av.VideoStream, stream)
        codec = self._stream.codec_context
        codec.width, codec.height = self.size
        codec.pix_fmt = "yuv420p"
        codec.color_range = ColorRange.MPEG
        codec.colorspace = codec.color_primaries = codec.color_trc = BT709
        try:
            self._container.start_encoding()
        except av.FFmpegError as error:
            self.abandon()
            raise OSError(error.errno, error.strerror, str(path)) from None

    convert = staticmethod(yuv420p)  # for a picture of the right size

    def prepare(self, pixels: Pixels) -> Planes:
        """Fitted and converted, so that it is cheap to write more than once."""
        return self.convert(_fitted(pixels, *self.size))

    def write(self, planes: Planes, at: int | None = None) -> None:
        """As the next frame, or as a later one, until which players hold the one before."""
        frame = av.VideoFrame.from_numpy_buffer(planes, "yuv420p")
        frame.pts = self.frames if at is None else at
        frame.time_base = Fraction(1, self._fps)
        self._container.mux(self._stream.encode(frame))
        self.frames = frame.pts + 1

    def close(self) -> None:
        self._container.mux(self._stream.encode(None))
        self._container.close()

    def abandon(self) -> None:
        """After an error, leave what has been written in a state that plays."""
        with suppress(av.FFmpegError, OSError):
            self._container.close()
        if self.frames and self._format.container == "mp4":
            with suppress(OSError):
                _cut_incomplete_fragment(self.path)


def playable_frames(path: Path) -> int:
    """Counted by reading the file back."""
    frames = 0
    with suppress(av.FFmpegError, OSError, IndexError), av.open(str(path.absolute())) as film:
        for packet in film.demux(video=0):
            if packet.size > 0:
                frames += 1
    return frames


class Mp4Box(NamedTuple):
    """An MP4 is a row of boxes, each led by its size and its kind."""

    kind: bytes
    start: int
    end: int
    header_size: int


def _cut_incomplete_fragment(path: Path) -> None:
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


def _even(width: int, height: int) -> tuple[int, int]:
    return max(2, width - width % 2), max(2, height - height % 2)


def bgra_frame(pixels: Pixels) -> av.VideoFrame:
    return av.VideoFrame.from_numpy_buffer(np.ascontiguousarray(pixels), "bgra")


def _fitted(pixels: Pixels, width: int, height: int) -> Pixels:
    """As large as fits, centred between black bars."""
    given_height, given_width = pixels.shape[:2]
    if given_width - width in (0, 1) and given_height - height in (0, 1):
        return pixels[:height, :width]
    fitted = np.zeros((height, width, 4), np.uint8)
    if pixels.size:
        scale = min(width / given_width, height / given_height)
        new_width = max(1, round(given_width * scale))
        new_height = max(1, round(given_height * scale))
        left = (width - new_width) // 2
        top = (height - new_height) // 2
        scaled = bgra_frame(pixels).reformat(new_width, new_height)
        fitted[top : top + new_height, left : left + new_width] = scaled.to_ndarray()
    return fitted
