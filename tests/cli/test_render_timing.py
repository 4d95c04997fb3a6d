"""A film's own clock: its rate, its length, and where the burst falls."""

import re
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

import physics
from app.film.renderer import Renderer
from tests.cli.invoke import swinglab
from tests.cli.rendering import decoded, picture, recorded_scene, render

TINY = "--size 64x36 --draft"


@pytest.mark.parametrize(
    ("typed", "kind", "rate"),
    [
        ("29.97", "mp4", Fraction(30_000, 1001)),
        ("30000/1001", "webm", Fraction(30_000, 1001)),
        ("59.94", "mov", Fraction(60_000, 1001)),
        ("23.976", "mov", Fraction(24_000, 1001)),
        ("23.98", "mp4", Fraction(24_000, 1001)),
        ("12.5", "mp4", Fraction(25, 2)),
    ],
)
def test_a_rate_is_an_exact_fraction_in_the_file(typed, kind, rate):
    render(f"classic {TINY} --until 0.5 --fps {typed} -o a.{kind}")
    with av.open(f"a.{kind}") as film:
        assert film.streams.video[0].average_rate == rate
        times = [frame.pts * frame.time_base for frame in film.decode(video=0)]
    assert len(times) == round(rate / 2)
    error = max(abs(time - k / rate) for k, time in enumerate(times))
    assert error <= (Fraction(1, 2000) if kind == "webm" else 0)  # which counts milliseconds


@pytest.mark.parametrize(
    ("fps", "frames", "delays"), [(30, 30, {30, 40}), (29.97, 30, {30, 40}), (60, 50, {20})]
)
def test_a_gif_of_any_rate_plays_at_true_speed(fps, frames, delays):
    said = render(f"classic {TINY} --until 1 --fps {fps} -o a.gif")
    assert ("Using --fps 50" in said) == (fps == 60)
    with Image.open("a.gif") as gif:
        found = [frame.info["duration"] for frame in ImageSequence.Iterator(gif)]
    assert (len(found), set(found)) == (frames, delays)
    assert np.abs(np.cumsum(found) - np.linspace(0, 1000, frames + 1)[1:]).max() < 10


def test_an_odd_size_is_rounded_only_for_video():
    line = "classic --size 65x37 --draft --until 0.1 -o a"
    assert "Using --size 64x36" in render(f"{line}.mp4")
    assert "Using" not in render(f"{line}.gif")
    assert [decoded(f"a.{kind}")[0].shape for kind in ("mp4", "gif")] == [(36, 64, 3), (37, 65, 3)]


@pytest.mark.parametrize(
    ("keyframes", "last_moment"),
    [("", 3), ("{at=0, speed=0.25}", 1.5), ("{at=0, speed=20}", 41), ("{at=2, hold=5}", 2)],
)
def test_duration_is_the_films_own_length(keyframes, last_moment):
    line = f"calm {TINY} --fps 5 --from 1 --set 'film.keyframes=[{keyframes}]'"
    render(f"{line} --duration 2 -o a.mp4")
    assert len(decoded("a.mp4")) == 10
    render(f"{line} --duration 2 -o end.png")
    render(f"{line} --until {last_moment} -o expected.png")
    assert np.array_equal(picture("end.png"), picture("expected.png"))


@pytest.mark.parametrize(
    ("options", "seconds"),
    [("", 3), ("", 4), ("--from 2 --set 'film.keyframes=[{at=0, speed=0.5}, {at=3, hold=1}]'", 5)],
)
def test_the_burst_meets_a_time_of_the_film(options, seconds, monkeypatch):
    moments = []
    draw = Renderer._picture
    monkeypatch.setattr(Renderer, "_picture", lambda it, shot: moments.append(shot.closes) or draw(it, shot))
    said = render(f"classic {TINY} --fps 10 --duration 6 --burst-at film={seconds} {options} -o a.mp4")
    assert len(moments) == 60
    scene = recorded_scene(str(Path("a.mp4").absolute()))
    starts = np.add(scene.q, [[0], [scene.ensemble.spread]])
    run = physics.simulate(scene.mechanism, starts, times=np.arange(0, 8, 0.001))
    burst = run.t[np.argmax(np.ptp(run.q, axis=1).max(axis=1) > 0.1)]
    assert moments[10 * seconds] == pytest.approx(burst, abs=0.01)
    reported = re.search(r"bursts at (\S+) s of the scene, (\S+) s into the film", said)
    assert float(reported[1]) == pytest.approx(burst, abs=0.06)
    assert float(reported[2]) == seconds


def test_a_burst_outside_the_film_is_reported_as_such():
    assert "after the film ends" in render(f"thousand {TINY} --until 0.1 -o a.mp4")
    assert "before the film starts" in render(f"thousand {TINY} --from 12 --duration 0.1 -o b.mp4")


def test_a_burst_that_the_film_cannot_show_as_asked_is_told():
    late = swinglab(f"render classic {TINY} --duration 2 --burst-at film=5 -o a.mp4")
    assert late.exit_code == 2 and "after the film's end" in late.stderr
    hold = "--set 'film.keyframes=[{at=3.2, hold=2}]'"
    said = render(f"classic {TINY} --fps 5 --from 3 --duration 1 --burst-at film=0.6 {hold} -o b.mp4")
    assert "cuts the hold at 3.2 s" in said


def test_choosing_the_burst_leaves_the_users_words_alone_and_another_change_warns_of_its_mark():
    Path("a.toml").write_text(
        'system="double-pendulum"\ntitle="Mine"\ndescription="Fate"\nstart.q=[2, 2]\nensemble.count=20'
    )
    assert "marked" not in render(f"a.toml {TINY} --until 0.1 --burst-at 3 -o a.mp4")
    scene = recorded_scene(str(Path("a.mp4").absolute()))
    assert (scene.title, scene.description) == ("Mine", "Fate")
    assert 'title is marked "(changed)"' in render(
        f"a.toml {TINY} --until 0.1 --set parameters.m2=2 -o b.mp4"
    )
