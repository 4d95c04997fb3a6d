import itertools
import re
import shlex
import subprocess
import sys
import time
from pathlib import Path

import av
import numpy as np
import pytest

import physics
from app.film.renderer import Renderer
from app.instruments.angle_map import angle_cells
from app.scene.caption import captioned
from app.scene.storage import load_scene
from app.view.maps import angle_colours
from app.world import commands
from app.world.take.log import Log
from app.world.world import World
from tests.cli.rendering import decoded, interrupt_at, picture, recorded_scene, render
from tests.faults import disk_full_after

SMALL = "--size 160x90"
FILMS = ["mp4", "mov", "webm", "gif"]


@pytest.mark.parametrize("kind", FILMS)
def test_a_film_has_the_frames_duration_size_colour_and_scene_asked_for(kind):
    settings = ["ensemble.spread=3", "film.shutter=0", "title=振り子 " + "long " * 60]
    line = "thousand --size 180x320 --quality 100 " + shlex.join(f"--set={each}" for each in settings)
    name = f"a.{kind}" if sys.platform == "win32" else f"a:b.{kind}"  # which looks like a protocol
    render(f"{line} --from 0.2 --until 0.83 --fps 25 -o {name}")
    render(f"{line} --until 0.8 -o last.png")
    path = str(Path(name).absolute())
    last = picture("last.png")
    frames = decoded(path)
    assert len(frames) == 16
    assert frames[0].shape == (320, 180, 3)
    errors = [np.abs(frame - last).mean() for frame in frames]
    lit = last.max(axis=2) > 60
    assert np.argmin(errors) == 15
    assert errors[15] < 3
    assert frames[15][lit].mean(axis=0) == pytest.approx(last[lit].mean(axis=0), abs=8)
    with av.open(path) as film:
        codec = film.streams.video[0].codec_context
        assert film.duration / av.time_base == pytest.approx(16 / 25, abs=1e-3)
        assert kind == "gif" or (codec.colorspace, codec.color_range) == (1, 1)
        assert codec.pix_fmt == {"mov": "yuv444p12le", "gif": "bgra"}.get(kind, "yuv420p")
        assert codec.name == {"mp4": "h264", "mov": "prores", "webm": "vp9", "gif": "gif"}[kind]
    assert recorded_scene(path) == recorded_scene("last.png") == captioned(load_scene("thousand", settings))


def test_a_sequence_from_later_on_is_the_same_pictures():
    render(f"classic {SMALL} --fps 10 --until 1.5 -o all-%d.png")
    render(f"classic {SMALL} --fps 10 --from 1 --until 1.5 -o end-%03d.png")
    assert len(list(Path().glob("all-*"))) == 15
    assert len(list(Path().glob("end-*"))) == 5
    assert all(np.array_equal(picture(f"all-{10 + k}.png"), picture(f"end-00{k}.png")) for k in range(5))
    assert "end-000.png: already exists" in render(f"classic {SMALL} --until 1 -o end-%03d.png", 2)


def test_slow_motion_lengthens_the_film_and_quality_its_file():
    line = f"classic {SMALL} --until 0.5 --fps 20 --set 'film.keyframes=[{{at=0, speed=0.25}}]'"
    render(f"{line} --quality 0 -o low.mp4")
    render(f"{line} --quality 100 --draft -o high.mp4")
    assert len(decoded("low.mp4")) == 40
    assert Path("high.mp4").stat().st_size > 2 * Path("low.mp4").stat().st_size


def test_a_take_is_rendered_from_its_beginning_with_its_pauses_cuts_and_pointer():
    scene = load_scene("classic", ["film.readout=off", "film.shutter=1", "view.trails=off"])
    log = Log(World(scene), pytest.fail)
    log.advance(120)
    log.start(Path("a.take"))
    for command in (commands.Kick(), commands.Pause(True), commands.PointAt((1.5, 1.5))):
        log.apply(command)
        log.advance(48)
    log.stop(Path("a.take"))
    render(f"a.take {SMALL} --fps 10 -o %d.png")
    render(f"a.take {SMALL} -o end.png --set film.pointer=off")
    render(f"classic {SMALL} --until 0.5 -o start.png --set film.readout=off --set view.trails=off")
    frames = [picture(f"{k}.png") for k in range(6)]
    assert [np.array_equal(*pair) for pair in itertools.pairwise(frames)] == [0, 0, 1, 0, 1]
    assert np.array_equal(frames[3], picture("end.png"))
    assert not Path("6.png").exists()
    assert np.array_equal(frames[0], picture("start.png"))
    assert "a take's motion is fixed" in render("a.take --burst-at 5 -o b.mp4", 2)


