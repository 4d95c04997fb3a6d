"""A move's overshoot and settling time, in words."""

from math import isinf, isnan

import numpy as np

from app.run.simulation import Simulation
from physics.arrays import Array, ensemble_of
from physics.control.response import SETTLING_BAND, StepResponse, step_response

TOO_COARSE = "The samples lie too far apart to give the overshoot and the settling time."


def response_text(response: StepResponse, k: int) -> str:
    """For variable k."""
    overshoot = response.overshoot[k]
    seconds = response.settling_time[k]
    if isnan(overshoot):
        return "no step to make"
    if isinf(seconds):
        return f"overshoot {overshoot:.1%}, not settled within {SETTLING_BAND:.0%} of the step"
    return f"overshoot {overshoot:.1%}, settling time {seconds:.3g} s"


class LeadResponse:
    """Collects the lead's samples from the time that the motors start."""

    def __init__(self) -> None:
        self._times: list[float] = []
        self._followed: list[Array] = []

    def add(self, simulation: Simulation, t: float) -> None:
        reference = simulation.reference
        if reference is None:
            return
        mechanism = simulation.scene.mechanism
        start = simulation.motor_state.engaged
        if not self._times:  # the motors may have started between two samples
            self._times.append(start.t)
            self._followed.append(reference.followed(mechanism, ensemble_of(start.q), start.t)[0])
        self._times.append(t)
        self._followed.append(reference.followed(mechanism, simulation.rows_at(t)[:, :1], t)[0].copy())

    def lines(self, simulation: Simulation) -> list[str]:
        """None unless the reference has come to rest."""
        reference = simulation.reference
        if reference is None or not reference.has_arrived(self._times[-1]):
            return []
        times = np.array(self._times)
        followed = np.array(self._followed)
        response = step_response(times, followed, reference.near(times[-1:], followed[-1:])[0])
        if response.coarse:
            return [TOO_COARSE]
        names = ["x", "y"] if reference.of_tip else [f"q{k + 1}" for k in range(followed.shape[1])]
        return [f"{name}: {response_text(response, k)}." for k, name in enumerate(names)]
