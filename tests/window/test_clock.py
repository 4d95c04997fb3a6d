import pytest

from app.window import clock as timing


@pytest.fixture
def wall(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(timing, "perf_counter", lambda: now[0])
    monkeypatch.setattr(timing, "sleep", lambda seconds: now.__setitem__(0, now[0] + seconds))
    return now


def run(wall, drawing, tick_cost=0.0, seconds=10):
    clock, counts = timing.Clock(), []
    while wall[0] < seconds:
        counts.append(clock.ticks_to_run())
        wall[0] += drawing(len(counts)) + counts[-1] * tick_cost
        clock.note_cost(counts[-1], counts[-1] * tick_cost)
        clock.wait()
    return clock, counts


@pytest.mark.parametrize("drawing", [0.001, 0.02, 0.05, 0.3])
def test_time_is_real_at_any_frame_rate(wall, drawing):
    clock, counts = run(wall, lambda _: drawing)
    assert sum(counts) / 240 == pytest.approx(wall[0], abs=drawing + 0.04) and clock.speed_share == 1


def test_frames_on_time_are_evenly_spaced(wall):
    _, counts = run(wall, lambda k: 0.02 if k % 7 == 0 else 0.004)
    assert set(counts[1:]) == {4}


def test_a_machine_that_cannot_keep_up_runs_slow_and_says_so(wall):
    clock, counts = run(wall, lambda _: 0.005, tick_cost=0.01)
    assert 0.2 < clock.speed_share < 0.45 and max(counts[30:]) * 0.01 <= timing.PHYSICS_BUDGET


def test_a_long_stall_is_not_made_up(wall):
    _, counts = run(wall, lambda k: 5.0 if k == 30 else 0.001)
    assert max(counts) == 240 * timing.LONGEST_STALL
