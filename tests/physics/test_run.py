import pickle
from dataclasses import asdict, replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from physics import Custom, DoublePendulum, InvalidValue, Run, simulate, terms
from tests.physics.custom.specimens import DRIVEN
from tests.physics.specimens import SPECIMENS, starts

PENDULUM = DoublePendulum(l1=0.8, l2=0.5)
TIMES = [0, 0.1, 0.25]
MANY = np.linspace([1, 2], [2, 1], 5)


@pytest.mark.parametrize("q", [[1, 2], [[1, 2]], MANY], ids=["one", "one of many", "many"])
def test_points_are_the_ends_of_the_links(q):
    run = simulate(PENDULUM, q, times=TIMES)
    links = np.stack([np.sin(run.q), -np.cos(run.q)], axis=-1) * [[0.8], [0.5]]
    assert_allclose(run.points, links.cumsum(axis=-2), atol=1e-15)


@pytest.mark.parametrize("mechanism", [*SPECIMENS.values(), DRIVEN], ids=[*SPECIMENS, "driven"])
def test_the_last_point_is_the_tip_at_that_time(mechanism):
    run = simulate(mechanism, *starts(mechanism, 3), TIMES)
    assert run.points.shape == (3, 3, len(mechanism.parts), 2)
    assert_array_equal(run.points[:, :, -1], terms(mechanism, run.q, run.v, run.t).tip)


def test_the_table_has_a_row_for_each_member_at_each_time():
    run = simulate(PENDULUM, MANY, times=TIMES)
    table = run.table()
    assert {column.shape for column in table.values()} == {(15,)}
    row = {name: column[7] for name, column in table.items()}
    assert (row["t"], row["member"]) == (0.1, 2)
    assert [row["q2"], row["v1"], row["energy"]] == [run.q[1, 2, 1], run.v[1, 2, 0], run.energy[1, 2]]
    assert [row["x1"], row["y2"]] == [run.points[1, 2, 0, 0], run.points[1, 2, 1, 1]]
    assert list(simulate(PENDULUM, [1, 2], times=TIMES).table()) == list(table)


def test_a_run_prints_in_a_few_lines():
    text = repr(simulate(PENDULUM, np.ones((1200, 2)), times=np.linspace(0, 0.01, 50)))
    assert text.startswith("Run of 1,200 members at 50 times, from 0 to 0.01 s\n  q, v: shape (50, 1200, 2)")
    assert len(text.splitlines()) == 5
    assert repr(simulate(PENDULUM, [1, 2], times=[0.5])).startswith("Run of 1 time, at 0.5 s")


def test_a_run_is_still_a_record_of_arrays():
    run = simulate(PENDULUM, [1, 2], times=TIMES)
    assert list(asdict(run)) == ["t", "q", "v", "kinetic", "potential", "work", "heat"]
    assert_array_equal(pickle.loads(pickle.dumps(run)).points, run.points)
    assert_allclose(replace(run, q=-run.q).points, run.points * [-1, 1])
    with pytest.raises(InvalidValue, match="knows its mechanism"):
        Run(**asdict(run)).table()


def test_a_run_with_no_bodies_promises_no_points():
    run = simulate(Custom(["x"], lagrangian="x'^2/2"), [0], times=[0])
    assert "points" not in repr(run)
    assert "points" in repr(simulate(PENDULUM, [1, 2], times=[0]))
