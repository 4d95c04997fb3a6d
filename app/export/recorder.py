"""Recording a window: frames arrive when they can, and the video plays at true speed."""

from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from time import monotonic
from typing import NamedTuple

import av
import numpy as np

from app.export.video import Encoder, Pixels

MOST_WAITING, MOST_WAITING_BYTES = 8, 200_000_000

# A picture this near its turn, in frames, takes it. Plain rounding would drop and repeat on every jitter.
SLACK = 0.9

# An encoder over PATIENCE seconds behind repeats frames only if that takes under this share of real time.
PATIENCE, CATCHING_UP = 0.4, 0.6


class Waiting(NamedTuple):
    pixels: Pixels
    frame: int
    since: float


class Recorder:
    """`add` never waits: encoding has its own thread, and what finds its queue full is `dropped`."""

    def __init__(self, path: Path | str, size: tuple[int, int], fps: int = 60, comment: str = "") -> None:
        self.path, self.fps = Path(path), fps
        self.dropped = 0
        self.error: str | None = None  # why the recording stopped by itself
        self._encoder = Encoder(path, size, fps, comment)
        self._frames = 0  # the length that the pictures offered so far call for
        self._queue = SimpleQueue[Waiting | None]()
        self._thread = Thread(target=self._encode, name="recorder", daemon=True)
        self._thread.start()

    @property
    def seconds(self) -> float:
        return (self._frames if self._thread.is_alive() else self._encoder.frames) / self.fps

    def add(self, pixels: Pixels, seconds: float) -> None:
        """Offer the picture shown `seconds` after the recording began. It is copied."""
        late = seconds * self.fps - self._frames
        if late <= -SLACK or not self._thread.is_alive():
            return
        frame = self._frames + (round(late) if late >= SLACK else 0)
        self._frames, waiting = frame + 1, self._queue.qsize()
        if waiting >= MOST_WAITING or waiting * pixels.nbytes > MOST_WAITING_BYTES:
            self.dropped += 1
        else:
            self._queue.put(Waiting(pixels.copy(), frame, monotonic()))

    def close(self) -> None:
        """Wait for the queue, and finish the file. Trouble shows in `error`; closing twice is harmless."""
        self._queue.put(None)
        self._thread.join()

    def _encode(self) -> None:
        try:
            self._encode_all()
        except (av.FFmpegError, OSError, MemoryError) as error:
            self._encoder.abandon()
            reason = getattr(error, "strerror", None) or "Out of memory"
            self.error = f"Recording stopped: {reason}. What came before is in {self.path}"

    def _encode_all(self) -> None:
        encoder, shown = self._encoder, None
        while waiting := self._queue.get():
            picture = encoder.prepare(waiting.pixels)
            if shown is None:
                encoder.write(picture)  # a late first picture also covers the time before it
            self._repeat(shown or picture, waiting.frame, waiting.since)
            if encoder.frames <= waiting.frame:
                encoder.write(picture, waiting.frame)
            shown = picture
        shown = shown or encoder.prepare(np.zeros((0, 0, 4), np.uint8))
        last = max(0, self._frames - 1)
        self._repeat(shown, last, monotonic())
        if encoder.frames <= last:
            encoder.write(shown, last)
        encoder.close()

    def _repeat(self, picture: av.VideoFrame, until: int, since: float) -> None:
        """Fill a gap. If even that is too slow, the timestamps skip it, which keeps the duration true."""
        deadline = monotonic() + 1 / self.fps
        while self._encoder.frames < until and monotonic() < max(deadline, since + PATIENCE):
            self._encoder.write(picture)
            deadline += CATCHING_UP / self.fps
