"""A paused drag stops at walls, and otherwise gives the pose of inverse kinematics."""

import numpy as np
import pytest

from app.scene.storage import load_scene
from app.world.commands import Grab, Move, Restart, Set
from app.world.take.records import Checkpoint
from app.world.take.replay import Replay
from app.world.take.take import Record, Take
from app.world.world import Caution, World
from physics import inverse_kinematics

# One system has every kind of wall, so that it compiles once. Each is off until its parameter is set.
BOX = """
system = "custom"
parameters = { thin = 0, jump = 0, floor = 0, well = 0, k = 0, g = 0 }
start = { q = [-1, 0] }
[custom]
coordinates = ["x", "y"]
potential = '''thin*exp(-(x/0.001)^2) + jump*sign(x) - well*exp(-(x/0.01)^2)
    + floor*max(0, -y - 1)^2 + k*(x + 1)^2'''
bodies = [{ mass = 1, x = "x", y = "y" }]
"""


@pytest.fixture
def box(tmp_path):
    path = tmp_path / "box.toml"
    path.write_text(BOX)
    return lambda setting: load_scene(path, [f"parameters.{setting}"])


def drag(scene, part, *targets, fraction=1.0):
    """The lead's q, v, work and heat afterwards."""
    world = World(scene, paused=True)
    world.apply(Grab(part, fraction))
    for x, y in targets:
        world.apply(Move(x, y))
    return world.lead[:, 0]


@pytest.mark.parametrize("stops", [[2.1], [-500], np.linspace(0, 3, 40), [3] * 20])
def test_the_cart_stops_at_the_end_of_its_rail(stops):
    x, *_, work, _ = drag(load_scene("cart-pole"), 0, *((each, 0) for each in stops))
    assert 1.25 < abs(x) < 1.4
    assert 0 < work < 100


def test_the_cart_comes_away_again_even_from_inside_the_wall():
    assert drag(load_scene("cart-pole"), 0, (3, 0), (0.5, 0))[0] == pytest.approx(0.5)
    inside = load_scene("cart-pole").starting_at([1.6, 0], [0, 0])
    assert drag(inside, 0, (2, 0))[0] == 1.6
    assert drag(inside, 0, (0.5, 0))[0] == pytest.approx(0.5)


@pytest.mark.parametrize("setting", ["thin=100", "jump=100", "well=100"])
@pytest.mark.parametrize("x", [0.37, 1, 30])
def test_one_move_cannot_leap_a_wall(box, setting, x):
    lead = drag(box(setting), 0, (x, 0), (x, 0))
    assert -0.05 < lead[0] < 0
    assert abs(lead[-2]) < 10


def test_a_pose_slides_along_a_wall_without_sinking_into_it(box):
    x, y, *_, work, _ = drag(box("floor=1e6"), 0, *((x, -1 + x / 100) for x in np.linspace(-1, -4, 30)))
    assert (x, y) == pytest.approx((-4, -1), abs=2e-3)
    assert work < 1


def test_a_stiff_spring_is_no_wall(box):
    assert drag(box("k=1e6"), 0, (4, 1))[:2] == pytest.approx([4, 1])


@pytest.mark.parametrize(
    ("name", "target"),
    [("classic", (0, 2)), ("elastic", (1, -4)), ("cart-pole", (0.5, -0.9)), ("telescopic", (-3, 4))],
)
def test_an_ordinary_pose_is_that_of_inverse_kinematics(name, target):
    scene = load_scene(name)
    wanted = inverse_kinematics(scene.mechanism, target, scene.q).q
    assert drag(scene, -1, target)[:2].tolist() == wanted.tolist()


@pytest.mark.parametrize("fraction", [0.3, 1.0])
def test_a_slider_stops_at_the_end_of_its_travel(fraction):
    scene = load_scene("telescopic", ["parameters.stop=0.2", "parameters.travel=1"])
    assert drag(scene, 1, (9, 0), fraction=fraction)[1] == 1.2


def test_an_older_take_does_not_bring_its_pose_beyond_the_wall_back():
    scene = load_scene("cart-pole")
    beyond = Checkpoint(0.0, (2.1, scene.q[1], 0, 0, 20 * (2.1 / 1.3) ** 40, 0))
    nudged = Checkpoint(0.0, (1e-9, scene.q[1], 0, 0, 0, 0))
    events = [Grab(0, 1.0), Move(2.1, 0), beyond, Restart(), nudged]
    replay = Replay(Take(scene, True, tuple(Record(60 * k, each) for k, each in enumerate(events))))
    replay.go(0.6)
    assert replay.world.lead[0, 0] < 1.4
    assert "wall" in replay.correction_message
    replay.go(1)
    assert replay.finished and replay.world.lead[0, 0] == 1e-9


def test_a_start_inside_a_wall_is_taken_with_a_warning(box):
    world = World(box("floor=1e5"), paused=True)
    assert world.apply(Set("start.q2", -0.9)) is None
    message = world.apply(Set("start.q2", -2.2))
    assert isinstance(message, Caution) and "inside a wall" in message and "1.44e+05 J" in message
    assert world.lead[1, 0] == -2.2
    assert world.apply(Set("start.v1", 1)) is None
    assert World(box("k=1e6")).apply(Set("start.q1", 4)) is None
