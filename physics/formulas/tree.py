"""The syntax tree of a formula. Names are resolved to indices, so no typed text is left in it."""

import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple

import numpy as np


class Node(NamedTuple):
    """A leaf, or an operation on its `operands`.

    Leaves: a `number`, `pi`, the time `t`, and by index a coordinate `q`, its rate `v` or a parameter `p`.
    Operations: `sum` and `product` of any length, `minus`, `reciprocal`, `power` and FUNCTIONS.
    """

    kind: str
    operands: tuple["Node", ...] = ()
    value: float = 0  # a number's, or an index

    def walk(self) -> Iterator["Node"]:
        yield self
        for operand in self.operands:
            yield from operand.walk()

    def uses(self, *kinds: str) -> bool:
        return any(each.kind in kinds for each in self.walk())


ZERO = Node("number")


@dataclass(frozen=True)
class Function:
    """Stands for a ufunc that NumPy lacks."""

    evaluate: Callable[..., Any]
    nin: int

    def __call__(self, *operands: Any) -> Any:
        return self.evaluate(*operands)


STEP = Function(lambda x: np.heaviside(x, 1.0), nin=1)
MOD = Function(lambda x, y: x - y * np.floor(np.divide(x, y)), nin=2)  # rounded as in the kernels

FUNCTIONS: dict[str, np.ufunc | Function] = {
    "sin": np.sin, "cos": np.cos, "tan": np.tan, "asin": np.arcsin, "acos": np.arccos, "atan": np.arctan,
    "atan2": np.arctan2, "sinh": np.sinh, "cosh": np.cosh, "tanh": np.tanh, "exp": np.exp, "log": np.log,
    "sqrt": np.sqrt, "abs": np.abs, "sign": np.sign, "min": np.minimum, "max": np.maximum,
    "step": STEP, "mod": MOD,
}  # fmt: skip
TRIG_FUNCTIONS = ("sin", "cos", "tan")


def fold(node: Node, leaf: Callable[[Node], Any], functions: Mapping[str, Callable[..., Any]]) -> Any:
    """The formula in any kind of number that has + - * /. `functions` also says what `power` is."""
    if not node.operands:
        return leaf(node)
    if node.kind == "product":
        total = fold(node.operands[0], leaf, functions)
        for each in node.operands[1:]:
            if each.kind == "reciprocal":
                total = total / fold(each.operands[0], leaf, functions)
            else:
                total = total * fold(each, leaf, functions)
        return total
    operands = [fold(each, leaf, functions) for each in node.operands]
    if node.kind == "sum":
        return reduce(operator.add, operands)
    return -operands[0] if node.kind == "minus" else functions[node.kind](*operands)


def constant(node: Node) -> float | None:
    """The value of a formula in numbers alone, which may not be finite. None if it has a name in it."""
    if node.uses("q", "v", "p", "t"):
        return None

    def leaf(each: Node) -> np.float64:
        return np.float64(np.pi if each.kind == "pi" else each.value)

    with np.errstate(all="ignore"):
        return float(fold(node, leaf, FUNCTIONS | {"power": np.power}))
