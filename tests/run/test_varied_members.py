"""Members that differ in a parameter, from the scene to the stage."""

import tomllib

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from app.run.scales import top_energy
from app.run.simulation import Simulation
from app.scene.caption import caption_of
from app.scene.compared_scenes import compared_scene
from app.scene.document import from_document, scene_text
from app.scene.errors import SceneError
from app.scene.storage import load_scene
from app.view.rect import Rect
from app.view.stage.camera import Camera
from app.view.stage.solids import place_solids
from app.world import commands
from app.world.snapshot import present_scene
from app.world.world import World
from physics import DoublePendulum, simulate
from physics.arrays import HEAT_ROW, WORK_ROW, has_variants, state_of

SPRING = """
system = "custom"
[parameters]
V1 = 1
M = 1
m = 2
[custom]
coordinates = ["x"]
potential = "V1*x^2"
[[custom.bodies]]
mass = "M + m"
x = "x"
y = 0
"""


def pendulums(**ensemble):
    return from_document({"system": "double-pendulum", "start": {"q": [2, 2]}, "ensemble": ensemble})


def values(scene, name):
    return scene.mechanism.values_at(np.arange(scene.ensemble.count))[name]


def test_member_k_has_k_steps_more_and_defaults_follow():
    scene = pendulums(count=41, step="5 cm", vary=["L2"])
    rows = Simulation(scene).rows_at(1.0)
    for k in (0, 17, 40):
        alone = simulate(DoublePendulum(l2=1 + 0.05 * k), [2, 2], times=[1])
        assert_allclose(state_of(rows)[:, k], [*alone.q[0], *alone.v[0]], rtol=0, atol=1e-7)


def test_offsets_clouds_and_starts_combine_with_parameters():
    assert_array_equal(values(pendulums(offsets=[-0.5, 2], vary=["m1"]), "m1"), [1, 0.5, 3])
    cloud = pendulums(count=2000, spread=1, shape="cloud", vary=["q1", "m1", "m2"])
    drawn = [values(cloud, "m1"), values(cloud, "m2"), Simulation(cloud).rows_at(0)[0] - 1]
    assert_allclose([np.min(drawn, axis=1), np.max(drawn, axis=1)], [[0.5] * 3, [1.5] * 3], atol=0.01)
    assert np.abs(np.corrcoef(drawn) - np.eye(3)).max() < 0.1


def test_the_lightest_member_of_a_cloud_sets_the_step():
    cloud = pendulums(count=1500, spread=1.9999, shape="cloud", vary=["m1"])
    lightest = pendulums().edited("parameters.m1", values(cloud, "m1").min())
    assert World(cloud).simulation.dt == Simulation(lightest).dt < Simulation(pendulums()).dt / 8


def test_a_bad_member_is_refused_wherever_it_comes_from():
    message = "member 20 has m2 = -1, but the mass of link 2 must be greater than 0"
    with pytest.raises(SceneError, match=message):
        pendulums(count=21, step=-0.1, vary=["m2"])
    world = World(pendulums(count=21, step=-0.01, vary=["m2"]))
    with pytest.raises(SceneError, match=r"member 20 has m2 = -0\.1"):
        world.apply(commands.Set("parameters.m2", 0.1))
    world.apply(commands.ClearCopies())
    world.apply(commands.Set("parameters.m2", 0.1))
    with pytest.raises(SceneError, match=r"member 20 has m2 = -0\.1"):
        world.apply(commands.Spawn())
    assert World(pendulums(step=-0.1, vary=["m2"])).simulation.count == 1


def test_members_with_other_lengths_can_follow_a_circle():
    control = {"path": "circle", "centre": [1, 0], "radius": 0.3, "delay": 1}
    scene = from_document(
        {"system": "two-link-arm", "control": control, "ensemble": {"count": 3, "vary": "m2"}}
    )
    assert scene.edited("ensemble.vary", "l2").varied_parameters == ["l2"]


