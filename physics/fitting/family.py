"""A mechanism whose parameters can take any values, with many sets of them stepped as members."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from physics.arrays import Array
from physics.forces.held import HeldTorques
from physics.integrate.methods import EULER, Method
from physics.integrate.stepper import Stepper
from physics.mechanisms.linkage import Linkage
from physics.mechanisms.mechanism import Mechanism
from physics.mechanisms.variation import ListedVariation, with_variation


class TimedStates(NamedTuple):
    """States with their times and torques. Each array has a row for every state."""

    t: Array
    q: Array  # or a table of them for each set of values
    v: Array
    torque: Array | None


class Family:
    """A `table` has a row for each set of values, and a column for each of the `names`.

    Nothing is checked. A search may pass through values that are not valid, such as a negative inertia.
    """

    def __init__(self, mechanism: Mechanism) -> None:
        self.mechanism = with_variation(mechanism, None)
        kept = _kept(mechanism)
        self.parameters = [each for each in mechanism.parameters if each.name not in kept]
        self.names = [each.name for each in self.parameters]
        self.guess = np.array([mechanism.values[name] for name in self.names])
        self.is_positive = np.array([each.sign == "positive" for each in self.parameters], bool)
        self.is_signed = np.array([each.sign == "any" for each in self.parameters], bool)

    def values(self, table: Array) -> Mapping[str, Array]:
        """Of all the mechanism's parameters."""
        others = {name: np.full(len(table), value) for name, value in self.mechanism.values.items()}
        return others | dict(zip(self.names, table.T, strict=True))

    def mechanism_with(self, values: Array) -> Mechanism:
        """Raises InvalidValue if they are not valid."""
        return self.mechanism.replace(**dict(zip(self.names, values.tolist(), strict=True)))

    def stepper(self, table: Array, method: Method, is_driven: bool) -> Stepper:
        """For the full rows that `rows` makes."""
        variation = ListedVariation(dict(zip(self.names, table.T.copy(), strict=True)))
        motors = [HeldTorques(1.0, (np.inf,) * self.mechanism.size)] if is_driven else []
        return Stepper(with_variation(self.mechanism, variation), method, motors)

    def rows(self, states: Array, is_driven: bool) -> Array:
        """From states of the shape (any, sets of values, 2 n). The last n rows hold any generalised force."""
        count, variants, size = states.shape
        rows = np.zeros((size + 3 + is_driven * self.mechanism.size, count * variants))
        rows[:size] = states.reshape(-1, size).T
        rows[size] = np.tile(np.arange(variants), count)
        return rows

    def accelerations(self, table: Array, at: TimedStates) -> Array:
        """With friction and torques: shape (sets of values, states, n)."""
        n = self.mechanism.size
        states = np.empty((len(table), len(at.t), 2 * n))
        states[..., :n] = at.q
        states[..., n:] = at.v
        found = np.empty((len(table), len(at.t), n))
        times = at.t if self.mechanism.depends_on_time else np.zeros(len(at.t))
        with np.errstate(all="ignore"):
            stepper = self.stepper(table, EULER, at.torque is not None)
            for t in np.unique(times):
                now = times == t
                rows = self.rows(states[:, now].swapaxes(0, 1), at.torque is not None)
                if at.torque is not None:
                    rows[-n:] = np.repeat((at.torque[now] @ self.mechanism.joints).T, len(table), axis=1)
                # One step of Euler's method holds them exactly. Backwards, no switch cuts it.
                stepper.step(rows, -1.0, origin=float(t))
                found[:, now] = states[:, now, n:] - rows[n : 2 * n].reshape(n, -1, len(table)).T
        return found


def _kept(mechanism: Mechanism) -> set[str]:
    """The parameters that keep the scene's values: stops, a payload, and whatever a 0 switches off."""
    values = mechanism.values
    kept = set() if values["g"] else {"g"}
    if isinstance(mechanism, Linkage):
        kept |= {name for name in values if name.startswith(("stop", "travel", "payload"))}
        kept |= {each.name for each in mechanism.parameters if each.optional and not values[each.name]}
        if values.get("k") == 0:
            kept |= {"k", "rest"}
    return kept
