import subprocess
import sys
import threading
import time

import av
import numpy as np
import pytest

from app.export import recorder as recording
from app.export.recorder import Recorder
from app.export.video import Encoder
from tests.faults import size_limits

SIZE = 64, 48


def grey(level, size=SIZE):
    return np.full((size[1], size[0], 4), level, np.uint8)


def decoded(path):
    with av.open(str(path)) as video:
        return list(video.decode(video=0))


def numbers(path):
    """Which picture each frame shows, given that picture k is grey(4 k)."""
    return [round(frame.to_ndarray(format="gray").mean() / 4) for frame in decoded(path)]


@pytest.fixture
def record(tmp_path, monkeypatch):
    """Offers pictures faster than real time, so the queue and the encoder's lag get no limit."""
    monkeypatch.setattr(recording, "MOST_QUEUED", 10**6)
    monkeypatch.setattr(recording, "MOST_LAG", 10**6)

    def at(times):
        recorder = Recorder(tmp_path / "a.mp4", SIZE)
        pixels = grey(0)
        for k, seconds in enumerate(times):
            pixels[:] = 4 * k
            recorder.add(pixels, seconds)
        recorder.close()
        frames = decoded(recorder.path)
        assert [frame.time for frame in frames] == pytest.approx(np.arange(len(frames)) / 60)
        assert recorder.seconds == len(frames) / 60
        assert recorder.dropped == 0
        assert recorder.error is None
        return numbers(recorder.path)

    return at


def test_jitter_neither_drops_nor_repeats(record):
    jitter = np.random.default_rng(0).uniform(-0.007, 0.007, 60)
    assert record(np.arange(60) / 60 + 0.007 + jitter) == list(range(60))


@pytest.mark.parametrize("rate", [7, 30, 50, 62.5, 144])
def test_any_rate_plays_at_true_speed(record, rate):
    shown = np.array(record(np.arange(60) / rate))
    lateness = np.arange(len(shown)) / 60 - shown / rate
    assert abs(len(shown) - 1 - 59 / rate * 60) <= 1
    assert lateness.min() > -1 / 60
    assert lateness.max() < 1 / 60 + 1 / rate


def test_a_stall_holds_the_last_picture(record):
    assert record([0.1, 5, 5.017]) == [0] * 300 + [1, 2]
    assert record([]) == [0]


def test_a_slow_encoder_drops_pictures_but_keeps_the_duration(tmp_path, monkeypatch):
    released = threading.Event()
    write = Encoder.write

    def slowly(*arguments):
        released.wait()
        time.sleep(0.03)
        write(*arguments)

    monkeypatch.setattr(Encoder, "write", slowly)
    recorder = Recorder(tmp_path / "a.mp4", SIZE)
    for k in range(600):
        recorder.add(grey(0), k / 60)
    released.set()
    recorder.close()
    frames = decoded(recorder.path)
    assert recorder.dropped >= 599 - recording.MOST_QUEUED
    assert len(frames) < 60
    assert recorder.seconds == 10
    assert frames[-1].time == pytest.approx(599 / 60)


