"""Encoding pictures as video. This knows nothing of clocks or threads."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple, TypeAlias, cast

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, Interpolation, VideoReformatter
from numpy.typing import NDArray

from app.errors import Failure

Pixels: TypeAlias = NDArray[np.uint8]  # (height, width, 4): blue, green, red, unused

BT709 = 1  # its number among primaries, transfer curves and matrices alike


class Format(NamedTuple):
    container: str
    container_options: Mapping[str, str]
    codec: str
    codec_options: Mapping[str, str]


# Written in short fragments, each playable as soon as it is on disk, and closed into an ordinary MP4.
LIVE_MP4 = Format(
    "mp4",
    {"movflags": "hybrid_fragmented", "frag_duration": "250000", "flush_packets": "1"},
    "libx264",
    {"preset": "ultrafast", "tune": "zerolatency", "crf": "17", "g": "120", "threads": "1"},
)


def film_mp4(quality: int, quickly: bool) -> Format:
    """Quality runs from 0 to 100. With no B-frames, any fragment's end is a clean end to the film."""
    settings = {"preset": "ultrafast" if quickly else "superfast", "crf": f"{41 - 0.3 * quality:.1f}"}
    return LIVE_MP4._replace(codec_options=settings | {"bf": "0", "g": "120", "aq-mode": "3"})


def film_webm(quality: int, quickly: bool) -> Format:
    settings = {"deadline": "realtime", "cpu-used": "8" if quickly else "6", "crf": str(60 - quality // 2)}
    codec_options = settings | {"b": "0", "lag-in-frames": "0", "row-mt": "1", "g": "120"}
    return Format("webm", {"cluster_time_limit": "500", "flush_packets": "1"}, "libvpx-vp9", codec_options)


class Encoder:
    """Raises OSError or Failure, from the start if the path is bad. An odd width or height loses a pixel."""

    def __init__(
        self, path: Path | str, size: tuple[int, int], fps: int, comment: str = "", kind: Format = LIVE_MP4
    ) -> None:
        self.path, self.size = Path(path).absolute(), _even(*size)  # a relative a:b would name a protocol
        self.frames = 0  # the video's length so far
        self._fps, self._kind, self._reformatter = fps, kind, VideoReformatter()
        self._container = av.open(
            str(self.path), "w", kind.container, container_options=dict(kind.container_options)
        )
        if comment:
            self._container.metadata["comment"] = comment.encode(errors="replace").decode()
        self._stream = cast(
            av.VideoStream, self._container.add_stream(kind.codec, fps, dict(kind.codec_options))
        )
        codec = self._stream.codec_context
        codec.width, codec.height = self.size
        codec.pix_fmt, codec.color_range = "yuv420p", ColorRange.MPEG
        codec.colorspace = codec.color_primaries = codec.color_trc = BT709
        try:
            self._container.start_encoding()
        except av.FFmpegError as error:
            self.abandon()
            raise Failure(f"cannot write {path}: {error.strerror}") from None

    def prepare(self, pixels: Pixels) -> av.VideoFrame:
        """Fitted and converted, so that it is cheap to write more than once."""
        picture = bgra_frame(_fitted(pixels, *self.size))
        return self._reformatter.reformat(
            picture,
            format="yuv420p",
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
            interpolation=Interpolation.AREA,
        )

    def write(self, frame: av.VideoFrame, at: int | None = None) -> None:
        """As the next frame, or as a later one, until which players hold the one before."""
        frame.pts, frame.time_base = self.frames if at is None else at, Fraction(1, self._fps)
        self._container.mux(self._stream.encode(frame))
        self.frames = frame.pts + 1

    def close(self) -> None:
        self._container.mux(self._stream.encode(None))
        self._container.close()

    def abandon(self) -> None:
        """After an error, leave what has been written in a state that plays."""
        with suppress(av.FFmpegError, OSError):
            self._container.close()
        if self.frames and self._kind.container == "mp4":
            with suppress(OSError):
                _cut_torn_fragment(self.path)


def _cut_torn_fragment(path: Path) -> None:
    """An MP4 is a row of boxes, each led by its size. Half a box at the end can spoil the whole file."""
    with path.open("r+b") as file:
        length, start, whole = path.stat().st_size, 0, 0
        while start + 8 <= length:
            file.seek(start)
            head = file.read(16)
            size = int.from_bytes(head[:4])
            size = int.from_bytes(head[8:]) if size == 1 else size
            if not 8 <= size <= length - start:
                break
            start += size
            if head[4:8] != b"moof":  # which only describes the box after it
                whole = start
        file.truncate(whole)


def _even(width: int, height: int) -> tuple[int, int]:
    return max(2, width - width % 2), max(2, height - height % 2)


def bgra_frame(pixels: Pixels) -> av.VideoFrame:
    return av.VideoFrame.from_numpy_buffer(np.ascontiguousarray(pixels), "bgra")


def _fitted(pixels: Pixels, width: int, height: int) -> Pixels:
    """As large as fits, centred between black bars."""
    tall, wide = pixels.shape[:2]
    if wide - width in (0, 1) and tall - height in (0, 1):
        return pixels[:height, :width]
    boxed = np.zeros((height, width, 4), np.uint8)
    if pixels.size:
        scale = min(width / wide, height / tall)
        wide, tall = max(1, round(wide * scale)), max(1, round(tall * scale))
        left, top = (width - wide) // 2, (height - tall) // 2
        boxed[top : top + tall, left : left + wide] = bgra_frame(pixels).reformat(wide, tall).to_ndarray()
    return boxed