def test_the_burst_is_reported_and_can_be_moved():
    def burst(scene):
        starts = np.add(scene.q, [[0], [scene.ensemble.gap * (scene.ensemble.count - 1)]])
        run = physics.simulate(scene.mechanism, starts, times=np.arange(0, 13, 0.02))
        return run.t[np.argmax(np.ptp(run.q, axis=1).max(axis=1) > 0.1)]

    for line, at in (("thousand", None), ("gather", None), ("classic --burst-at 5", 5)):
        said = render(f"{line} {SMALL} --until 0 -o a.png --force")
        reported = float(re.search(r"bursts at ([\d.]+) s", said)[1])
        assert reported == pytest.approx(burst(recorded_scene("a.png")), abs=0.1)
        assert at is None or reported == pytest.approx(at, abs=0.5)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("classic -o a.avi", "must end in .mp4"),
        ("classic -o missing/a.mp4", "no folder missing"),
        ("classic -o a.mp4 --size 8000x4320", "7680x4320"),
        ("classic -o a.mp4 --until 1:75", "as 1:05"),
        ("classic -o a.mp4 --fps 0", "--fps"),
        ("classic -o a.mp4 --duration 5 --until 5", "--duration.*give only one"),
        ("classic -o a.mp4 --duration 0", "--duration.*0 frames"),
        ("classic -o a.png --duration 1e7 --set 'film.keyframes=[{at=0, speed=9}]'", "--duration.*more than"),
        ("classic -o a.mp4 --burst-at film=soon", "--burst-at"),
        (
            "gather -o a.mp4 --from 5 --burst-at film=4",
            r"at most 8 s.*\n4 s into the film is 9 s",
        ),
        ("classic -o a.mp4 --quality 101", "--quality"),
        ("classic -o a.mp4 --until 0.001", "0 frames"),
        ("classic -o a.mp4 --until 1e7", "600,000,000 frames"),
        ("classic -o a.mp4 --from 5 --until 2", "--from.*after the end"),
        ("classic -o a.mp4 --burst-at 3 --set start.q=[0.01,0]", "too regular"),
        ("gather -o a.mp4 --burst-at 9", "at most 8 s"),
        ("missing.take -o a.mp4", "missing.take: no such file"),
    ],
)
def test_bad_input_is_refused_before_any_frame(line, message):
    assert re.search(message, render(line, 2))
    assert not list(Path().iterdir())


@pytest.mark.parametrize("kind", FILMS)
def test_ctrl_c_keeps_every_frame_and_the_file_that_was_there(kind, monkeypatch):
    interrupt_at(30, monkeypatch)
    Path(f"a.{kind}").write_text("earlier")
    line = f"classic {SMALL} --until 2 --draft -o a.{kind}"
    assert "--force" in render(line, 2)
    said = render(f"{line} --force", 130)
    partial = Path(f"a-partial.{kind}").absolute()
    assert f"The first 30 frames are in {partial}" in said
    assert len(decoded(partial)) == 30
    assert Path(f"a.{kind}").read_text("utf-8") == "earlier"


def test_a_run_that_blows_up_fails_with_the_film_so_far():
    said = render(f"classic {SMALL} --draft --set solver.method=euler --set solver.dt=0.2 -o a.mp4", 1)
    assert "stopped being finite" in said
    assert decoded("a-partial.mp4")
    assert not Path("a.mp4").exists()


