from dataclasses import replace
from math import pi

import numpy as np
import pytest

from app.scene.ensemble import Ensemble, _splitmix64
from app.scene.errors import SceneError
from app.scene.scene import Scene
from physics import DoublePendulum, TwoLinkArm
from physics.forces.motors import Motors

PENDULUM = DoublePendulum()
ARM = Scene(TwoLinkArm())


def forces_of(scene):
    return scene.control.forces(0.0, scene.q)


def test_a_bare_scene_hangs_at_rest():
    assert ARM.title == "Two-link arm"
    assert (ARM.q, ARM.v) == ((-pi / 2, 0), (0, 0))
    assert forces_of(ARM) == ()
    assert (ARM.ensemble.count, ARM.ensemble.gap, ARM.solver.dt) == (1, 1e-8, None)


def test_one_entry_is_edited_and_put_back():
    scene = ARM.starting_at(np.array([1.0, 2.0]), (3, 4)).edited("Start.Q1", "90°").edited("start.v2", 5)
    assert (scene.q, scene.v) == ((pi / 2, 2), (3, 5))
    assert scene.edited("start.q1", None).q == (-pi / 2, 2)
    assert scene.mechanism is ARM.mechanism


def test_a_formula_default_follows_until_it_is_set():
    assert ARM.edited("parameters.l1", 3).mechanism.lg1 == 1.5
    pinned = ARM.edited("parameters.lg1", "20 cm").edited("parameters.l1", 3)
    assert (pinned.mechanism.lg1, pinned.edited("parameters.lg1", None).mechanism.lg1) == (0.2, 1.5)


def test_each_way_of_spacing_replaces_the_others():
    listed = ARM.edited("ensemble.count", 50).edited("ensemble.spread", 1).edited("ensemble.offsets", [1, 3])
    assert listed.ensemble == Ensemble(offsets=(1, 3))
    assert listed.edited("ensemble.step", 0.5).ensemble == Ensemble(count=3, step=0.5)
    assert listed.edited("ensemble.spread", 3).ensemble.gap == 1.5
    assert listed.edited("ensemble.count", 1).ensemble == Ensemble()


def test_a_torque_acts_unless_the_law_says_none():
    driven = ARM.edited("control.torque2", "50 N·cm")
    assert forces_of(driven) == (Motors((0, 0.5)),)
    idle = driven.edited("control.law", "none").edited("view.zoom", 2)
    assert forces_of(idle) == ()
    assert idle.control.torque == (0, 0.5)


def test_a_refused_edit_names_its_key_and_reason():
    with pytest.raises(SceneError) as caught:
        ARM.edited("view.trail-seconds", "1 min")
    assert (caught.value.key, caught.value.reason) == ("view.trail_seconds", "must be at most 20 s")


def test_lines_and_offsets_move_only_the_varied_rows():
    line = Ensemble(count=5, spread=2.0).displacements(PENDULUM, np.array([4, 0, 1]))
    assert line.tolist() == [[2, 0, 0.5], [2, 0, 0.5], [0, 0, 0], [0, 0, 0]]
    listed = Ensemble(offsets=(0.25, -1.0), vary=("v2",)).displacements(PENDULUM, np.arange(3))
    assert listed.tolist() == [[0, 0, 0]] * 3 + [[0, 0.25, -1]]


def test_a_cloud_fills_its_box_evenly_whichever_members_are_asked_for():
    cloud = Ensemble(count=40_000, spread=2.0, shape="cloud", seed=7)
    some = np.array([39_999, 0, 12])
    whole = cloud.displacements(PENDULUM, np.arange(cloud.count))
    assert not whole[:, 0].any()
    assert not whole[2:].any()
    cells = np.histogram2d(*whole[:2], bins=4, range=[(-1, 1)] * 2)[0]
    assert cells.sum() == cloud.count
    assert abs(cells - 2500).max() < 200
    assert np.array_equal(cloud.displacements(PENDULUM, some), whole[:, some])
    other = replace(cloud, seed=8).displacements(PENDULUM, np.arange(cloud.count))
    assert abs(np.corrcoef(np.vstack([whole[:2], other[:2]])) - np.eye(4)).max() < 0.02


def test_the_hash_gives_the_published_splitmix64_sequence():
    outputs = _splitmix64(np.zeros(1, np.uint64), np.arange(3)).tolist()
    assert outputs == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]
