"""Working out values of a graph with NumPy, for when there is no time to compile a kernel."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from physics.arrays import Array
from physics.formulas.graph import OPERATIONS, Value, needed


class Program:
    def __init__(self, outputs: Sequence[Value]) -> None:
        values = sorted(needed(outputs), key=lambda each: bool(each.operands))
        place = {each: k for k, each in enumerate(values)}
        self._leaves = [(each.kind, each.number) for each in values if not each.operands]
        self._steps: list[Any] = [
            (OPERATIONS[each.kind], *(place[operand] for operand in each.operands), None)[:3]
            for each in values
            if each.operands
        ]
        self._outputs = [place[each] for each in outputs]

    def __call__(self, p: Array, q: Any = (), v: Any = (), t: Any = 0.0) -> Array:
        """Shape (outputs,), or (outputs, members) where q and v have a column for each. NaN if undefined."""
        given = {"p": p, "q": q, "v": v, "t": [np.float64(t)]}
        found = [np.float64(at) if kind == "number" else given[kind][int(at)] for kind, at in self._leaves]
        with np.errstate(all="ignore"):
            for operation, a, b in self._steps:
                found.append(operation(found[a]) if b is None else operation(found[a], found[b]))
        out = np.empty((len(self._outputs), *np.shape(q)[1:]))
        for k, place in enumerate(self._outputs):
            out[k] = found[place]
        return out
