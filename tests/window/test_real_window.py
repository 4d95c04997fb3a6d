import json
import os
import signal
import subprocess

import av
import numpy as np
import pytest

from app.run.simulation import Simulation
from app.scene.storage import load_scene
from tests.window.real_window import SWINGLAB, wait_for


def frames_of(path):
    with av.open(str(path)) as video:
        return [frame.to_ndarray(format="gray") for frame in video.decode(video=0)]


def screenless(folder, *arguments, **environment):
    others = {key: value for key, value in os.environ.items() if "DISPLAY" not in key and "SDL" not in key}
    return subprocess.Popen(
        [*SWINGLAB, "play", *arguments],
        cwd=folder,
        env=others | environment,
        stderr=subprocess.PIPE,
        text=True,
    )


def test_real_keys_and_a_real_mouse(window):
    start = window("classic", "--paused").quit()
    (_, (x, y)) = start["points_px"]
    assert (start["time"], start["members"]) == (0, 1)

    w = window("classic", "--paused")
    w.drag((x, y), (x - 60, y + 100), (x - 120, y + 250))
    posed = w.scene()
    assert posed.v == (0, 0) and posed.q != tuple(start["q"])
    w.key("space")
    w.drag((x - 120, y + 250), (x - 200, y + 100), (1279, 0))
    w.key("k", "e", "Up", "p", "Right", "t")
    picture, video = w.new_file("s", ".png"), w.new_file("v", ".mp4")
    w.key(*25 * ["n"], "v")  # single frames at double speed, so that no load can shorten the run
    end = w.quit()
    assert end["members"] == 10_001 and end["paused"] and end["time"] > 0.6
    assert abs(end["work"]) > 1 and abs(end["energy_error"]) < 1e-6 * (30 + abs(end["work"]))
    assert frames_of(picture)[0].shape == (720, 1280)
    frames = frames_of(video)
    assert len(frames) > 10 and np.abs(frames[0].astype(int) - frames[-1]).max() > 100


def test_resizing_keeps_the_mechanism_in_the_window(window):
    w = window("arm", "--paused")
    w.xdotool("windowsize", "--sync", w.id, 500, 700)
    assert frames_of(w.new_file("s", ".png"))[0].shape == (700, 500)
    assert all(0 < x < 500 and 0 < y < 700 for x, y in w.quit()["points_px"])


def test_a_recording_plays_at_true_speed_and_the_run_is_that_of_simulate(tmp_path):
    arguments = "--size", "320x240", "--record", "a.mp4", "--quit-after", "1.5", "--report", "r.json"
    process = screenless(tmp_path, "thousand", *arguments, SDL_VIDEODRIVER="dummy")
    assert process.wait(120) == 0
    report = json.loads((tmp_path / "r.json").read_text("utf-8"))
    with av.open(str(tmp_path / "a.mp4")) as video:
        assert video.streams.video[0].codec_context.name == "h264"
        assert video.duration / av.time_base == pytest.approx(report["seconds"], abs=0.2)
    lead = Simulation(load_scene("thousand")).rows_at(report["time"])[:4, 0]
    assert report["time"] > 0 and report["q"] + report["v"] == lead.tolist()


# On Windows, sending SIGTERM kills the process.
ENDINGS = [("SIGTERM", 1)] if os.name == "nt" else [("SIGKILL", -9), ("SIGTERM", 130), ("SIGINT", 130)]


@pytest.mark.parametrize("name, status", ENDINGS)
def test_a_recording_survives_a_signal(tmp_path, name, status):
    process = screenless(tmp_path, "--size", "320x240", "--record", "a.mp4", SDL_VIDEODRIVER="dummy")
    wait_for(lambda: (tmp_path / "a.mp4").exists() and (tmp_path / "a.mp4").read_bytes().count(b"moof") > 2)
    process.send_signal(getattr(signal, name))
    assert process.wait(120) == status and "Traceback" not in process.stderr.read()
    assert len(frames_of(tmp_path / "a.mp4")) > 1


@pytest.mark.skipif(os.name == "nt" or os.uname().sysname == "Darwin", reason="always has a display")
def test_with_no_display_it_names_a_command_that_works(tmp_path):
    process = screenless(tmp_path, XDG_RUNTIME_DIR=str(tmp_path))
    message = process.stderr.read()
    assert process.wait() == 1 and "no display" in message
    command = next(line.split() for line in message.splitlines() if "swinglab simulate" in line)
    subprocess.run([*SWINGLAB, *command[1:]], cwd=tmp_path, check=True)
    assert (tmp_path / command[-1]).stat().st_size > 1000
