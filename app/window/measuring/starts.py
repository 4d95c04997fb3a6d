"""Making the commands that start the simulation from a moment of the measurement."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from app.measurement.alignment import measured_state
from app.run.simulation import Simulation
from app.scene.drawn_ensemble import DrawnEnsemble
from app.scene.ensemble import varied_units
from app.scene.scene import Scene
from app.scene.start import TimedState, variables
from app.world.commands import Predict, StartAt
from app.world.commands.measurement import FAN_SOLVER, MOST_DRAWN, STORED_DISTANCE
from physics.arrays import Array, Indices, coordinates
from physics.errors import NotApplicable, Runaway
from physics.fitting.measurement import Measurement
from physics.fitting.result import Fit, State
from physics.fitting.states import draw, state_at
from physics.forces.recorded import TorqueTable
from swinglab_language import tr

OPEN_FAN = 0.1  # the spread of the members, in radians or reaches, at which their order is taken
MOST_WINDOWS = 40  # of the fit's, for which the fan is followed to find that order


def measured_start(measurement: Measurement, t: float) -> StartAt:
    return StartAt(measured_state(measurement, t))


def predicted_start(fit: Fit, recorded: TorqueTable | None, t: float) -> Predict:
    """The start is estimated from earlier samples alone. Raises NotApplicable."""
    mechanism = fit.mechanism
    state = _state_from(fit, t)
    draws = draw(fit, state, MOST_DRAWN)
    drawn = {name: values for name, values in draws.values.items() if name in varied_units(mechanism)}
    drawn |= dict(zip(variables(mechanism), [*draws.q.T, *draws.v.T], strict=True))
    vary = tuple(drawn)
    distances = np.array([values - values[0] for values in drawn.values()])
    start = TimedState(float(state.t), tuple(draws.q[0].tolist()), tuple(draws.v[0].tolist()))
    ensemble = DrawnEnsemble.of(mechanism, vary, distances)
    scene = Scene(mechanism, q=start.q, v=start.v, t=start.t, ensemble=ensemble, recorded=recorded)
    order = _order_in_fan(replace(scene, solver=FAN_SOLVER), fit.window)
    return Predict(start, dict(mechanism.given), vary, distances[:, order].astype(STORED_DISTANCE).tobytes())


def _state_from(fit: Fit, t: float) -> State:
    """At t, or else at the next moment that has enough samples before it."""
    ends = [window.end for window in fit.windows]
    t = max(t, ends[0])
    for moment in (t, *(end for end in ends if end > t)):
        with suppress(NotApplicable):
            return state_at(fit, moment)
    raise NotApplicable(tr("Too little was measured near that time to start a prediction."))


def _order_in_fan(scene: Scene, window: float) -> Indices:
    """The lead, then the others from one side of the fan to the other, so that their colours do not mix."""
    mechanism = scene.mechanism
    simulation = Simulation(scene)
    gaps: Array = np.zeros((mechanism.size, scene.ensemble.count - 1))
    with suppress(Runaway):
        for k in range(1, 4 * MOST_WINDOWS):
            q = coordinates(simulation.rows_at(scene.t + k * window / 4))
            gaps = (q[:, 1:] - q[:, :1]) / mechanism.scales[:, None]
            if gaps.std(axis=1).max() > OPEN_FAN:
                break
    along = np.linalg.svd(gaps, full_matrices=False).Vh[0]
    return np.append(0, 1 + along.argsort())
