"""A film's sound: read from a file before any frame is drawn, and then encoded beside the frames."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryFile
from typing import cast

import av
import av.container
import numpy as np
from numpy.typing import NDArray

from app.export.video_formats import AudioFormat
from swinglab_language import tr

RATE = 48_000  # samples a second
SAMPLE_FORMAT = "s32"  # in whole numbers, FFmpeg mixes many channels down to two without clipping

LONGEST_FADE = 2.0  # seconds
MOST_FADE_SHARE = 0.25  # of the film


class UnusableAudio(ValueError):
    """The message says what is wrong with the file."""


class Soundtrack:
    """The first `seconds` of a file, in mono or stereo, fading out at the end. Raises UnusableAudio.

    It is kept in a temporary file, so a long film takes no memory, and the original is needed no more.
    """

    def __init__(self, path: Path, seconds: Fraction) -> None:
        self._length = round(seconds * RATE)
        self._samples = TemporaryFile()  # noqa: SIM115 - `close` closes it
        self._position = 0
        try:
            self._load(path)
        except BaseException:
            self.close()
            raise

    def read_until(self, seconds: Fraction) -> NDArray[np.int32]:
        """The next samples, a row for each. Silence follows a sound that is too short."""
        positions = np.arange(self._position, round(seconds * RATE))
        self._position += len(positions)
        samples = np.zeros((len(positions), self.channels), np.int32)
        self._samples.readinto(samples.data)
        fade = min(LONGEST_FADE * RATE, MOST_FADE_SHARE * self._length)
        left = np.clip((self._length - 1 - positions) / fade, 0, 1)
        gain = np.sin(np.pi / 2 * left) ** 2
        return np.asarray(samples * gain[:, None], np.int32)

    def close(self) -> None:
        self._samples.close()

    def _load(self, path: Path) -> None:
        count = 0
        with _opened(path) as container:
            stream = cast(av.AudioStream | None, container.streams.best("audio"))
            if stream is None:
                raise UnusableAudio(tr("holds no sound"))
            if not stream.codec_context:
                raise UnusableAudio(tr("holds sound of an unknown kind; save it again from an audio editor"))
            self.channels = 1 if stream.channels == 1 else 2
            self.layout = "mono" if self.channels == 1 else "stereo"
            resampler = av.AudioResampler(SAMPLE_FORMAT, self.layout, RATE)
            try:
                for frame in _decoded(container, stream):
                    for block in resampler.resample(frame):
                        self._samples.write(block.to_ndarray().data)
                        count += block.samples
                    if count >= self._length:
                        break
            except (av.FFmpegError, ValueError):  # the second is for a rate that changes
                reason = tr(
                    "cannot be read beyond {t:.1f} s; save it again from an audio editor", t=count / RATE
                )
                raise UnusableAudio(reason) from None
        if not count:
            raise UnusableAudio(tr("holds no sound"))
        self.seconds = min(count, self._length) / RATE  # before any silence
        self._samples.seek(0)


def _opened(path: Path) -> av.container.InputContainer:
    try:
        if not path.is_file():
            raise UnusableAudio(tr("is a folder or a device") if path.exists() else tr("no such file"))
        return av.open(str(path.absolute()), metadata_errors="ignore")
    except OSError as error:
        raise UnusableAudio(tr("cannot be read: {reason}", reason=error.strerror)) from None
    except av.FFmpegError:
        raise UnusableAudio(tr("is not a sound file; use one such as MP3, WAV, FLAC, M4A or Ogg")) from None


def _decoded(
    container: av.container.InputContainer, stream: av.AudioStream
) -> Iterator[av.AudioFrame | None]:
    """None marks the end. Bad packets are passed over only at either end, where they shift nothing."""
    has_begun = False
    damage: av.FFmpegError | None = None
    for packet in container.demux(stream):
        try:
            frames = packet.decode()
        except av.InvalidDataError as error:
            damage = error if has_begun else None
            continue
        if frames and damage and packet.size:
            raise damage
        has_begun = has_begun or bool(frames)
        yield from frames
    yield None


class AudioEncoder:
    """Adds a stream to a container that has not yet begun."""

    def __init__(self, container: av.container.OutputContainer, kind: AudioFormat, sound: Soundtrack) -> None:
        self._container = container
        self._sound = sound
        stream = container.add_stream(kind.codec, RATE, dict(kind.options), layout=sound.layout)
        self._stream = cast(av.AudioStream, stream)
        self._written = 0  # samples

    def write_until(self, seconds: Fraction) -> None:
        samples = self._sound.read_until(seconds)
        frame = av.AudioFrame.from_ndarray(samples.reshape(1, -1), SAMPLE_FORMAT, self._sound.layout)
        frame.sample_rate = RATE
        frame.time_base = Fraction(1, RATE)
        frame.pts = self._written
        self._written += len(samples)
        self._encode(frame)

    def finish(self) -> None:
        self._encode(None)

    def _encode(self, frame: av.AudioFrame | None) -> None:
        """AAC's first packet lies wholly before the start, and is left out.

        It would delay the whole film, since FFmpeg 7 cannot mark it to be skipped in a file of fragments.
        """
        for packet in self._stream.encode(frame):
            if (packet.pts or 0) + (packet.duration or 0) > 0:
                self._container.mux(packet)
