import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import physics
from physics import DoublePendulum, InvalidValue, Runaway, simulate

NAN = float("nan")


def test_shapes_for_one_start_and_for_many():
    one = simulate(DoublePendulum(), [1, 2], times=[0, 0.1, 0.1])
    many = simulate(DoublePendulum(), [1, 2], np.zeros((5, 2)), [0, 0.1, 0.1])
    assert (one.t.shape, one.q.shape, one.v.shape, one.energy.shape) == ((3,), (3, 2), (3, 2), (3,))
    assert (many.q.shape, many.v.shape, many.work.shape) == ((3, 5, 2), (3, 5, 2), (3, 5))
    assert one.q[0].tolist() == [1, 2]


def test_the_starts_are_left_as_they_were():
    q = np.ones((40, 2))
    simulate(DoublePendulum(), q, q, [0.1])
    assert (q == 1).all()


def test_the_start_with_most_energy_sets_the_step():
    v = np.zeros((500, 2))
    v[251] = 200, -300
    run = simulate(DoublePendulum(), [1, 2], v, [0, 0.1])
    assert run.energy[1, 251] == pytest.approx(run.energy[0, 251], rel=1e-9)


@pytest.mark.parametrize(
    ("key", "value"),
    [
        *[("mechanism", each) for each in ("double-pendulum", DoublePendulum)],
        *[
            ("q", each)
            for each in ([1], [1, 2, 3], 1, None, [], [[1, 2], [3]], [1, NAN], ["1", "2"], [1j, 0])
        ],
        *[("q", each) for each in (np.zeros((0, 2)), np.zeros((2, 2, 2)), [10**400, 0], {"q1": 1})],
        *[("v", each) for each in ([0], np.zeros((4, 2)), [True, False], [0, np.inf])],
        *[("times", each) for each in (None, [], 5, [-1], [2, 1], [NAN], [[0, 1]], [1e300])],
        *[("method", each) for each in ("rk5", None, ["rk4"])],
        *[("dt", each) for each in (0, -1, NAN, np.inf, "fast", True, None, [0.1], 10**400)],
        *[("control", each) for each in ([1, 2], "pd", {"law": "pd"})],
    ],
    ids=lambda each: str(each)[:20],
)
def test_a_bad_argument_is_named(key, value):
    arguments = {"mechanism": DoublePendulum(), "q": np.ones((3, 2)), "times": [0, 1], key: value}
    with pytest.raises(InvalidValue, match=f"^{key} = "):
        simulate(**arguments)


def test_a_run_too_large_to_hold_is_refused():
    with pytest.raises(InvalidValue, match=r"of memory|too many to hold"):
        simulate(DoublePendulum(), np.zeros((100_000, 2)), times=np.zeros(100_000))


@pytest.mark.parametrize(
    ("v", "dt", "message"),
    [(50, 0.5, "shorter step"), (1e12, "auto", "too fast"), (1e200, "auto", "too fast")],
)
def test_a_motion_that_cannot_be_followed_says_why(v, dt, message):
    with pytest.raises(Runaway, match=message):
        simulate(DoublePendulum(), [1, 2], [v, -v], [100], dt=dt)


def test_importing_physics_loads_nothing_heavy():
    script = "import sys; before = set(sys.modules); import physics; print(*sys.modules.keys() - before)"
    root = Path(physics.__file__).parents[1]
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=root, text=True).split()
    assert "physics.simulation" in loaded
    assert not {"pygame", "matplotlib", "sympy", "app"} & {name.partition(".")[0] for name in loaded}


@pytest.mark.parametrize("t0", [-3.5, 2.0, 1e5 + 0.1])
def test_a_run_from_t0_keeps_to_the_clock(t0):
    cart = physics.Chain([physics.Link("prismatic", l=0)], g=0)
    times = t0 + np.array([0, 0.5, 1])
    run = simulate(cart, [0], times=times, t0=t0, control=lambda t, q, v: [np.cos(t)])
    assert run.v[:, 0] == pytest.approx(np.sin(times) - np.sin(t0), abs=1e-6)
    with pytest.raises(InvalidValue, match=f"times.*must start at {t0:.15g} or later"):
        simulate(cart, [0], times=[t0 - 0.1], t0=t0)


@pytest.mark.parametrize("t0", [NAN, 1e9, "1", None, [1, 2]])
def test_a_bad_t0_is_named(t0):
    with pytest.raises(InvalidValue, match=r"^t0"):
        simulate(DoublePendulum(), [1, 2], times=[2e9], t0=t0)
