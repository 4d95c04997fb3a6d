"""GIF: one palette for the whole film, chosen from a sample of its frames so that the rest can stream."""

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from functools import partial
from pathlib import Path

import av
import av.filter
import av.stream
import numpy as np
from numpy.typing import NDArray

from app.export.pictures import Pixels
from app.export.video import bgra_frame

MOST_FPS = 50  # a GIF counts hundredths of a second, and browsers want two at least

# The palette is chosen from this many pixels of each picture.
SAMPLES_BY_AREA = 30_000
SAMPLES_BY_COLOUR = 2000

HEADER_BYTES = 13 + 3 * 256  # with the palette
COMMENT_MARK = b"\x21\xfe"
MOST_BLOCK_BYTES = 255
TRAILER = b";"


def palette_of(pictures: Iterable[Pixels], colours: int) -> av.VideoFrame:
    """Colours count by their area, and a little just for being there, so that rare ones keep their hue."""
    graph = av.filter.Graph()
    width = SAMPLES_BY_AREA + SAMPLES_BY_COLOUR
    source = graph.add_buffer(width=width, height=1, format="bgra", time_base=Fraction(1))
    chooser = graph.add("palettegen", f"max_colors={colours}")
    graph.link_nodes(source, chooser, graph.add("buffersink")).configure()
    for pixels in pictures:
        packed = _opaque(pixels).view(np.uint32).ravel()
        _, distinct = np.unique(packed & 0xF8F8F8, return_index=True)
        samples = np.append(_evenly(packed, SAMPLES_BY_AREA), _evenly(packed[distinct], SAMPLES_BY_COLOUR))
        graph.push(bgra_frame(samples.view(np.uint8).reshape(1, -1, 4)))
    graph.push(None)
    return graph.vpull()


def _opaque(pixels: Pixels) -> Pixels:
    """Over black. FFmpeg would make holes of the pixels that have little alpha."""
    return (pixels.view(np.uint32) | np.uint32(0xFF000000)).view(np.uint8)


def _evenly(packed: NDArray[np.uint32], count: int) -> NDArray[np.uint32]:
    return packed[np.linspace(0, len(packed) - 1, count, dtype=np.intp)]


class GifEncoder:
    """Used as an Encoder is. Diffusing the error smooths gradients, and leaves a plain background plain.

    Each frame begins at the nearest hundredth of a second, so a rate such as 30 mixes two delays.
    """

    def __init__(
        self, path: Path, size: tuple[int, int], fps: Fraction, comment: str, palette: av.VideoFrame
    ) -> None:
        self.path = path.absolute()
        self.frames = 0
        self._comment = comment
        self._complete_bytes = 0  # on disk, up to the end of a frame
        self._time_base = 1 / fps
        self._graph = av.filter.Graph()
        add_input = partial(self._graph.add_buffer, format="bgra", time_base=self._time_base)
        width, height = size
        self._pictures = add_input(width=width, height=height)
        colours = add_input(width=16, height=16)
        mapping = self._graph.add("paletteuse", "dither=sierra2_4a")
        self._pictures.link_to(mapping, 0, 0)
        colours.link_to(mapping, 0, 1)
        mapping.link_to(self._graph.add("buffersink"))
        self._graph.configure()
        palette.pts = 0
        colours.push(palette)
        colours.push(None)
        self._container = av.open(str(self.path), "w", "gif", container_options={"flush_packets": "1"})
        stream = self._container.add_stream("gif", fps)
        assert isinstance(stream, av.VideoStream)
        self._stream = stream
        codec = self._stream.codec_context
        codec.width, codec.height = size
        codec.pix_fmt = "pal8"

    convert = staticmethod(_opaque)

    def write(self, pixels: Pixels) -> None:
        frame = bgra_frame(pixels)
        frame.pts = self.frames
        frame.time_base = self._time_base
        self._pictures.push(frame)
        self.frames += 1
        self._write_packets()

    def close(self) -> None:
        self._pictures.push(None)
        self._write_packets()
        self._container.close()

    def abandon(self) -> None:
        """After an error, end the file at a whole frame."""
        with suppress(av.FFmpegError, OSError):
            self._container.close()
        with suppress(OSError), self.path.open("r+b") as file:
            file.truncate(self._complete_bytes)
            file.seek(self._complete_bytes)
            file.write(TRAILER)

    def _write_packets(self) -> None:
        with suppress(av.BlockingIOError, av.EOFError):
            while True:
                for packet in self._stream.encode(self._graph.vpull()):
                    self._container.mux(packet if packet.pts else self._commented(packet))
                    self._complete_bytes = self.path.stat().st_size

    def _commented(self, first: "av.Packet[av.VideoStream]") -> "av.Packet[av.stream.Stream]":
        """FFmpeg writes no comment, so one is inserted after the header, which the first packet holds."""
        content = bytes(first)
        comment = _comment_extension(self._comment)
        packet = av.Packet(content[:HEADER_BYTES] + comment + content[HEADER_BYTES:])
        packet.stream = self._stream
        packet.time_base = first.time_base
        packet.pts = first.pts
        packet.dts = first.dts
        packet.duration = first.duration
        return packet


def _comment_extension(comment: str) -> bytes:
    """The text is cut into blocks that are each led by their length, and an empty block ends it."""
    text = comment.encode()
    blocks = [text[start : start + MOST_BLOCK_BYTES] for start in range(0, len(text), MOST_BLOCK_BYTES)]
    return COMMENT_MARK + b"".join(bytes([len(block)]) + block for block in [*blocks, b""])
