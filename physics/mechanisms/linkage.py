"""What the built-in mechanisms share: links in series, with a payload, friction and stops at the joints."""

from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np

from physics.arrays import Array, PerMember, may_be_nonzero
from physics.errors import InvalidValue
from physics.forces.dry_friction import DryFriction
from physics.forces.force import Force
from physics.forces.friction import joint_friction
from physics.forces.stops import JointStops, Stops, stop_frequency
from physics.mechanisms.description import Formulas, Part, Values
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import N_, tr

ONSET = 3e-3  # of a radian or of a length: the depth over which a stop engages
WIDEST_ANGLE = 1e6  # of a limit. Far beyond it, rounding is as large as the onset

# The rate of dry friction is at least this, and so many times the frequency of a swing.
LEAST_STICKING_RATE = 1000.0
STICKING_RATIO = 300.0


class Linkage(Mechanism):
    """Its parameters include those of `physics.mechanisms.links`."""

    payload: float

    def __init__(self, /, **given: float | None) -> None:
        super().__init__(**given)
        for each in self.parameters:
            if each.unit == "rad" and abs(self.values[each.name]) > WIDEST_ANGLE:
                reason = tr("must be at most {most:g} rad", most=WIDEST_ANGLE)
                raise InvalidValue(each.name, self.values[each.name], reason)
        if self.payload:
            _ = self.nominal  # which must be valid too
            self.formulas = _with_payload(self.formulas)

    @cached_property
    def nominal(self) -> Self:
        unknown = [name for name in self._unknown_to_controller if name in self.given]
        return self.replace(**dict.fromkeys(unknown)) if unknown or self.variation else self

    @property
    def _unknown_to_controller(self) -> list[str]:
        return [each.name for each in self.parameters if each.optional]

    @property
    def limits(self) -> Array:
        limits = super().limits
        for stops in self.stops_with(self.values):
            limits[:, stops.coordinate] = stops.low, stops.high
        return limits

    def forces_with(self, values: Values) -> tuple[Force, ...]:
        viscous = joint_friction(*self._of_links("b", values))
        return *viscous, *self.stops_with(values), *self._dry_friction(values)

    def stops_with(self, values: Values) -> list[Stops]:
        travels = enumerate(values.get(f"travel{k + 1}", 0.0) for k in range(self.size))
        return [self._joint_stops(j, values) for j, travel in travels if may_be_nonzero(travel)]

    def _stop_constants(self, values: Values) -> list[PerMember]:
        """What `stored_in_stops` reads."""
        stops = self.stops_with(values)
        return [len(stops), *(setting for each in stops for setting in each.member_settings(self))]

    def _fitted(self, *parts: Part) -> tuple[Part, ...]:
        """With the payload, and with the stops of the joints that turn."""
        fitted = [*parts[:-1], replace(parts[-1], payload=self.payload)]
        for j, (low, high) in enumerate(self.limits.T.tolist()):
            rail = parts[j].rail
            if np.isfinite(low) and rail:
                fitted[j] = replace(fitted[j], rail=replace(rail, stops=(low, high)))
            elif np.isfinite(low):
                zero = 0.0 if j else self.coordinates[0].zero
                fitted[j] = replace(fitted[j], stops=(zero + low, zero + high))
        return tuple(fitted)

    def _dry_friction(self, values: Values) -> tuple[Force, ...]:
        torques = self._of_links("c", values)
        if not any(map(may_be_nonzero, torques)):
            return ()
        swing = np.sqrt(values["g"] / self._length(values))
        return (DryFriction(torques, np.maximum(LEAST_STICKING_RATE, STICKING_RATIO * swing)),)

    def _joint_stops(self, j: int, values: Values) -> JointStops:
        length = self._length(values)
        low, high = ends_of_travel(values[f"stop{j + 1}"], values[f"travel{j + 1}"])
        if self.coordinates[j].is_angle:
            inertia, onset = self._inertia_beyond(j, values), ONSET
        else:
            inertia, onset = sum(self._of_links("m", values)[j:]) + values["payload"], ONSET * length
        absolute = j > 0 and self.joints[j, j - 1] != 0
        return JointStops(j, low, high, inertia, stop_frequency(values["g"], length), onset, absolute)

    def _inertia_beyond(self, j: int, values: Values) -> PerMember:
        """About joint j, with the links stretched out."""
        inertia = distance = 0.0
        for k in range(j + 1, self.size + 1):
            length = values[f"l{k}"]
            if not self.coordinates[k - 1].is_angle:
                distance = np.maximum(distance, self._length(values) / 2)
            centre = distance + values.get(f"lg{k}", length / 2)
            inertia = inertia + values[f"i{k}"] + values[f"m{k}"] * centre**2
            distance = distance + length
        return inertia + values["payload"] * distance**2

    def _length(self, values: Values) -> PerMember:
        """Of all the links together, or 1 m if they have none."""
        numbers = range(1, self.size + 1)
        total = sum(np.maximum(values[f"l{k}"], values.get(f"lg{k}", 0.0)) for k in numbers)
        return np.where(total, total, 1.0)[()]

    def _of_links(self, key: str, values: Values) -> tuple[PerMember, ...]:
        return tuple(values[f"{key}{k + 1}"] for k in range(self.size))


def ends_of_travel(stop: PerMember, travel: PerMember) -> tuple[PerMember, PerMember]:
    """With no travel they are infinitely far away."""
    return np.where(travel, stop, -np.inf)[()], np.where(travel, stop + travel, np.inf)[()]


def _with_payload(formulas: Formulas) -> Formulas:
    is_general = formulas.h == Formulas().h
    return formulas._replace(
        M=f"{formulas.M} + payload Pᵀ P",
        h=formulas.h if is_general else f"{formulas.h} + payload Pᵀ (dP/dt) v",
        g=f"{formulas.g} + payload g Pᵀ (0, 1)",
        where=(*formulas.where, N_("P is the tip's Jacobian")),
    )
