"""Finding a drive's period. None of these systems is compiled."""

from math import pi

import numpy as np
import pytest

from physics import Body, Circle, Controller, Custom, DoublePendulum, TwoLinkArm
from physics.chaos.drive import NoDrivePeriod, changes_period, drive_period, drive_periods, has_drive
from physics.chaos.dynamics import Dynamics


def pushed(force, **body):
    block = Body(**{"mass": 1, "x": "x", "y": 0, "force": [force, 0], **body})
    return Dynamics(Custom(["x"], [block], {"F": 0.0, "w": 3.0, "u": 2.0}, potential="x^2"))


@pytest.mark.parametrize(
    ("force", "period"),
    [
        ("F*cos(w*t)", 2 * pi / 3),
        ("sin(1 - w*t)*x'", 2 * pi / 3),
        ("cos(2*pi*(t - 1)/u)", 2),
        ("sin(4*x - w*t)", 2 * pi / 3),
        ("sign(sin(w*t)) + exp(cos(w*t))", 2 * pi / 3),
        ("atan(tan(w*t))", pi / 3),
        ("step(0.1 - mod(t, u))", 2),
        ("mod(w*t + 1, 1)", 1 / 3),
        ("cos(w*t) + sin(3*w*t)/3", 2 * pi / 3),
        ("cos(w*t) + cos(u*t)", 2 * pi),
        ("cos(w*t + sin(w*t/2))", 4 * pi / 3),
        ("cos(w*t) + cos(F*t)", 2 * pi / 3),
    ],
)
def test_the_period_is_read_from_the_formulas(force, period):
    dynamics = pushed(force)
    assert has_drive(dynamics)
    assert drive_period(dynamics) == pytest.approx(period, rel=1e-14)


@pytest.mark.parametrize(
    ("force", "reason"),
    [
        ("-x'", "has none"),
        ("cos(w*t) + cos(sqrt(2)*w*t)", "2.0944 s and 1.48096 s, and do not repeat together"),
        ("cos(w*t) + cos(1.001*w*t)", "do not repeat together"),
        ("cos(F*t)", "frequency is 0"),
        *[
            (each, "does not repeat")
            for each in ("t", "cos(t^2)", "mod(t, t + 1)", "cos(x*t)", "exp(-t)*cos(t)", "sign(t - 1)")
        ],
    ],
)
def test_formulas_with_no_period_say_why(force, reason):
    with pytest.raises(NoDrivePeriod, match=reason):
        drive_period(pushed(force))


def test_only_what_acts_on_the_motion_counts():
    assert drive_period(pushed("cos(w*t)", x="x + u*t")) == pytest.approx(2 * pi / 3)
    assert drive_period(pushed(0, x="x + sin(u*t)")) == pytest.approx(pi)
    assert not has_drive(pushed(0, angle="t", inertia=1))
    assert not has_drive(Dynamics(DoublePendulum()))


def test_a_typed_lagrangian_and_its_forces_can_be_a_drive():
    shaken = Custom(["x"], lagrangian="x'^2/2 - (1 + cos(2*t))*x^2", forces={"x": "sin(3*t)"})
    assert drive_period(Dynamics(shaken)) == pytest.approx(2 * pi)


def test_motors_that_follow_a_circle_are_a_drive():
    motors = Controller("pd", Circle([1, 0.5], 0.2, period=-1.5))
    assert drive_period(Dynamics(TwoLinkArm(), (motors,))) == 1.5


def test_each_value_of_a_frequency_has_its_own_period():
    values = np.array([1.0, 2.0, 4.0])
    assert drive_periods(pushed("F*cos(w*t)"), "w", values) == pytest.approx(2 * pi / values)
    assert drive_periods(pushed("F*cos(w*t)"), "F", values) == pytest.approx([2 * pi / 3] * 3)
    assert not changes_period(pushed("F*cos(w*t + u)"), "u", values)
    with pytest.raises(NoDrivePeriod, match=r"at w = 0 the drive's frequency is 0"):
        drive_periods(pushed("F*cos(w*t)"), "w", values - 1)
    with pytest.raises(NoDrivePeriod, match=r"at u = 1\.41421 the drives"):
        drive_periods(pushed("cos(w*t) + cos(u*t)"), "u", values**0.5)
