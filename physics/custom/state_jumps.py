"""Finding where a step in a formula makes an energy or a force jump as the state changes.

An energy's jump has no slope, so it would exert no force. A force's jump falls within a step of the solver,
which then loses its order. But a step that only joins two pieces, as in step(x)*x^2, is sound.

So each edge of a step is found by Newton's method, and the two sides are compared. Unlike a slope's, a
jump's difference does not shrink with the distance.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from physics.arrays import Array
from physics.custom.definition import MOST_COORDINATES, Formula
from physics.custom.motion import Motion
from physics.custom.parsed import ParsedSystem, WrittenFormula
from physics.errors import InvalidValue
from physics.formulas.graph import STEPWISE, Value, needed
from physics.formulas.guards import edge_of
from physics.formulas.program import Program
from swinglab_language import tr

MOST_EDGES = 64  # in all the formulas

STARTS = 256
MOST_ITERATIONS = 40

# Distances from an edge, as shares of the state's size.
CLOSE = 1e-11
DISTANCES = np.array([CLOSE, 100 * CLOSE, 0.1])
LEAST_SIZE = 1e-3

ROUNDING = 1e-12  # of the values nearby

_RANDOM = np.random.default_rng(0)
_TIMES = 10 ** _RANDOM.uniform(-3, 5, STARTS)
_OFFSETS = _RANDOM.uniform(-1, 1, (2 * MOST_COORDINATES, STARTS)) * 10 ** _RANDOM.uniform(-3, 3, STARTS)


class StateJump(NamedTuple):
    key: str
    formula: Formula
    reason: str


class _SteppedFormula(NamedTuple):
    written: WrittenFormula
    value: Program
    edges: list[Program]  # each gives its value, then its slope along each of q and v


class StateJumps:
    """Its methods take the parameters' values, and a state to search around."""

    def __init__(self, parsed: ParsedSystem, motion: Motion) -> None:
        def with_slopes(edge: Value) -> Program:
            slopes = [motion.graph.derivatives([edge], {each: 1})[0] for each in motion.q + motion.v]
            return Program([edge, *slopes])

        coordinates = parsed.definition.coordinates
        self._names = [*coordinates, *(f"{each}'" for each in coordinates)]
        self._formulas = []
        found = 0
        for written, value in zip(parsed.acting, motion.acting, strict=True):
            steps = [each for each in needed([value]) if each.kind in STEPWISE and each.varies_with - {"t"}]
            # In bodies and the potential, sign alone passes, as the manual says.
            if steps and (
                written.tree.uses("step", "mod") or written.key.startswith(("lagrangian", "forces"))
            ):
                found += len(steps)
                if found > MOST_EDGES:
                    reason = tr(
                        "the formulas have over {most} steps that switch with the state", most=MOST_EDGES
                    )
                    raise InvalidValue(written.key, "...", reason)
                edges = [with_slopes(edge_of(each)) for each in steps]
                self._formulas.append(_SteppedFormula(written, Program([value]), edges))
        self._loads = Program(motion.own_loads() if self._formulas else [])

    def of_energy(self, values: Array, home: Array) -> StateJump | None:
        for written, value, edges in self._formulas:
            if _is_energy(written.key) and (place := self._place(value, edges, values, home)):
                reason = tr(
                    "jumps at {place}, which would need an impact; round it off, for "
                    "example with (1 + tanh(x/0.001))/2 in place of step(x)",
                    place=place,
                )
                return StateJump(written.key, written.formula, reason)
        return None

    def of_force(self, values: Array, home: Array) -> StateJump | None:
        for written, _, edges in self._formulas:
            if place := self._place(self._loads, edges, values, home):
                reason = tr(
                    "makes a force jump at {place}, so each crossing leaves an error, which "
                    "is large with a fixed step or many copies; round it off, for example "
                    "with (1 + tanh(x/0.001))/2 in place of step(x)",
                    place=place,
                )
                return StateJump(written.key, written.formula, reason)
        return None

    def _place(self, outputs: Program, edges: Sequence[Program], values: Array, home: Array) -> str | None:
        """Of a jump in any of the outputs, as near to home as is found."""
        start = home.reshape(-1, 1)
        for edge in edges:
            with np.errstate(all="ignore"):
                states, normals = _on_edge(edge, values, start + _OFFSETS[: len(start)])
                jumps = _jumps(outputs, values, states, normals)
            if jumps.any():
                k = np.where(jumps, np.abs(states - start).sum(axis=0), np.inf).argmin()
                place = zip(self._names, states[:, k].tolist(), normals[:, k], strict=True)
                return ", ".join(f"{name} = {round(at, 12):z.6g}" for name, at, normal in place if normal)
        return None


def _is_energy(key: str) -> bool:
    return key in ("lagrangian", "potential") or (
        key.startswith("bodies") and key.endswith(("mass", "inertia"))
    )


def _on_edge(edge: Program, values: Array, states: Array) -> tuple[Array, Array]:
    """States on the edge, and its unit normals there. NaN where it was not reached."""
    for _ in range(MOST_ITERATIONS):
        found = _evaluated(edge, values, states, _TIMES)
        steepness = np.linalg.norm(found[1:], axis=0)
        normals = found[1:] / steepness
        misses = found[0] / steepness
        is_far = np.abs(misses) > CLOSE / 10 * _sizes(states, normals)
        if not is_far.any():
            break
        states = states - misses * normals
    return np.where(is_far, np.nan, states), normals


def _jumps(outputs: Program, values: Array, states: Array, normals: Array) -> Array:
    """Whether any output jumps at each state."""
    nudges = (normals * _sizes(states, normals))[..., None, None] * np.outer(DISTANCES, [1, -1])
    found = _evaluated(outputs, values, states[..., None, None] + nudges, _TIMES[:, None, None])
    close, wider, _ = np.moveaxis(np.abs(found[..., 0] - found[..., 1]), -1, 0)
    nearby = np.fmax.reduce(np.abs(found), axis=(2, 3))
    # The sides of a corner differ too if its place is slightly off, but by less than either side slopes.
    sloping = np.abs(found[..., 1, :] - found[..., 0, :]).min(axis=-1)
    return np.asarray((close > np.maximum(np.maximum(wider / 2, sloping), ROUNDING * nearby)).any(axis=0))


def _evaluated(program: Program, values: Array, states: Array, t: Array) -> Array:
    q, v = np.split(states, 2)
    return program(values, q, v, t)


def _sizes(states: Array, normals: Array) -> Array:
    return np.asarray(np.abs(states * normals).sum(axis=0) + LEAST_SIZE)
