"""A derivation as a Python module that needs only NumPy. A user's names appear in comments alone."""

from collections.abc import Iterator, Sequence

import sympy as sp
from sympy.printing.pycode import PythonCodePrinter

from physics.symbolic.derivation import Derivation
from physics.symbolic.expressions import Expr

TEMPLATE = '''\
"""Equations of motion, M dv/dt + h + g = Q, derived by Swinglab. SI units and radians.{remarks}

With SciPy: solve_ivp(lambda t, y: [*y[{n}:], *acceleration(y[:{n}], y[{n}:], t)], (0, 10), [*q, *v])
"""

import math

import numpy as np

{constants}


def terms(q, v, t=0.0):
    """M, h, g, and the Q of friction and applied forces."""
    {terms}
    return M, h, g, Q


def acceleration(q, v, t=0.0, force=0.0):
    """dv/dt with the motors off. `force` is added to Q."""
    M, h, g, Q = terms(q, v, t)
    return np.linalg.solve(M, Q + force - h - g)
'''


def as_python(derivation: Derivation) -> str:
    sketch = derivation.sketch
    # In `terms`, g is the vector.
    names = sketch.notation.in_python | {sketch.p["g"]: "gravity"}

    class PythonPrinter(PythonCodePrinter):
        def _print_Symbol(self, symbol: Expr) -> str:
            return names.get(symbol, symbol.name)

        def _print_Float(self, number: Expr) -> str:
            return repr(float(number))

        def _print_sign(self, each: Expr) -> str:
            return f"np.sign({self._print(each.args[0])})"

    code = PythonPrinter({"user_functions": {name: name for name in ("abs", "max", "min")}}).doprint

    def constants() -> Iterator[str]:
        for each in sketch.mechanism.parameters:
            note = "m/s^2" if each.name == "g" else ascii(each.label)[1:-1]
            yield f"{code(sketch.p[each.name])} = {sketch.mechanism.values[each.name]!r}  # {note}"
        yield from (f"{code(short)} = {code(long)}" for short, long in sketch.abbreviations.items())

    def terms() -> Iterator[str]:
        listed = ascii(", ".join(each.name for each in sketch.mechanism.coordinates))[1:-1]
        yield f"[{', '.join(map(code, sketch.q))}] = q" + f"  # {listed}" * (
            sketch.mechanism.name == "custom"
        )
        yield f"[{', '.join(map(code, sketch.v))}] = v"
        arrays, rest = _arrays(derivation)
        if not derivation.worked:
            shared, reduced = sp.cse(list(arrays.values()), sp.numbered_symbols("x"), order="none")
            yield from (f"{symbol} = {code(value)}" for symbol, value in shared)
            arrays = dict(zip(arrays, reduced, strict=True))
        for name, array in arrays.items():
            rows = [", ".join(map(code, row)) for row in array.tolist()]
            yield f"{name} = np.array(["
            yield from (f"    [{row}]," if name.isupper() and name != "Q" else f"    {row}," for row in rows)
            yield "], float)"
        yield from rest

    return TEMPLATE.format(
        remarks="".join(f"\n{each}" for each in ["", *sketch.remarks]) if sketch.remarks else "",
        n=len(sketch.q),
        constants="\n".join(constants()),
        terms="\n    ".join(terms()),
    )


def _arrays(derivation: Derivation) -> tuple[dict[str, Expr], Sequence[str]]:
    """The arrays to write out, and the lines that finish M and h from them."""
    sketch, worked = derivation.sketch, derivation.worked
    if worked:
        vectors = {"h": worked.h, "g": worked.g, "Q": worked.forces}
        mass = sp.Matrix([[sp.Add(*terms) for terms in row] for row in worked.mass])
        return {"M": mass} | {key: sp.Matrix([sp.Add(*t) for t in each]) for key, each in vectors.items()}, ()
    unaccelerated = dict.fromkeys(sketch.a, sp.S.Zero)
    pairs = list(zip(derivation.weights, derivation.speeds, strict=True))
    arrays = {
        "J": derivation.jacobian,
        "weights": derivation.weights,
        "inertial": [derivation.rate(w * speed).xreplace(unaccelerated) for w, speed in pairs],
        "gained": [sum(w.diff(q) * speed**2 / 2 for w, speed in pairs if w.has(q)) for q in sketch.q],
        "g": [(derivation.weight + sketch.potential).diff(q) for q in sketch.q],
        "Q": derivation.forces,
    }
    finish = "M = J.T @ (weights[:, None] * J)", "h = J.T @ inertial - gained"
    return {key: sp.Matrix(each) for key, each in arrays.items()}, finish
