"""A move's overshoot and settling time, in words."""

from math import isinf, isnan

import numpy as np

from app.run.simulation import Simulation
from physics.arrays import Array, ensemble_of
from physics.control.response import SETTLING_BAND, StepResponse, step_response
from swinglab_language import N_, tr, tr_in

TOO_COARSE = N_("The samples lie too far apart to give the overshoot and the settling time.")


def response_text(response: StepResponse, k: int, in_lines: bool = False) -> str:
    """For variable k. `in_lines` gives each measure a line of its own."""
    overshoot = response.overshoot[k]
    seconds = response.settling_time[k]
    if isnan(overshoot):
        return tr("it starts at its target")
    if isinf(seconds):
        settling = tr("not settled within {band:.0%} of the step", band=SETTLING_BAND)
    else:
        settling = tr("settling time {seconds:.3g} s", seconds=seconds)
    comma = tr_in("between items", ", ")
    separator = comma.rstrip() + "\n" if in_lines else comma
    return separator.join([tr("overshoot {share:.1%}", share=overshoot), settling])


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
            return [tr(TOO_COARSE)]
        names = ["x", "y"] if reference.of_tip else [f"q{k + 1}" for k in range(followed.shape[1])]
        return [
            tr("{name}: {response}.", name=name, response=response_text(response, k))
            for k, name in enumerate(names)
        ]