def test_colour_is_converted_and_tagged_as_bt709(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = "a 振り子.mp4" if sys.platform == "win32" else "a:b 振り子%d.mp4"
    recorder = Recorder(name, (65, 49), comment="$x$ = “y”")
    recorder.add(np.full((49, 65, 4), (0, 0, 255, 0), np.uint8), 0)
    recorder.close()
    with av.open(str(tmp_path / name)) as video:
        codec = video.streams.video[0].codec_context
        frame = next(video.decode(video=0))
        assert (codec.name, codec.pix_fmt, codec.width, codec.height) == ("h264", "yuv420p", *SIZE)
        assert (codec.colorspace, codec.color_primaries, codec.color_trc, codec.color_range) == (1, 1, 1, 1)
        assert video.metadata["comment"] == "$x$ = “y”"
    assert [bytes(plane)[0] for plane in frame.planes] == pytest.approx([63, 102, 240], abs=1)  # 709's red


def test_another_size_is_letterboxed(tmp_path):
    recorder = Recorder(tmp_path / "a.mp4", SIZE)
    recorder.add(grey(255, (201, 201)), 0)
    recorder.add(grey(255, (32, 8)), 1 / 60)
    recorder.close()
    square, wide = (frame.to_ndarray(format="gray") > 128 for frame in decoded(recorder.path))
    assert square[:, 8:56].all()
    assert square.sum() == 48 * 48
    assert wide[16:32].all()
    assert wide.sum() == 64 * 16


def test_a_bad_path_fails_at_once(tmp_path):
    with pytest.raises(OSError, match="missing"):
        Recorder(tmp_path / "missing" / "a.mp4", SIZE)


@pytest.mark.parametrize(
    ("error", "reason"),
    [
        (MemoryError(), "Out of memory"),
        (ValueError("odd"), "ValueError('odd')"),
        (SystemExit(), "SystemExit()"),
    ],
)
def test_any_failure_of_the_encoder_becomes_the_error_message(tmp_path, monkeypatch, error, reason):
    write = Encoder.write

    def fail_at_the_third(encoder, *arguments):
        if encoder.frames == 2:
            raise error
        write(encoder, *arguments)

    monkeypatch.setattr(Encoder, "write", fail_at_the_third)
    recorder = Recorder(tmp_path / "a.mp4", SIZE)
    for k in range(5):
        recorder.add(grey(4 * k), k / 60)
    recorder.close()
    assert recorder.error == reason
    assert numbers(recorder.path) == [0, 1]


# Records 3 s of noise, and is killed or finds its disk full. Prints how many frames were encoded.
CHILD = """
import os, sys, time, numpy as np
from app.export.recorder import Recorder
path, fault = sys.argv[1:]
def fill_disk(room):
    import resource
    resource.setrlimit(resource.RLIMIT_FSIZE, (os.path.getsize(path) + room,) * 2)
recorder = Recorder(path, (64, 48))
noise = np.random.default_rng(0)
for k in range(180):
    recorder.add(noise.integers(0, 256, (48, 64, 4), np.uint8), k / 60)
    while not recorder.error and recorder._encoder.frames <= k: time.sleep(0.0002)
    if k == 130 and fault == "full": fill_disk(20_000)
print(recorder._encoder.frames, flush=True)
if fault == "killed": os.kill(os.getpid(), 9)
if fault == "full at the end": fill_disk(100)
if fault == "full in the index":
    whole = path + ".whole.mp4"
    twin = Recorder(whole, (64, 48))
    noise = np.random.default_rng(0)
    for k in range(180):
        twin.add(noise.integers(0, 256, (48, 64, 4), np.uint8), k / 60)
        while twin._encoder.frames <= k: time.sleep(0.0002)
    twin.close()
    fill_disk(os.path.getsize(whole) - os.path.getsize(path) - 300)
recorder.close()
print(recorder.error)
"""


@pytest.mark.parametrize("fault", ["killed", "full", "full at the end", "full in the index"])
def test_all_but_the_last_second_survives(tmp_path, fault):
    if fault != "killed":
        size_limits()
    command = [sys.executable, "-c", CHILD, tmp_path / "a.mp4", fault]
    child = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (abs(child.returncode), child.stderr) == (9 if fault == "killed" else 0, "")
    assert fault == "killed" or "File too large" in child.stdout
    assert len(decoded(tmp_path / "a.mp4")) > max(130, int(child.stdout.split()[0])) - 60


@pytest.mark.parametrize(
    ("size", "fps"),
    [((2560, 1440), 60), ((3840, 2160), 30), ((3840, 2160), 31), ((4096, 2304), 1), ((4096, 2306), 1)],
)
def test_the_warning_goes_with_the_level_that_the_encoder_writes(tmp_path, size, fps):
    recorder = Recorder(tmp_path / "a.mp4", size, fps)
    recorder.close()
    with av.open(str(recorder.path)) as video:
        level = video.streams.video[0].codec_context.extradata[3]
    assert bool(recorder.warning) == (level > 51)
