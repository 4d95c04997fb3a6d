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
}

Operand: TypeAlias = "Value | float"


class TooLarge(Exception):
    """The graph has reached the most nodes that it may have."""


class Value:
    """A leaf as in a syntax tree, or one of OPERATIONS. Operands always come earlier in `order`."""

    def __init__(self, graph: "Graph", kind: str, operands: tuple["Value", ...], number: float) -> None:
        self.graph, self.kind, self.operands, self.number = graph, kind, operands, number
        self.order = len(graph.nodes)
        own = {kind} & {"q", "v", "t", "force"}
        self.varies: frozenset[str] = frozenset(own).union(*(each.varies for each in operands))

    def equals(self, number: float) -> bool:
        return self.kind == "number" and self.number == number

    def __bool__(self) -> bool:
        return not self.equals(0)

    def __neg__(self) -> "Value":
        return self.operands[0] if self.kind == "minus" else self.graph.apply("minus", self)

    def __add__(self, other: Operand) -> "Value":
        a, b = self._in_order(other)
        if not (a and b):
            return a or b
        if b.kind == "minus" or a.kind == "minus":
            return a - -b if b.kind == "minus" else b - -a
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
        if not other.varies and self.varies:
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
        return self.graph.value(1) if n == 0 else (self * self) ** (n // 2) * (self if n % 2 else 1)

    def call(self, function: str, *others: "Value") -> "Value":
        if function in ("sin", "cos"):
            return self._rotation()[function == "cos"]
        return self.graph.apply(function, self, *others)

    def _rotation(self) -> tuple["Value", "Value"]:
        """Sine and cosine. The stepper has those of each coordinate, so a sum of them is taken apart."""
        if self.kind not in ("+", "-", "minus") or not self._is_sum_of_coordinates():
            return self.graph.apply("sin", self), self.graph.apply("cos", self)
        sine, cosine = self.operands[-1]._rotation()
        sine = sine if self.kind == "+" else -sine
        if self.kind == "minus":
            return sine, cosine
        s, c = self.operands[0]._rotation()
        return s * cosine + c * sine, c * cosine - s * sine

    def _is_sum_of_coordinates(self) -> bool:
        parts = needed([self], lambda each: bool(each.varies))
        simple = all(each.kind in ("+", "-", "minus", "q") or not each.varies for each in parts)
        return simple and bool(self.varies) and len(parts) < 40

    def _in_order(self, other: Operand) -> list["Value"]:
        return sorted([self, self.graph.value(other)], key=lambda each: each.order)


class Graph:
    def __init__(self, most_nodes: int) -> None:
        self.nodes: dict[object, Value] = {}
        self._most_nodes = most_nodes

    def leaf(self, kind: str, number: float = 0) -> Value:
        return self._node(kind, (), number)

    def value(self, operand: Operand) -> Value:
        return operand if isinstance(operand, Value) else self.leaf("number", float(operand) + 0.0)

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

        return fold(tree, leaf, {name: partial(call, name) for name in FUNCTIONS} | {"power": operator.pow})

    def total(self, values: Iterable[Value]) -> Value:
        return sum(values, self.value(0))

    def slopes(self, values: Sequence[Value], moves: Mapping[Value, Operand]) -> list[Value]:
        """How fast each value changes while some leaves move at the given rates."""
        zero, found = self.value(0), {leaf: self.value(rate) for leaf, rate in moves.items()}
        for each in needed(values):
            changes = [found.get(operand, zero) for operand in each.operands]
            if any(changes):
                found[each] = _slope(each, *changes)
        return [found.get(each, zero) for each in values]

    def _node(self, kind: str, operands: tuple[Value, ...], number: float) -> Value:
        key = kind, operands, number
        if key not in self.nodes:
            if len(self.nodes) >= self._most_nodes:
                raise TooLarge
            self.nodes[key] = Value(self, kind, operands, number)
        return self.nodes[key]


def needed(values: Iterable[Value], opened: Callable[[Value], bool] = lambda _: True) -> list[Value]:
    """The values and all that they are made from, in order. Only those `opened` are looked into."""
    seen, waiting = set[Value](), list(values)
    while waiting:
        if (each := waiting.pop()) not in seen:
            seen.add(each)
            waiting += each.operands if opened(each) else ()
    return sorted(seen, key=lambda each: each.order)


def _slope(f: Value, da: Value, db: Any = None) -> Value:
    a, b, one = f.operands[0], f.operands[-1], f.graph.value(1)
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
        "sign": lambda: one - one,
        "min": lambda: (da + db - (a - b).call("sign") * (da - db)) * 0.5,
        "max": lambda: (da + db + (a - b).call("sign") * (da - db)) * 0.5,
    }
    return rules[f.kind]()
