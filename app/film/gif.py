"""GIF: one palette for the whole film, chosen from a sample of its frames so that the rest can stream."""

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av
import av.filter
import numpy as np

from app.export.video import Pixels, bgra_frame

RATES = (1, 2, 4, 5, 10, 20, 25, 50)  # a GIF counts hundredths of a second, and browsers want two at least
AREA_VOTES, COLOUR_VOTES = 30_000, 2000
HEADER, TRAILER = 13 + 3 * 256, b";"  # the header's length includes the palette


def palette_of(pictures: Iterable[Pixels], colours: int) -> av.VideoFrame:
    """Each picture votes by area, and a little for each distinct colour, so that rare ones keep their hue."""
    graph = av.filter.Graph()
    source = graph.add_buffer(width=AREA_VOTES + COLOUR_VOTES, height=1, format="bgra", time_base=Fraction(1))
    chooser = graph.add("palettegen", f"max_colors={colours}")
    graph.link_nodes(source, chooser, graph.add("buffersink")).configure()
    for pixels in pictures:
        words = pixels.view(np.uint32).ravel()
        distinct = words[np.unique(words & 0xF8F8F8, return_index=True)[1]]
        votes = np.append(_evenly(words, AREA_VOTES), _evenly(distinct, COLOUR_VOTES))
        graph.push(bgra_frame(votes.view(np.uint8).reshape(1, -1, 4)))
    graph.push(None)
    return graph.vpull()


def _evenly(words: np.ndarray, count: int) -> np.ndarray:
    return words[np.linspace(0, len(words) - 1, count).astype(int)]


class GifEncoder:
    """Used as an Encoder is. Diffusing the error smooths the fans, and leaves a plain background plain."""

    def __init__(
        self, path: Path, size: tuple[int, int], fps: int, comment: str, palette: av.VideoFrame
    ) -> None:
        self.path, self.frames, self._comment = path.absolute(), 0, comment
        self._whole = 0  # bytes on disk, up to the end of a frame
        self._time_base, self._graph = Fraction(1, fps), av.filter.Graph()
        self._pictures, colours = (
            self._graph.add_buffer(width=width, height=height, format="bgra", time_base=self._time_base)
            for width, height in (size, (16, 16))
        )
        mapping = self._graph.add("paletteuse", "dither=sierra2_4a")
        self._pictures.link_to(mapping, 0, 0)
        colours.link_to(mapping, 0, 1)
        mapping.link_to(self._graph.add("buffersink"))
        self._graph.configure()
        palette.pts = 0
        colours.push(palette)
        colours.push(None)
        self._container = av.open(str(self.path), "w", "gif", container_options={"flush_packets": "1"})
        self._stream = self._container.add_stream("gif", fps)
        assert isinstance(self._stream, av.VideoStream)
        codec = self._stream.codec_context
        codec.width, codec.height, codec.pix_fmt = *size, "pal8"

    def prepare(self, pixels: Pixels) -> av.VideoFrame:
        return bgra_frame(pixels)

    def write(self, frame: av.VideoFrame) -> None:
        frame.pts, frame.time_base = self.frames, self._time_base
        self._pictures.push(frame)
        self.frames += 1
        self._drain()

    def close(self) -> None:
        self._pictures.push(None)
        self._drain()
        self._container.close()

    def abandon(self) -> None:
        """After an error, end the file at a whole frame."""
        with suppress(av.FFmpegError, OSError):
            self._container.close()
        with suppress(OSError), self.path.open("r+b") as file:
            file.truncate(self._whole)
            file.seek(self._whole)
            file.write(TRAILER)

    def _drain(self) -> None:
        with suppress(av.BlockingIOError, av.EOFError):
            while True:
                for packet in self._stream.encode(self._graph.vpull()):
                    self._container.mux(packet if packet.pts else self._commented(packet))
                    self._whole = self.path.stat().st_size

    def _commented(self, first: av.Packet) -> av.Packet:
        """FFmpeg writes no comment, so one is slipped in after the header, in blocks of up to 255 bytes."""
        text, content = self._comment.encode(), bytes(first)
        blocks = b"".join(
            bytes([len(text[k : k + 255])]) + text[k : k + 255] for k in range(0, len(text), 255)
        )
        packet = av.Packet(content[:HEADER] + b"\x21\xfe" + blocks + b"\0" + content[HEADER:])
        packet.stream, packet.time_base = self._stream, first.time_base
        packet.pts, packet.dts, packet.duration = first.pts, first.dts, first.duration
        return packet
