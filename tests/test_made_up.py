"""The made-up measurements that other tests rely on, and the one that comes with Swinglab."""

import numpy as np

import physics
from tests import made_up
from tests.cli.invoke import swinglab


def test_the_rig_moves_as_swinglabs_own_double_pendulum():
    swing = made_up.swing(seconds=1)
    run = physics.simulate(physics.DoublePendulum(**made_up.RIG), q=swing.q[0], times=swing.t)
    assert np.abs(run.q - swing.q).max() < 1e-4


def test_the_shipped_measurement_is_labelled_and_can_be_made_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert swinglab("copy made-up-swing -o swing.csv").exit_code == 0
    shipped = (tmp_path / "swing.csv").read_text("utf-8").splitlines()
    again = made_up.shipped_text().splitlines()
    assert shipped[0].startswith("# Made up")
    assert shipped[:5] == again[:5]
    assert len(shipped) == len(again)
    # Later on, chaos has magnified the rounding, which differs between processors.
    first_seconds = [np.genfromtxt(lines[5:185], delimiter=",") for lines in (shipped, again)]
    np.testing.assert_allclose(*first_seconds, atol=2e-5)
