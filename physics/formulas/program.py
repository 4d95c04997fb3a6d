"""Working out values of a graph with NumPy, for when there is no time to compile a kernel."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from physics.arrays import Array, PerMember
from physics.formulas.graph import OPERATIONS, Value, needed


class _Instruction(NamedTuple):
    """An operation on one or two earlier results, which are given by index."""

    operation: Callable[..., Any]
    first: int
    second: int | None = None


class Program:
    def __init__(self, outputs: Sequence[Value]) -> None:
        values = needed(outputs)
        leaves = [each for each in values if not each.operands]
        derived = [each for each in values if each.operands]
        index = {each: k for k, each in enumerate(leaves + derived)}
        self._leaves = [(each.kind, each.number) for each in leaves]
        self._instructions = [
            _Instruction(OPERATIONS[each.kind], *(index[operand] for operand in each.operands))
            for each in derived
        ]
        self._outputs = [index[each] for each in outputs]

    def __len__(self) -> int:
        """How many values it works out."""
        return len(self._leaves) + len(self._instructions)

    def __call__(self, p: Array | Sequence[PerMember], q: Any = (), v: Any = (), t: Any = 0.0) -> Array:
        """Shape (outputs,), or (outputs, members) where q and v have a column for each. NaN if undefined."""
        out = np.empty((len(self._outputs), *np.shape(q)[1:]))
        for row, result in enumerate(self.results(p, q, v, t)):
            out[row] = result
        return out

    def results(
        self, p: Array | Sequence[PerMember], q: Any = (), v: Any = (), t: Any = 0.0
    ) -> list[PerMember]:
        """Each is an array only if it depends on one."""
        inputs = {"p": p, "q": q, "v": v, "t": [np.float64(t)]}
        results = [
            np.float64(number) if kind == "number" else inputs[kind][int(number)]
            for kind, number in self._leaves
        ]
        with np.errstate(all="ignore"):
            for operation, first, second in self._instructions:
                if second is None:
                    results.append(operation(results[first]))
                else:
                    results.append(operation(results[first], results[second]))
        return [results[index] for index in self._outputs]
