"""A mechanism and the forces on it, as the first arguments of the stepper's kernel."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from physics.arrays import Array
from physics.constants import Constants
from physics.forces.force import Force
from physics.mechanisms.mechanism import Mechanism

Packed = tuple[Any, ...]


def packed(mechanism: Mechanism, forces: Sequence[Force]) -> Packed:
    """For members that all have the mechanism's own parameters."""
    calls, settings = _shared(mechanism, forces)
    addresses = [equation.address for equation in mechanism.equations]
    return _header(mechanism, forces, addresses), *Constants(mechanism.constants), _table(calls), settings


def packed_for(rows: Array, mechanism: Mechanism, applied: Sequence[Force]) -> Packed:
    """For the variants of these rows. The mechanism's own forces follow the applied ones."""
    values = mechanism.values_of(rows)
    entries = list(mechanism.constants_with(values))
    own_forces = mechanism.forces_with(values)
    offsets = []
    for force in own_forces:
        offsets.append(len(entries))
        entries += force.member_settings(mechanism)
    constants = Constants.of(entries)
    if not constants.differ:
        return packed(mechanism, (*applied, *mechanism.own_forces))
    calls, settings = _shared(mechanism, applied)
    calls += [(force.kernel.varied.address, at, True) for force, at in zip(own_forces, offsets, strict=True)]
    addresses = [equation.varied.address for equation in mechanism.equations]
    addresses += [mechanism.equations.terms.address, mechanism.equations.place.address]
    return _header(mechanism, applied, addresses), *constants, _table(calls), settings


def _shared(mechanism: Mechanism, forces: Sequence[Force]) -> tuple[list[tuple[int, int, bool]], Array]:
    """The calls of forces whose settings are the same for every member, and those settings."""
    forces = [force for force in forces if not _is_held(force)]  # the stepper applies such a force itself
    settings = [force.settings(mechanism).ravel() for force in forces]
    offsets = np.cumsum([0, *map(len, settings)]).tolist()
    calls = [(force.kernel.address, at, False) for force, at in zip(forces, offsets, strict=False)]
    return calls, np.concatenate([np.empty(0), *settings])


def _is_held(force: Force) -> bool:
    return bool(force.memory and force.memory.holds)


def _header(mechanism: Mechanism, forces: Sequence[Force], addresses: Sequence[int]) -> Any:
    memory_rows = sum(force.memory.row_count(mechanism.size) for force in forces if force.memory)
    return np.array([memory_rows, any(map(_is_held, forces)), *addresses], np.intp)


def _table(calls: Sequence[tuple[int, int, bool]]) -> Any:
    return np.array(calls, np.intp).reshape(-1, 3)
