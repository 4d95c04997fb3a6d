import numpy as np
import pytest

from app.export.figures.traces import TIP_X
from app.export.figures.tracing import trace
from app.run.resumable import Unfinished, stopping_when
from app.scene.compared_scenes import compared_scene
from app.scene.document import from_document, to_document
from app.scene.errors import SceneError
from app.scene.run_labels import run_labels
from app.scene.storage import load_scene
from app.world import commands as do
from app.world.commands import Aim, SwitchMotors
from app.world.snapshot import present_scene
from app.world.world import World

CORNER = "control.points=[[1, 0], [1, 50 cm], [1.5, 0.5]]"


def world_of(*overrides, scene="letter"):
    return World(load_scene(scene, (CORNER, "control.duration=0.25", *overrides)))


def tip(world):
    return world.mechanism.points(world.lead)[-1, :, 0]


def trace_of(world):
    return world.timeline.tip_trace.between(world.simulation.writing.start, world.time)


def distances_from_corner(points):
    x, y = points.T
    return np.minimum(np.hypot(x - 1, y - y.clip(0, 0.5)), np.hypot(x - x.clip(1, 1.5), y - 0.5))


def test_the_trace_leaves_out_the_approach_and_outlasts_the_history():
    world = world_of()
    world.run(240)
    written = trace_of(world)
    assert written[[0, -1]] == pytest.approx(np.array([(1, 0), (1.5, 0.5)]), abs=1e-5)
    assert distances_from_corner(written).max() < 1e-5
    world.timeline.advance(35, every=60)
    assert np.array_equal(trace_of(world), written)
    world.timeline.seek(0.5)
    assert trace_of(world)[-1] == pytest.approx([1, 0.5], abs=1e-5)
    world.run(120)
    assert np.array_equal(trace_of(world), written)


def test_the_figure_leaves_out_the_approach():
    world = world_of()
    world.run(240)
    (segment,) = trace(world.timeline.up_to_now).segments
    tips = segment.values[:, TIP_X:, 0]
    assert np.array_equal(np.isnan(tips[:, 0]), segment.t < 0.25)
    assert np.nanmax(distances_from_corner(tips)) < 1e-5


@pytest.mark.parametrize("law", ["computed-torque", "impedance"])
@pytest.mark.parametrize("clock", ["control.delay=0.1", "start.t=7"])
def test_a_scene_saved_on_the_way_goes_on_along_the_path(law, clock):
    world = world_of(f"control.law={law}", clock)
    world.run(100)
    saved = World(from_document(to_document(present_scene(world))))
    for each in (world, saved):
        each.run(100)
    assert tip(saved) == pytest.approx(tip(world), abs=1e-6)


def test_a_moved_point_starts_the_path_again_and_a_bad_one_changes_nothing():
    world = world_of()
    world.run(240)
    with pytest.raises(SceneError, match="line 1"):
        world.apply(do.Set("control.points", [[1, 0], [3, 0]]))
    assert len(trace_of(world))
    world.apply(do.Set("control.points", [[1, 0], [1, -1]]))
    assert not len(trace_of(world))
    world.run(120)
    assert tip(world) == pytest.approx([1, -1], abs=1e-5)


def test_a_long_path_is_planned_over_several_frames_and_changes_nothing_until_then():
    world = world_of()
    before = world.scene
    change = do.Set("control.points", np.random.default_rng(5).uniform(0.6, 1.2, (12, 2)).tolist())
    unchanged = []
    with stopping_when(lambda: True):
        while len(unchanged) < 20:
            try:
                world.apply(change)
                break
            except Unfinished:
                unchanged.append(world.scene == before)
    assert len(unchanged) > 2 and all(unchanged)
    assert len(world.scene.control.points) == 12


@pytest.mark.parametrize("settings", [["law=pid", "ki=300"], ["law=impedance", "rate=1000"]])
def test_laws_with_memory_reach_the_last_point(settings):
    world = world_of(*(f"control.{each}" for each in settings))
    world.timeline.advance(8, every=240)
    assert tip(world) == pytest.approx([1.5, 0.5], abs=1e-4)


def test_labels_name_only_what_the_laws_use():
    scene = load_scene(
        "letter", ['compare=[{set={control.duration=2}}, {set={control.law="pd", control.ki=1}}]']
    )
    assert run_labels(scene, [compared_scene(scene, each) for each in scene.compare])[1:] == [
        "duration = 2",
        "pd",
    ]


def test_impedance_holds_the_tip_of_a_custom_system_and_of_members_that_differ():
    pull = ["control.point=[0.5, -0.9]", "control.kp=200", "control.kd=30"]
    for scene, more in [("elastic", []), ("reach", ["ensemble.count=3", "ensemble.vary=m2"])]:
        world = World(load_scene(scene, ["control.law=impedance", *pull, *more]))
        world.timeline.advance(4, every=240)
        assert world.mechanism.held_point(-1, 1.0, world.lead, 4) == pytest.approx([0.5, -0.9], abs=1e-4)


def test_points_and_a_point_imply_their_path_and_law():
    assert load_scene("classic", [CORNER]).control.moves_target
    assert load_scene("classic", ["control.point=[1, 0]"]).control.law == "impedance"
    kept = load_scene("letter", ["control.path=step"])
    assert from_document(to_document(kept)).control == kept.control
    with pytest.raises(SceneError, match="needs its points"):
        load_scene("reach", ["control.path=waypoints"])


@pytest.mark.parametrize("path", ["step", "quintic"])
def test_the_point_is_aimed_and_a_chain_has_gains_for_x_and_y(path):
    settings = ["control.law=impedance", f"control.path={path}", "control.kp=[300, 400]", "control.kd=60"]
    world = World(load_scene("triple", [*settings, "parameters.b1=3", "parameters.b2=3", "parameters.b3=3"]))
    world.apply(Aim(1.5, 0.5))
    world.timeline.advance(12, every=240)
    assert tip(world) == pytest.approx([1.5, 0.5], abs=1e-3)
    assert world.scene.edited("control.law", "none").edited("control.law", "impedance") == world.scene


@pytest.mark.parametrize(
    "command", [do.Move(1.1, 0.4), SwitchMotors(), do.Launch((0.3, 0.7, 0.9), (0, 0, 0))]
)
def test_a_chain_that_sets_out_from_a_new_pose_plans_over_several_frames(command):
    points = np.random.default_rng(6).uniform(0.9, 1.4, (12, 2)).tolist()
    world = World(load_scene("triple", [f"control.points={points}", "start.q=[0.2, 0.8, 0.8]"]))
    if isinstance(command, SwitchMotors):
        world.apply(command)
    world.run(8)
    world.apply(do.Pause(True))
    world.apply(do.Grab(2, 1.0))
    before = world.simulation
    unchanged = []
    with stopping_when(lambda: True):
        while world.simulation is before and len(unchanged) < 30:
            try:
                world.apply(command)
            except Unfinished:
                unchanged.append(world.simulation is before)
    assert 2 < len(unchanged) < 30 and all(unchanged)
    assert world.simulation.motor_state.departure.q == tuple(world.lead[:3, 0])
