import numpy as np

from app.window.clock import FRAME
from app.window.thinning import LEAST_RODS, Thinning


def run(thinning, rods, seconds_for, frames):
    """Gives the halvings of each frame, whose work takes `seconds_for(rods drawn)`."""
    history = []
    for _ in range(frames):
        thinning.offer(rods)
        history.append(thinning.halvings)
        thinning.note_frame(seconds_for(rods / 2 ** int(thinning.halvings)))
    return np.array(history)


def test_rods_thin_smoothly_until_frames_are_on_time_and_return_when_there_is_room():
    thinning = Thinning()
    history = run(thinning, 2000, lambda rods: 0.008 + rods * 7e-6, 300)
    assert history[-1] == 1
    assert 0 <= np.diff(history).min() <= np.diff(history).max() <= 0.1
    assert run(thinning, 2000, lambda rods: 0.003, 120)[-1] == 0


def test_one_slow_frame_thins_nothing():
    thinning = Thinning()
    run(thinning, 2000, lambda rods: 0.7 * FRAME, 60)
    thinning.note_frame(2.0)
    assert not run(thinning, 2000, lambda rods: 0.7 * FRAME, 60).any()


def test_some_rods_always_stay():
    assert 2000 / 2 ** run(Thinning(), 2000, lambda rods: 0.1, 200).max() == LEAST_RODS


def test_a_gpu_is_given_more_rods_only_as_time_allows():
    fast = run(Thinning(), 200_000, lambda rods: 0.008 + rods * 2e-8, 300)
    assert 200_000 / 2 ** fast[0] <= 2000
    assert fast[-1] == 0
    slow = run(Thinning(), 200_000, lambda rods: 0.005 + rods * 3e-7, 3000)
    assert np.median(slow) == 3
    assert (slow[300:] < 3).mean() < 0.15


def test_late_frames_thin_the_picture_and_leave_the_world_alone(desk):
    thinned, full = desk("thousand"), desk("thousand")
    for _ in range(30):
        thinned.session.lighting.thinning.note_frame(0.1)
    for each in thinned, full:
        each.run()
    assert thinned.state.lighting.rods_drawn(thinned.world) == 250
    assert full.state.lighting.rods_drawn(full.world) == 1000
    assert np.array_equal(thinned.world.timeline.ensemble.rows, full.world.timeline.ensemble.rows)


def test_a_long_chain_has_fewer_tips_drawn_than_a_double_pendulum(desk):
    def stride(name):
        d = desk(name, "ensemble.count=100", "ensemble.spread=1", size=(320, 240))
        return d.state.lighting.tip_stride(1_000_000)

    assert (stride("classic"), stride("rope")) == (1, 4)
