"""Recording a window: frames arrive when they can, and the video plays at true speed."""

from concurrent.futures import wait
from pathlib import Path
from queue import SimpleQueue
from time import monotonic
from typing import NamedTuple

import av
import numpy as np

from app.export.pictures import Pixels
from app.export.video import Encoder, playback_warning
from app.export.yuv import Planes
from app.jobs import in_thread
from swinglab_language import tr

MOST_QUEUED = 8  # pictures
MOST_QUEUED_BYTES = 200_000_000

# A picture within this many frames of the next frame's time becomes that frame.
# Plain rounding would drop and repeat pictures on every jitter.
JITTER_FRAMES = 0.9

# An encoder that is more than MOST_LAG seconds behind repeats frames only while that takes
# less than REPEAT_SHARE of real time.
MOST_LAG = 0.4
REPEAT_SHARE = 0.6


class QueuedPicture(NamedTuple):
    pixels: Pixels
    frame: int
    queued_at: float


class Recorder:
    """`add` never waits: encoding has its own thread, and a picture that finds the queue full is dropped."""

    def __init__(self, path: Path | str, size: tuple[int, int], fps: int = 60, comment: str = "") -> None:
        self.path = Path(path)
        self.fps = fps
        self.dropped = 0
        self.warning = playback_warning(size, fps)
        self._encoder = Encoder(path, size, fps, comment)
        self._frames = 0  # the length that the pictures offered so far call for
        self._queue = SimpleQueue[QueuedPicture | None]()
        self._encoding = in_thread(self._encode)

    @property
    def seconds(self) -> float:
        frames = self._encoder.frames if self._encoding.done() else self._frames
        return frames / self.fps

    @property
    def error(self) -> str | None:
        """Why the recording stopped by itself, if it did."""
        error = self._encoding.exception() if self._encoding.done() else None
        return None if error is None else _reason(error)

    def add(self, pixels: Pixels, seconds: float) -> None:
        """Offer the picture shown `seconds` after the recording began. It is copied."""
        frames_late = seconds * self.fps - self._frames
        if frames_late <= -JITTER_FRAMES or self._encoding.done():
            return
        frame = self._frames
        if frames_late >= JITTER_FRAMES:
            frame += round(frames_late)
        self._frames = frame + 1
        queued = self._queue.qsize()
        if queued >= MOST_QUEUED or queued * pixels.nbytes > MOST_QUEUED_BYTES:
            self.dropped += 1
        else:
            self._queue.put(QueuedPicture(pixels.copy(), frame, monotonic()))

    def close(self) -> None:
        """Wait for the queue, and finish the file. A failure shows in `error`. Closing twice is harmless."""
        self._queue.put(None)
        wait([self._encoding])

    def _encode(self) -> None:
        try:
            self._encode_queue()
        except BaseException:
            self._encoder.abandon()
            raise

    def _encode_queue(self) -> None:
        encoder = self._encoder
        previous = None
        while queued := self._queue.get():
            picture = encoder.prepare(queued.pixels)
            if previous is None:
                encoder.write(picture)  # a late first picture also covers the time before it
                previous = picture
            self._repeat(previous, queued.frame, queued.queued_at)
            if encoder.frames <= queued.frame:
                encoder.write(picture, queued.frame)
            previous = picture
        if previous is None:
            previous = encoder.prepare(np.zeros((0, 0, 4), np.uint8))  # a black frame
        last = max(0, self._frames - 1)
        self._repeat(previous, last, monotonic())
        if encoder.frames <= last:
            encoder.write(previous, last)
        encoder.close()

    def _repeat(self, picture: Planes, until: int, queued_at: float) -> None:
        """Fill a gap. If even that is too slow, the timestamps skip it, which keeps the duration true."""
        deadline = monotonic() + 1 / self.fps
        while self._encoder.frames < until and monotonic() < max(deadline, queued_at + MOST_LAG):
            self._encoder.write(picture)
            deadline += REPEAT_SHARE / self.fps


def _reason(error: BaseException) -> str:
    if isinstance(error, av.FFmpegError | OSError) and error.strerror:
        return error.strerror
    if isinstance(error, MemoryError):
        return tr("Out of memory")
    return repr(error)