@pytest.mark.parametrize("kind", FILMS)
def test_a_full_disk_leaves_a_film_that_plays(kind):
    render(f"classic {SMALL} --until 0.1 --draft -o warm.{kind}")  # so no cache is written under the limit
    with disk_full_after(200_000 if kind == "mov" else 20_000):
        said = render(f"classic {SMALL} --draft -o a.{kind}", 1)
    assert f"cannot write a.{kind}: File too large" in said
    assert not Path(f"a.{kind}").exists()
    assert len(decoded(f"a-partial.{kind}")) == int(re.search(r"The first (\d+) frames", said)[1]) > 5


def test_a_kill_leaves_a_film_that_plays_under_the_name_announced():
    render(f"classic {SMALL} --until 0.1 --draft -o warm.mp4")
    arguments = f"render classic {SMALL} --until 1000 --draft -o a.mp4".split()
    command = [sys.executable, "-c", "from app.cli import main; main()", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as child:
        partial = Path(child.stderr.readline().split()[-1])
        while child.poll() is None and not (partial.exists() and partial.stat().st_size > 30_000):
            time.sleep(0.02)
        child.kill()
    assert len(decoded(partial)) > 10


def test_the_animated_map_fills_a_bare_picture_with_each_starts_angles():
    bare = "--set film.caption=false --set film.readout=false --set view.zoom=4 --set 'view.centre=[2,1]'"
    render(f"animated-map --size 48x32 --until 1 {bare} --set solver.dt=1/240 -o map.png")
    q1 = 2 + (np.arange(48) - 23.5) * np.pi / 64
    q2 = 1 - (np.arange(32) - 15.5) * np.pi / 64
    starts = np.stack(np.meshgrid(q1, q2), axis=-1).reshape(-1, 2)
    q = physics.simulate(physics.DoublePendulum(), starts, times=[1], dt=1 / 240).q[0]
    assert np.array_equal(picture("map.png")[..., :3], angle_colours(angle_cells(*q.T)).reshape(32, 48, 3))
    assert "two angles" in render("triple --set view.draw=map -o no.mp4", status=2)


def test_a_captions_warnings_are_given_once():
    line = f"classic {SMALL} --until 0.1 --draft --force -o a.gif"
    assert "Warning" not in render(line)
    said = render(f"{line} --set title=\U00013000 --set 'description={'long ' * 50}'")
    assert said.count("letters of the title") == said.count("description is too long") == 1


@pytest.mark.parametrize(
    ("name", "kind"), [("a.mp4", "video"), ("a.mov", "video"), ("a.webm", "video"), ("a.png", "picture")]
)
def test_a_film_given_as_a_scene_is_named_as_one(name, kind):
    render(f"classic {SMALL} --until 0.04 --draft -o {name}")
    assert f"is a {kind}, not a scene" in render(f"{name} -o b.png", 2)


@pytest.mark.parametrize(("moment", "kept"), [(0.5, False), (3, True)])
def test_a_long_gif_is_soon_under_way_and_says_what_an_interruption_kept(moment, kept, monkeypatch):
    picture = Renderer._picture

    def interrupted(renderer, shot):
        if shot.closes > moment:
            raise KeyboardInterrupt
        return picture(renderer, shot)

    monkeypatch.setattr(Renderer, "_picture", interrupted)
    monkeypatch.setattr("app.film.formats.PALETTE_SECONDS", 2)
    said = render(f"calm {SMALL} --until 600 --fps 1 --draft -o k.gif", 130)
    assert ("k-partial.gif" in said) == kept
    assert ("Nothing was kept" in said) != kept
    assert [len(decoded(each)) for each in Path().iterdir()] == ([4] if kept else [])


def test_a_film_that_windows_may_not_play_is_told_with_advice(monkeypatch):
    line = f"classic {SMALL} --until 0.04 --draft --force -o a"
    assert "Warning" not in render(f"{line}.mp4")
    monkeypatch.setattr("app.export.video.LEVEL_BLOCKS", 10)
    assert re.search(r"Warning: 160x90 at 25 .* level 5\.1.* --fps 30", render(f"{line}.mp4"))
    assert "Warning" not in render(f"{line}.webm")
