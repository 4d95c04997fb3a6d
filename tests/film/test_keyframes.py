import numpy as np
import pytest
from scipy.integrate import quad

from app.film.keyframes import KeyframeCurves
from app.film.plan import FilmPlan
from app.film.renderer import Renderer
from app.run.simulation import Simulation
from app.scene.document import from_document, to_document
from app.scene.errors import SceneError
from app.scene.storage import load_scene
from app.scene.view import View
from app.world.take.take import Take

SLOW = "{at=1, speed=1}, {at=2, speed=0.1}, {at=2.5, speed=0.1}, {at=3, speed=2}"


def scene_with(keyframes, *overrides):
    return load_scene("classic", [f"film.keyframes=[{keyframes}]", *overrides])


def test_the_films_clock_is_the_integral_of_a_smooth_speed():
    curves = KeyframeCurves(scene_with(SLOW).film.keyframes)
    for moment in (0.5, 1.3, 2.2, 2.9, 5):
        seconds = quad(lambda t: 1 / curves.speed(t), 0, moment, points=[1, 2, 2.5, 3])[0]
        assert curves.seconds(moment) == pytest.approx(seconds, abs=1e-5)
    speeds = np.diff([curves.moment(k / 60) for k in range(round(60 * curves.seconds(5)))]) * 60
    assert (speeds[0], speeds.min(), speeds[-1]) == pytest.approx((1, 0.1, 2))
    assert np.abs(np.diff(np.log(speeds))).max() < 0.15
    assert curves.speed(1.001) == pytest.approx(1, abs=1e-5)  # it eases out, with no corner


def test_a_deep_zoom_keeps_its_target_in_the_picture():
    scene = scene_with("{at=1, zoom=1, center=[0,0]}, {at=2, zoom=1e4, centre=['50cm',-1]}")
    curves = KeyframeCurves(scene.film.keyframes)
    views = [curves.aimed(View(), moment) for moment in np.linspace(0, 3, 61)]
    assert views[0] == View()
    assert views[-1].zoom == 1e4
    assert views[-1].centre == (0.5, -1)
    off_centre = [(0.5 - view.centre[0]) * view.zoom for view in views]
    assert max(off_centre) == 0.5
    assert np.diff(off_centre).max() <= 1e-9


def plan_with(keyframes, start=0, until=3):
    return FilmPlan(Take(scene_with(keyframes)), start, until, (48, 48), 10)


def test_a_hold_adds_its_own_length_and_changes_no_other_moment():
    plain = plan_with("{at=0, speed=1}, {at=3, speed=0.2}")
    held = plan_with("{at=0, speed=1}, {at=1, hold=2}, {at=3, speed=0.2}")
    assert held.seconds == pytest.approx(plain.seconds + 2, abs=1e-5)
    moments = [held.moment(frame) for frame in range(held.frames)]
    moving = [each for each in moments if each != 1]
    assert moving == pytest.approx([plain.moment(frame) for frame in range(plain.frames)], abs=1e-5)
    assert [held.speed(frame) == 0 for frame in range(15, 35, 15)] == [True, True]


@pytest.mark.parametrize(("start", "until", "frames"), [(1, 2, 30), (0, 1, 30), (1, 1, 20), (1.5, 2, 5)])
def test_a_hold_at_either_end_is_in_the_film(start, until, frames):
    assert plan_with("{at=1, hold=2}", start, until).frames == frames


def test_a_hold_is_one_picture_unless_a_second_keyframe_moves_the_camera():
    def held_pictures(keyframes):
        renderer = Renderer(plan_with(keyframes))
        return {renderer.picture(frame).tobytes() for frame in range(11, 20)}

    assert len(held_pictures("{at=1, hold=1}")) == 1
    moving = "{at=1, hold=1, zoom=1, speed=1}, {at=1, zoom=4, speed=0.5}"
    assert len(held_pictures(moving)) == 9
    plan = plan_with(moving)
    zooms = [plan.curves.aimed(View(), plan.camera_time(frame)).zoom for frame in (10, 15, 20, 30)]
    assert zooms == pytest.approx([1, 2, 4, 4])
    assert (plan.moment(5), plan.moment(30)) == pytest.approx((0.5, 1.5))


def test_speed_and_blur_never_change_the_trajectory():
    scene = scene_with(SLOW, "ensemble.count=200", "ensemble.step=1e-3")
    renderer = Renderer(FilmPlan(Take(scene), 0, 4, (32, 32), 7))
    for frame in range(renderer.plan.frames):
        renderer.picture(frame)
    renderer.still(4)
    assert np.array_equal(renderer.replay.world.timeline.ensemble.rows, Simulation(scene).rows_at(4))


def test_keyframes_are_saved_with_the_scene():
    scene = scene_with("{at=0, zoom=2}, {at='1 min', centre=[1,0], speed='1/4', hold='500ms'}")
    assert from_document(to_document(scene)) == scene
    assert scene.film.keyframes[1].at == 60


@pytest.mark.parametrize(
    ("keyframes", "complaint"),
    [
        ("{speed=1}", r"keyframes\.1.*needs `at`"),
        ("{at=1}", "one of speed"),
        ("{at=1, speed=0}", r"keyframes\.1\.speed = 0"),
        ("{at=2, zoom=1}, {at=2, zoom=2}", r"keyframes\.2\.at.*after"),
        ("{at=2, hold=1}, {at=1, zoom=2}", r"keyframes\.2\.at.*after"),
        ("{at=1, hold=-1}", r"keyframes\.1\.hold = -1"),
        ("{at=1, sped=2}", "did you mean speed"),
        ("3", "must be a table"),
    ],
)
def test_bad_keyframes_are_refused_by_name(keyframes, complaint):
    with pytest.raises(SceneError, match=complaint):
        scene_with(keyframes)
