"""Encoding pictures as video. This knows nothing of clocks or threads."""

from contextlib import suppress
from fractions import Fraction
from math import ceil
from pathlib import Path
from typing import cast

import av
import numpy as np
from av.bitstream import BitStreamFilterContext
from av.video.reformatter import ColorRange

from app.export.audio import AudioEncoder, Soundtrack
from app.export.mp4_boxes import cut_incomplete_fragment
from app.export.pictures import Pixels
from app.export.video_formats import LIVE_MP4, VideoFormat
from app.export.yuv import CONVERTERS, Planes
from swinglab_language import tr

BT709 = 1  # its number among primaries, transfer curves and matrices alike

# The limits of H.264's level 5.1, in blocks of 16x16 pixels.
LEVEL_BLOCKS = 36_864  # in a frame
LEVEL_BLOCKS_A_SECOND = 983_040
LEVEL_BLOCKS_A_SIDE = 543


def playback_warning(size: tuple[int, int], fps: Fraction | int) -> str:
    """For an MP4 above level 5.1, where the decoder that comes with Windows stops. Empty for any other."""
    columns, rows = (ceil(side / 16) for side in even_size(*size))
    blocks = columns * rows
    size_fits = blocks <= LEVEL_BLOCKS and max(columns, rows) <= LEVEL_BLOCKS_A_SIDE
    if size_fits and blocks * fps <= LEVEL_BLOCKS_A_SECOND:
        return ""
    return tr(
        "{size} at {rate:.5g} frames a second is above H.264's level 5.1, "
        "so PowerPoint and Windows' own player may not play it",
        size=f"{size[0]}x{size[1]}",
        rate=float(fps),
    )


class Encoder:
    """Raises OSError, from the start if the path is bad. An odd width or height loses a pixel.

    Any sound is written in step with the frames, so it ends where they do.
    """

    def __init__(
        self,
        path: Path | str,
        size: tuple[int, int],
        fps: Fraction | int,
        comment: str = "",
        kind: VideoFormat = LIVE_MP4,
        sound: Soundtrack | None = None,
    ) -> None:
        self.path = Path(path).absolute()  # a relative a:b would name a protocol
        self.size = even_size(*size)
        self.frames = 0  # the video's length so far
        self.convert = CONVERTERS[kind.pixel_format]  # for a picture of the right size
        self._frame_seconds = 1 / Fraction(fps)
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
        codec.pix_fmt = kind.pixel_format
        codec.color_range = ColorRange.MPEG
        codec.colorspace = codec.color_primaries = codec.color_trc = BT709
        self._audio = AudioEncoder(self._container, kind.audio, sound) if sound else None
        try:
            self._container.start_encoding()
        except av.FFmpegError as error:
            self.abandon()
            raise OSError(error.errno, error.strerror, str(path)) from None
        self._packet_filter = BitStreamFilterContext(kind.packet_filter, self._stream)

    def prepare(self, pixels: Pixels) -> Planes:
        """Fitted and converted, so that it is cheap to write more than once."""
        return self.convert(_fitted(pixels, *self.size))

    def write(self, planes: Planes, at: int | None = None) -> None:
        """As the next frame, or as a later one, until which players hold the one before."""
        frame = _frame_of(planes, self.size, self._format.pixel_format)
        frame.pts = self.frames if at is None else at
        frame.time_base = self._frame_seconds
        self._encode(frame)
        self.frames = frame.pts + 1
        if self._audio:
            self._audio.write_until(self.frames * self._frame_seconds)

    def close(self) -> None:
        self._encode(None)
        if self._audio:
            self._audio.finish()
        self._container.close()

    def abandon(self) -> None:
        """After an error, leave what has been written in a state that plays."""
        with suppress(av.FFmpegError, OSError):
            self._container.close()
        if self.frames and self._format.container in ("mp4", "mov"):
            with suppress(OSError):
                cut_incomplete_fragment(self.path)

    def _encode(self, frame: av.VideoFrame | None) -> None:
        for encoded in self._stream.encode(frame):
            time_base = encoded.time_base
            for packet in self._packet_filter.filter(encoded):
                packet.stream = self._stream
                packet.time_base = time_base
                self._container.mux(packet)


def _frame_of(planes: Planes, size: tuple[int, int], pixel_format: str) -> av.VideoFrame:
    frame = av.VideoFrame(*size, pixel_format)
    levels = planes.ravel()
    start = 0
    for plane in frame.planes:
        stop = start + plane.height * plane.width
        padded_rows = np.frombuffer(memoryview(plane), planes.dtype).reshape(plane.height, -1)
        padded_rows[:, : plane.width] = levels[start:stop].reshape(plane.height, -1)
        start = stop
    return frame


def playable_frames(path: Path) -> int:
    """Counted by reading the file back."""
    frames = 0
    with suppress(av.FFmpegError, OSError, IndexError), av.open(str(path.absolute())) as film:
        for packet in film.demux(video=0):
            if packet.size > 0:
                frames += 1
    return frames


def even_size(width: int, height: int) -> tuple[int, int]:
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
