import numpy as np
import pytest
from numpy.testing import assert_array_equal

from physics import Chain, Controller, Link, Runaway
from physics.arrays import ensemble_of
from physics.integrate.methods import RK4
from physics.integrate.solver import Solver
from physics.integrate.step_size import REVIEW
from physics.integrate.stepper import Stepper

WORK = 300_000


class CountingStepper(Stepper):
    work = 0

    def step(self, rows, dt, steps=1, origin=0.0, done=0, out=None):
        self.work += steps * self.work_per_step(rows.shape[1])
        return super().step(rows, dt, steps, origin, done, out)


def stiff_solver(kp=1e6):
    """Its reviews take many trial steps."""
    control = Controller("pd", [1.0, 0.0], kp=kp)
    return Solver(CountingStepper(Chain([Link()] * 2), RK4, [control]), ensemble_of([0.0, 0.0]))


def test_no_call_does_more_than_its_work_and_the_cuts_change_no_bit():
    solver = stiff_solver()
    calls_in_review = 0
    arrived = False
    while not arrived:
        solver.stepper.work = 0
        arrived = solver.step_towards(0.1, WORK)
        calls_in_review += solver.latest_dt is None
        assert solver.stepper.work <= 1.1 * WORK
    assert calls_in_review > 3
    assert_array_equal(solver.rows_at(0.1), stiff_solver().rows_at(0.1))


def test_a_copy_made_during_a_review_goes_its_own_way_to_the_same_state():
    solver = stiff_solver()
    assert not solver.step_towards(0.0, WORK)
    copied = solver.copy()
    expected = solver.rows_at(0.1)
    assert copied.latest_dt is None
    assert_array_equal(copied.rows_at(0.1), expected)


def test_the_present_state_starts_no_review():
    solver = stiff_solver()
    solver.rows_at(0.0)
    assert solver.stepper.work == 0
    solver.advance(float(REVIEW))
    solver.stepper.work = 0
    assert np.isfinite(solver.rows_at(solver.time)).all()
    assert solver.stepper.work == 0


def test_a_motion_that_is_too_fast_is_refused_without_moving():
    solver = stiff_solver(kp=1e15)
    for _ in range(2):
        with pytest.raises(Runaway, match="too fast"):
            solver.step_towards(0.0, WORK)
