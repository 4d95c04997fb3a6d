"""A saved scene goes on as the run that it was saved from."""

import tomllib

import numpy as np
import pytest

from app.scene.document import from_document, scene_text
from app.scene.storage import load_scene
from app.world import commands as do
from app.world.commands import Aim, SwitchMotors
from app.world.snapshot import present_scene
from app.world.world import World

QUINTIC = ("reach", "control.path=quintic")

# A scene, then what happens in it: a number is so many ticks.
PERFORMANCES = {
    "circle": (["circle"], [101]),
    "circle, later laps, backwards": (["circle", "control.period=-0.8"], [431]),
    "circle, dragged": (["circle"], [50, Aim(0.9, -0.4), 50]),
    "circle, switched on later": (["circle"], [SwitchMotors(), 130, SwitchMotors(), 40]),
    "circle, a new period": (["circle"], [70, do.Set("control.period", 2), 40]),
    "circle, a turn away": (["circle", "start.q1=410deg", "control.elbow=default"], [200]),
    "quintic": (QUINTIC, [150]),
    "quintic, over": ([*QUINTIC, "control.law=pd", "control.duration=0.4"], [150]),
    "quintic, dragged": (QUINTIC, [90, Aim(0.3, -1.2), 77]),
    "quintic, dragged just now": (QUINTIC, [90, Aim(0.3, -1.2)]),
    "quintic, posed": (QUINTIC, [90, do.Launch((0.3, 0.2), (0, 0)), 60]),
    "quintic, rewound past a drag": (QUINTIC, [90, Aim(0.3, -1.2), 77, do.Seek(0.25)]),
    "quintic, rewound to after a drag": (QUINTIC, [90, Aim(0.3, -1.2), 77, do.Seek(0.5)]),
    "delayed quintic, before": ([*QUINTIC, "control.delay=0.5"], [60]),
    "delayed quintic, at that instant": ([*QUINTIC, "control.delay=0.5"], [120]),
    "delayed quintic, after": ([*QUINTIC, "control.delay=0.5"], [200]),
    "delayed circle, before": (["circle", "control.delay=0.5"], [60]),
    "delayed circle, after": (["circle", "control.delay=0.5"], [200]),
    "driven": (["kapitza"], [101]),
    "driven, with delayed motors": (["kapitza", "control.torque=[1]", "control.delay=0.7"], [101]),
    "driven, already late": (["kapitza", "start.t=100.123"], [31, do.Kick(), 20]),
}


def performed(scene, acts):
    world = World(load_scene(scene[0], scene[1:]))
    for act in acts:
        if isinstance(act, int):
            world.run(act)
        else:
            world.apply(act)
    return world


def reopened(world):
    return World(from_document(tomllib.loads(scene_text(present_scene(world)))))


@pytest.mark.parametrize("name", PERFORMANCES)
def test_a_saved_scene_follows_the_unbroken_run(name):
    world = performed(*PERFORMANCES[name])
    again = reopened(world)
    for _ in range(2):  # the second time, it is saved from a saved scene
        for each in world, again:
            each.run(100)
        assert again.lead[:-2] == pytest.approx(world.lead[:-2], abs=1e-6)
        again = reopened(again)


@pytest.mark.parametrize(
    "scene",
    [["classic"], ["reach"], ["elastic"], ["circle", "control.law=none"], ["circle", "control.delay=9"]],
)
def test_the_clock_starts_again_where_the_time_does_not_matter(scene):
    document = tomllib.loads(scene_text(present_scene(performed(scene, [100]))))
    assert list(document["start"]) == ["q", "v"]
    assert "departure" not in document.get("control", {})


def test_a_late_run_rewinds_and_restarts_to_its_own_start():
    world = performed(["kapitza", "start.t=50"], [])
    start = world.lead.copy()
    assert world.timeline.history.between(0, 99)["t"].tolist() == [50]
    for command in do.Seek(0), do.Restart():
        world.run(24)
        assert world.time == pytest.approx(50.1)
        world.apply(command)
        assert world.time == world.timeline.segment.start == 50
        assert np.array_equal(world.lead, start)
    world.apply(do.Launch((0.1,), (0.0,)))
    assert world.scene.t == 50
    world.apply(do.Set("start.t", 7))
    assert (world.time, world.lead[0, 0]) == (7, 0.1)


def test_after_a_new_target_a_restart_sets_out_from_the_start():
    world = reopened(performed(QUINTIC, [150]))
    world.apply(Aim(0.3, -1.2))
    world.apply(do.Restart())
    (controller,) = world.simulation.motors
    assert controller.reference(world.mechanism, [world.time])[0, 0] == pytest.approx(world.scene.q)


def test_a_later_moment_of_the_same_motion_keeps_its_title_and_another_motion_does_not():
    def saved_title(*overrides, kick=False):
        world = World(load_scene("slow-mode", overrides))
        for _ in range(100):
            world.advance()
        if kick:
            world.apply(do.Kick(1))
        return from_document(tomllib.loads(scene_text(present_scene(world)))).title

    assert saved_title() == saved_title("parameters.m2=3") == "The slow normal mode"
    assert saved_title(kick=True) == saved_title("start.q1=1") == "Double pendulum"
