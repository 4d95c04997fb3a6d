"""What a controller follows, in the form in which a result shows it."""

from dataclasses import dataclass
from math import pi

import numpy as np

from physics.arrays import Array, coordinates
from physics.control.controller import Controller
from physics.control.impedance import ImpedanceLaw
from physics.control.paths import Circle, Spline, Waypoints
from physics.mechanisms.mechanism import Mechanism


@dataclass(frozen=True, eq=False)
class Reference:
    """Its variables are the coordinates, or else the tip's x and y. They stand along an array's last axis."""

    spline: Spline
    of_tip: bool
    wraps: Array  # 1 for each angle in which the law ignores whole turns
    is_one_move: bool

    def followed(self, mechanism: Mechanism, rows: Array, t: float) -> Array:
        """The members' own values of its variables: shape (members, variables)."""
        if self.of_tip:
            return np.asarray(mechanism.points(rows, t, only=mechanism.parts[-1].end)[0].T)
        return coordinates(rows).T

    def near(self, times: Array, followed: Array) -> Array:
        """Its values, in the turn that each member is nearest to. The first axis of `followed` is time."""
        wanted = self.spline.at(times, orders=1)[0]
        if followed.ndim > 2:
            wanted = wanted[:, None]
        return np.asarray(wanted + 2 * pi * self.wraps * np.round((followed - wanted) / (2 * pi)))

    def has_arrived(self, t: float) -> bool:
        """Whether it is one move that has ended, so that overshoot and settling time have a meaning."""
        spline = self.spline
        is_still = not spline.coefficients[..., 1:].any()
        end = spline.begin + len(spline.coefficients) * spline.width
        return self.is_one_move and (is_still or t >= end)


def reference_of(control: object, mechanism: Mechanism) -> Reference | None:
    """None unless the control is a law that follows something."""
    if not isinstance(control, Controller):
        return None
    law = control.law_for(mechanism)
    is_one_move = not (control.uses("path") and isinstance(control.target, Circle | Waypoints))
    if isinstance(law, ImpedanceLaw):
        return Reference(law.point(), of_tip=True, wraps=np.zeros(2), is_one_move=is_one_move)
    if control.uses("target"):
        return Reference(law.spline(), of_tip=False, wraps=law.wraps(), is_one_move=is_one_move)
    return None
