"""Arithmetic as a graph in which equal values are one node, with exact derivatives.

A derivative adds a few nodes for each node it passes through, so the work is bounded by the size of the
formulas, whatever is in them. SymPy promises no such bound, and takes a second to import.
"""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from physics.formulas.tree import FUNCTIONS, Node, fold

ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
OPERATIONS: dict[str, Callable[..., Any]] = {
    **ARITHMETIC,
    **FUNCTIONS,
    "minus": operator.neg,
    "power": np.power,
    "floor": np.floor,
}

STEPWISE = ("sign", "step", "floor")  # level between their jumps

Operand: TypeAlias = "Value | float"


class TooLarge(Exception):
    """The graph has reached the most nodes that it may have."""


class Value:
    """A leaf as in a syntax tree, or one of OPERATIONS. Operands always come earlier in `order`."""

    def __init__(self, graph: "Graph", kind: str, operands: tuple["Value", ...], number: float) -> None:
        self.graph = graph
        self.kind = kind
        self.operands = operands
        self.number = number
        self.order = len(graph.nodes)
        own = {kind} & {"q", "v", "t", "force"}
        self.varies_with: frozenset[str] = frozenset(own).union(*(each.varies_with for each in operands))

    def equals(self, number: float) -> bool:
        return self.kind == "number" and self.number == number

    def __bool__(self) -> bool:
        """False only for the number 0."""
        return not self.equals(0)

    def __neg__(self) -> "Value":
        return self.operands[0] if self.kind == "minus" else self.graph.apply("minus", self)

    def __add__(self, other: Operand) -> "Value":
        a, b = self._in_order(other)
        if not a:
            return b
        if not b:
            return a
        if b.kind == "minus":
            return a - -b
        if a.kind == "minus":
            return b - -a
        return self.graph.apply("+", a, b)

    def __sub__(self, other: Operand) -> "Value":
        other = self.graph.value(other)
        if self is other:
            return self.graph.value(0)
        if not (self and other) or other.kind == "minus":
            return self + -other
        return self.graph.apply("-", self, other)

    def __mul__(self, other: Operand) -> "Value":
        a, b = self._in_order(other)
        for one, rest in ((a, b), (b, a)):
            if not one or rest.equals(1):
                return one
            if one.equals(-1):
                return -rest
            if one.kind == "minus":
                return -(-one * rest)
        return self.graph.apply("*", a, b)

    def __truediv__(self, other: Operand) -> "Value":
        other = self.graph.value(other)
        if not self:
            return self
        if not other.varies_with and self.varies_with:
            return self * self.graph.apply("/", 1, other)
        return self.graph.apply("/", self, other)

    def __pow__(self, other: Operand) -> "Value":
        other = self.graph.value(other)
        if other.kind != "number" or not float(2 * other.number).is_integer():
            return self.graph.apply("power", self, other)
        n = other.number
        if n < 0:
            return self.graph.value(1) / self**-n
        if n % 1:  # as a product with a root, its slope at 0 would be 0 / 0
            return self.call("sqrt") if n == 0.5 else self.graph.apply("power", self, other)
        if n == 0:
            return self.graph.value(1)
        even_power = (self * self) ** (n // 2)
        return even_power * (self if n % 2 else 1)

    def call(self, function: str, *others: "Value") -> "Value":
        if function in ("sin", "cos"):
            sine, cosine = self._sincos()
            return sine if function == "sin" else cosine
        if function == "mod":
            (period,) = others
            return self - period * self.graph.apply("/", self, period).call("floor")
        return self.graph.apply(function, self, *others)

    def _sincos(self) -> tuple["Value", "Value"]:
        """The stepper has the sine and cosine of each coordinate, so a sum of coordinates is taken apart."""
        if self.kind not in ("+", "-", "minus") or not self._is_sum_of_coordinates():
            return self.graph.apply("sin", self), self.graph.apply("cos", self)
        sin_b, cos_b = self.operands[-1]._sincos()
        if self.kind != "+":
            sin_b = -sin_b
        if self.kind == "minus":
            return sin_b, cos_b
        sin_a, cos_a = self.operands[0]._sincos()
        return sin_a * cos_b + cos_a * sin_b, cos_a * cos_b - sin_a * sin_b

    def _is_sum_of_coordinates(self) -> bool:
        parts = needed([self], into_constants=False)
        simple = all(each.kind in ("+", "-", "minus", "q") or not each.varies_with for each in parts)
        return simple and bool(self.varies_with) and len(parts) < 40

    def _in_order(self, other: Operand) -> list["Value"]:
        return sorted([self, self.graph.value(other)], key=lambda each: each.order)


class Graph:
    def __init__(self, most_nodes: int) -> None:
        self.nodes: dict[object, Value] = {}
        self._most_nodes = most_nodes

    def leaf(self, kind: str, number: float = 0) -> Value:
        return self._node(kind, (), number)

    def value(self, operand: Operand) -> Value:
        if isinstance(operand, Value):
            return operand
        return self.leaf("number", float(operand) + 0.0)  # adding 0 turns -0 into 0

    def apply(self, kind: str, *given: Operand) -> Value:
        operands = tuple(map(self.value, given))
        if all(each.kind == "number" for each in operands):
            with np.errstate(all="ignore"):
                return self.value(OPERATIONS[kind](*(np.float64(each.number) for each in operands)))
        return self._node(kind, operands, 0)

    def formula(self, tree: Node) -> Value:
        def call(name: str, first: Value, *others: Value) -> Value:
            return first.call(name, *others)

        def leaf(node: Node) -> Value:
            return self.value(np.pi) if node.kind == "pi" else self.leaf(node.kind, node.value)

        functions = {name: partial(call, name) for name in FUNCTIONS} | {"power": operator.pow}
        value: Value = fold(tree, leaf, functions)
        return value

    def total(self, values: Iterable[Value]) -> Value:
        return sum(values, self.value(0))

    def derivatives(self, values: Sequence[Value], rates: Mapping[Value, Operand]) -> list[Value]:
        """How fast each value changes while some leaves change at the given rates."""
        zero = self.value(0)
        found = {leaf: self.value(rate) for leaf, rate in rates.items()}
        for each in needed(values):
            changes = [found.get(operand, zero) for operand in each.operands]
            if any(changes):
                found[each] = _derivative(each, changes[0], changes[-1])
        return [found.get(each, zero) for each in values]

    def _node(self, kind: str, operands: tuple[Value, ...], number: float) -> Value:
        key = kind, operands, number
        if key not in self.nodes:
            if len(self.nodes) >= self._most_nodes:
                raise TooLarge
            self.nodes[key] = Value(self, kind, operands, number)
        return self.nodes[key]


def needed(values: Iterable[Value], into_constants: bool = True) -> list[Value]:
    """The values and all that they are made from, in order. A constant may be left as a whole."""
    seen: set[Value] = set()
    waiting = list(values)
    while waiting:
        value = waiting.pop()
        if value in seen:
            continue
        seen.add(value)
        if into_constants or value.varies_with:
            waiting += value.operands
    return sorted(seen, key=lambda each: each.order)


def _derivative(f: Value, da: Value, db: Value) -> Value:
    """Of f(a) or f(a, b), from the derivatives of its operands."""
    a, b = f.operands[0], f.operands[-1]
    one = f.graph.value(1)
    rules: dict[str, Callable[[], Value]] = {
        "+": lambda: da + db,
        "-": lambda: da - db,
        "minus": lambda: -da,
        "*": lambda: da * b + a * db,
        "/": lambda: (da - f * db) / b,
        "power": lambda: b * a ** (b - 1) * da + f * a.call("log") * db,
        "sin": lambda: a.call("cos") * da,
        "cos": lambda: -a.call("sin") * da,
        "tan": lambda: (one + f * f) * da,
        "asin": lambda: da / (one - a * a).call("sqrt"),
        "acos": lambda: -da / (one - a * a).call("sqrt"),
        "atan": lambda: da / (one + a * a),
        "atan2": lambda: (b * da - a * db) / (a * a + b * b),
        "sinh": lambda: a.call("cosh") * da,
        "cosh": lambda: a.call("sinh") * da,
        "tanh": lambda: (one - f * f) * da,
        "exp": lambda: f * da,
        "log": lambda: da / a,
        "sqrt": lambda: da / (f + f),
        "abs": lambda: a.call("sign") * da,
        **dict.fromkeys(STEPWISE, lambda: one - one),
        "min": lambda: (da + db - (a - b).call("sign") * (da - db)) * 0.5,
        "max": lambda: (da + db + (a - b).call("sign") * (da - db)) * 0.5,
    }
    return rules[f.kind]()