def test_a_name_that_meant_the_start_still_does():
    warnings = []
    scene = from_document(
        tomllib.loads(SPRING) | {"ensemble": {"count": 2, "vary": ["V1", "M"]}}, warnings.append
    )
    assert scene.ensemble.vary == ("v1", "M")
    assert "give it another name" in str(warnings[0])
    assert values(scene, "V1") == 1 and values(scene, "m") == 2


def test_the_ensemble_follows_edits_and_rewinds_to_the_same_bits():
    world = World(pendulums(count=70, spread=0.5, vary=["l2", "b1"]))
    for command in [
        commands.Grab(1, 1.0), commands.Move(1, 1), commands.Release(), commands.Perturb(),
        commands.Kick(), commands.Set("parameters.l2", 0.6), commands.Set("control.torque", [1, 0]),
    ]:  # fmt: skip
        world.run(20)
        world.apply(command)
        assert has_variants(world.timeline.sample_rows) != world.held
    world.run(200)
    world.catch_up()
    rows, end = world.timeline.ensemble.rows.copy(), world.time
    assert_array_equal(rows[:, world.simulation.sample_members], world.timeline.sample_rows)
    assert_allclose(world.mechanism.values_of(rows)["l2"][[0, 69, 70]], [0.6, 1.1, 0.6])
    assert np.ptp(rows[HEAT_ROW]) > 1
    world.timeline.check_energy()
    assert world.timeline.energy_fault is None
    world.apply(commands.Seek(0.4))
    world.catch_up()
    world.apply(commands.Seek(end))
    world.catch_up()
    assert_array_equal(world.timeline.ensemble.rows, rows)


def test_a_changed_parameter_is_booked_as_each_members_work():
    world = World(pendulums(count=5, step=1, vary=["m2"]))
    before = world.mechanism.energies(world.timeline.sample_rows).sum(axis=0)
    world.apply(commands.Set("parameters.g", 2 * 9.81))
    assert_allclose(world.timeline.sample_rows[WORK_ROW], before)


def test_a_saved_scene_keeps_the_variation():
    world = World(pendulums(count=5, step=0.25, vary=["m2"]))
    world.run(10)
    saved = from_document(tomllib.loads(scene_text(present_scene(world))))
    assert_array_equal(values(saved, "m2"), [1, 1.25, 1.5, 1.75, 2])
    assert "m2" not in saved.mechanism.given


@pytest.mark.parametrize("layout", ["overlay", "grid"])
def test_each_member_is_drawn_with_its_own_links_and_all_fit(layout):
    scene = pendulums(count=3, step=1, vary=["l2", "m2"]).edited("start.q", [0, 0])
    world = World(scene.edited("view.layout", layout) if layout == "grid" else scene)
    camera = Camera.framing(world.mechanism, world.view, Rect(0, 0, 680, 680))
    lower = [solid.bodies[1] for solid in place_solids(camera, world)]
    lengths = np.array([np.hypot(*(body.end - body.start)) for body in lower])
    assert_allclose(lengths / lengths[0], [1, 2, 3])
    assert_allclose([(body.radius / lower[0].radius) ** 2 for body in lower], [1, 2, 3])
    assert max(body.end[1] for body in lower) < 680


def test_the_scale_of_energy_suits_the_heaviest_member():
    heaviest = pendulums().edited("parameters.m2", 10)
    assert top_energy(Simulation(pendulums(count=10, step=1, vary=["m2"]))) == top_energy(
        Simulation(heaviest)
    )


def test_a_preset_no_longer_speaks_of_equal_bobs_once_their_masses_differ():
    scene = load_scene("classic").edited("ensemble", {"count": 5, "step": 0.25, "vary": ["m2"]})
    assert caption_of(scene).description == "5 values of m2, 0.25 kg apart"


def test_a_compared_run_has_one_member_and_the_camera_fits_the_largest_of_all():
    scene = pendulums(count=3, step=1, vary=["l2"]).edited("compare", [{"set": {"parameters.l1": 2}}])
    world = World(scene)
    world.run(10)
    assert world.compared.widest.greatest_reach == 4
    assert compared_scene(scene, scene.compare[0]).mechanism == DoublePendulum(l1=2)
