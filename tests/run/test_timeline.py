import numpy as np
import pytest

from app.scene.storage import load_scene
from app.world import commands as do
from app.world.world import World

SCRIPT = {
    100: do.Grab(1, 1.0),
    **{tick: do.Move(np.sin(tick / 40), np.cos(tick / 55)) for tick in range(104, 300, 4)},
    300: do.Release(),
    500: do.Kick(),
    600: do.Perturb(),
    700: do.Set("parameters.m2", 2.0),
    900: do.Spawn(),
}


def performed(ticks=1100, count=100):
    """The world, and every member as it was just after each tick's command."""
    world = World(load_scene("thousand", [f"ensemble.count={count}", "parameters.b1=0.01"]))
    seen = {}
    for tick in range(ticks):
        if tick in SCRIPT:
            world.apply(SCRIPT[tick])
        world.catch_up()
        seen[tick] = world.timeline.ensemble.rows.copy()
        world.advance()
    return world, seen


def test_rewinding_in_any_order_gives_every_member_back_to_the_bit():
    world, seen = performed()
    for tick in [*np.random.default_rng(0).integers(0, 1100, 25), 0, 100, 300, 900]:
        world.apply(do.Seek(tick / 240))
        assert np.array_equal(world.lead, seen[tick][:, :1])
        world.catch_up()
        assert np.array_equal(world.timeline.ensemble.rows, seen[tick])


def test_going_on_from_inside_a_drag_lets_go_and_drops_the_old_future():
    world, _ = performed()
    world.apply(do.Seek(200 / 240))
    assert world.simulation.hand
    world.apply(do.Pause(False))
    for _ in range(600):
        world.advance()
    world.catch_up()
    assert not world.simulation.hand and world.mechanism.m2 == 1
    assert world.timeline.end == world.time and world.timeline.ensemble.rows.shape[1] == 100
    assert np.array_equal(world.timeline.ensemble.rows[:, :1], world.lead)


def test_a_far_rewind_rebuilds_the_trail():
    world = World(load_scene("classic"))
    world.run(240 * 5)
    before = world.timeline.history.between(2, 5)["tips"][:, :, 0].copy()
    world.run(240 * 45)
    assert not len(world.timeline.history.between(2, 5))
    world.apply(do.Seek(5))
    assert np.array_equal(world.timeline.history.between(2, 5)["tips"][:, :, 0], before)


@pytest.mark.parametrize("count", [1000, 20_000])
def test_checkpoints_keep_to_their_budget(monkeypatch, count):
    monkeypatch.setattr("app.run.ensemble.CHECKPOINT_BYTES", 500_000)
    world = World(load_scene("thousand", [f"ensemble.count={count}", "solver.dt=1/120"]))
    most = 0
    for _ in range(16):
        world.run(240)
        world.catch_up()
        most = max(most, world.timeline.ensemble.checkpoints.nbytes)
    size = 6 * 8 * count  # of one checkpoint: six rows of float64
    assert most == 500_000 // size * size
