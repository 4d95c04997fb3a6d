import re
from pathlib import Path

import av
import numpy as np
import pytest

from tests.cli.rendering import decoded, interrupt_at, render
from tests.faults import disk_full_after

FILM = "classic --size 64x36 --draft --fps 10"
RATE = 48_000


def sweep(times):
    """Its pitch rises, so that it matches itself only with no shift."""
    return 0.5 * np.sin(2 * np.pi * (200 * times + 100 * times**2))


def write_sound(name, seconds, codec="pcm_s16le", rate=44_100, layout="stereo"):
    channels = len(av.AudioLayout(layout).channels)
    samples = np.tile(sweep(np.arange(round(seconds * rate)) / rate), (channels, 1))
    frame = av.AudioFrame.from_ndarray(samples.astype(np.float32), "fltp", layout)
    frame.sample_rate = rate
    frame.pts = 0
    with av.open(name, "w") as file:
        file.metadata["title"] = "Cafe"
        stream = file.add_stream(codec, rate, {"b": "192k"}, layout=layout)
        file.mux(stream.encode(frame) + stream.encode(None))


def heard(path):
    """The first channel, from the time of the first picture on."""
    with av.open(path) as film:
        first_picture = next(film.decode(video=0)).time
    with av.open(path) as film:
        resampler = av.AudioResampler("fltp")
        frames = list(film.decode(audio=0))
        samples = np.concatenate([resampler.resample(each)[0].to_ndarray()[0] for each in frames])
    assert frames[0].sample_rate == RATE
    assert frames[0].time == pytest.approx(first_picture, abs=0.001)
    return samples


def assert_is_the_sweep(samples, until):
    error = (samples - sweep(np.arange(len(samples)) / RATE))[RATE // 20 : round(until * RATE)]
    assert error.std() < 0.02


@pytest.mark.parametrize(
    ("kind", "name", "codec", "layout"),
    [
        ("mp4", "a.mp3", "libmp3lame", "stereo"),
        ("mov", "a.m4a", "aac", "mono"),
        ("webm", "a.flac", "flac", "stereo"),
        ("mp4", "a.wav", "pcm_s16le", "5.1"),
    ],
)
def test_audio_is_in_step_cut_to_the_film_and_faded_out(kind, name, codec, layout):
    write_sound(name, 3, codec, layout=layout)
    assert "Warning" not in render(f"{FILM} --duration 2 --audio {name} -o a.{kind}")
    samples = heard(f"a.{kind}")
    assert len(decoded(f"a.{kind}")) == 20
    assert 0 <= len(samples) - 2 * RATE < 1024  # AAC is decoded in whole blocks
    assert_is_the_sweep(samples, until=1.5)
    peaks = np.abs(samples[round(1.5 * RATE) : 2 * RATE]).reshape(10, -1).max(axis=1)
    assert (np.diff(peaks) < 0).all()
    assert peaks[-1] < 0.02


def test_short_audio_is_followed_by_silence_with_a_warning():
    write_sound("a.wav", 0.5)
    Path("a.wav").write_bytes(Path("a.wav").read_bytes().replace(b"Cafe", b"Caf\xe9"))  # a tag in Latin-1
    assert "audio ends after 0.5 s of the film's 1.0 s" in render(f"{FILM} --until 1 --audio a.wav -o a.mov")
    samples = heard("a.mov")
    assert len(samples) == RATE
    assert_is_the_sweep(samples, until=0.49)
    assert not samples[RATE // 2 :].any()


@pytest.mark.parametrize("kind", ["mp4", "mov", "webm"])
def test_an_interrupted_film_has_sound_for_its_frames(kind, monkeypatch):
    interrupt_at(10, monkeypatch)
    write_sound("a.wav", 3)
    assert "The first 10 frames" in render(f"{FILM} --until 3 --audio a.wav -o a.{kind}", 130)
    samples = heard(f"a-partial.{kind}")
    assert 0 <= len(samples) - RATE < 1024
    assert_is_the_sweep(samples, until=0.95)


@pytest.mark.parametrize("kind", ["mp4", "mov", "webm"])
def test_a_full_disk_leaves_a_film_that_plays_with_sound(kind):
    write_sound("a.wav", 0.2, layout="mono")
    line = f"classic --size 160x90 --draft --quality 100 --audio a.wav -o a.{kind}"
    render(f"{line} --until 0.1")  # so that no cache is written under the limit
    with disk_full_after(200_000 if kind == "mov" else 60_000):
        said = render(f"{line} --force", 1)
    assert len(decoded(f"a-partial.{kind}")) == int(re.search(r"The first (\d+) frames", said)[1]) > 5
    assert_is_the_sweep(heard(f"a-partial.{kind}"), until=0.19)


def test_bad_audio_is_refused_before_any_frame():
    write_sound("good.m4a", 3, "aac")
    write_sound("empty.wav", 0.001)
    Path("empty.wav").write_bytes(Path("empty.wav").read_bytes().partition(b"data")[0] + b"data\0\0\0\0")
    Path("unknown.wav").write_bytes(Path("empty.wav").read_bytes().replace(b"\1\0\2\0", b"\x77\x77\2\0"))
    damaged = bytearray(Path("good.m4a").read_bytes())
    damaged[len(damaged) // 2 : len(damaged) // 2 + 2000] = b"\x55" * 2000
    Path("damaged.m4a").write_bytes(damaged)
    Path("text.mp3").write_text("not music")
    render(f"{FILM} --until 0.1 -o silent.mp4")
    for options, message in {
        "missing.mp3 -o a.mp4": "no such file",
        ". -o a.mp4": "is a folder",
        "text.mp3 -o a.mp4": "is not a sound file",
        "silent.mp4 -o a.mp4": "holds no sound",
        "empty.wav -o a.mp4": "holds no sound",
        "unknown.wav -o a.mp4": "unknown kind",
        "damaged.m4a -o a.mp4": r"cannot be read beyond 1\.\d s",
        "good.m4a -o a.gif": r"a \.gif holds no sound; use \.mp4",
        "good.m4a -o a%d.png": r"a \.png holds no sound",
    }.items():
        assert re.match(f"Error: --audio = .*{message}", render(f"{FILM} --audio {options}", 2))
        assert not list(Path().glob("a*"))
