from math import pi

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from physics import Chain, DoublePendulum
from physics.arrays import ensemble_of
from physics.integrate.methods import RK4
from physics.integrate.solver import Solver
from physics.integrate.step_size import REVIEW
from physics.integrate.stepper import Stepper


def step_for(mechanism, count):
    return Solver(Stepper(mechanism, RK4), ensemble_of([2 * pi / 3] * 2), count=count).dt


def test_the_step_loosens_by_degrees_above_2000_members():
    steps = [step_for(DoublePendulum(), count) for count in (1, 2000, 10_000, 100_000, 10_000_000)]
    assert steps[0] == steps[1] < steps[2] < steps[3] == steps[4] == 1 / 240


@pytest.mark.parametrize("length", [1e-3, 0.03, 1, 70, 1e6])
def test_every_automatic_step_divides_the_time_between_reviews(length):
    steps = float(REVIEW) / step_for(DoublePendulum(l1=length, l2=length), 1)
    assert steps == pytest.approx(round(steps), rel=1e-12)


def test_the_sample_alone_follows_the_path_of_the_whole_ensemble():
    rows = ensemble_of(np.linspace([0, 0, 0], [1, 2, 3], 100))
    whole = Solver(Stepper(Chain(), RK4), rows.copy())
    sample = Solver(Stepper(Chain(), RK4), rows[:, whole.sample_columns], count=100)
    assert_array_equal(sample.rows_at(1.0), whole.rows_at(1.0)[:, whole.sample_columns])
