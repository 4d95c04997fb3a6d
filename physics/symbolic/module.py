"""A derivation as a Python module that needs only NumPy. A user's names appear in comments alone."""
# not translated

# SymPy's printers have no types.
# mypy: allow-subclassing-any

from collections.abc import Callable, Iterator

import sympy as sp
from sympy.printing.pycode import PythonCodePrinter

from physics.symbolic.derivation import Derivation, WorkedSteps
from physics.symbolic.expressions import Expr
from physics.symbolic.sketch import Sketch
from swinglab_language import in_english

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

Code = Callable[[Expr], str]


def as_python(derivation: Derivation) -> str:
    sketch = derivation.sketch
    # In `terms`, g is the vector.
    code = _PythonPrinter(sketch.notation.in_python | {sketch.p["g"]: "gravity"}).doprint
    with in_english():
        remarks = "\n".join(each.text for each in sketch.remarks)
    return TEMPLATE.format(
        remarks=f"\n\n{remarks}" if remarks else "",
        n=len(sketch.q),
        constants="\n".join(_constant_lines(sketch, code)),
        terms="\n    ".join(_term_lines(derivation, code)),
    )


class _PythonPrinter(PythonCodePrinter):
    def __init__(self, names: dict[Expr, str]) -> None:
        super().__init__({"user_functions": {name: name for name in ("abs", "max", "min")}})
        self._names = names

    def _print_Symbol(self, symbol: Expr) -> str:
        return self._names.get(symbol, symbol.name)

    def _print_Float(self, number: Expr) -> str:
        return repr(float(number))

    def _print_sign(self, sign: Expr) -> str:
        return f"np.sign({self._print(sign.args[0])})"

    def _print_step(self, step: Expr) -> str:
        return f"np.heaviside({self._print(step.args[0])}, 1)"

    def _print_mod(self, mod: Expr) -> str:
        return f"np.mod({', '.join(map(self._print, mod.args))})"


def _constant_lines(sketch: Sketch, code: Code) -> Iterator[str]:
    for each in sketch.parameters:
        note = "m/s^2" if each.name == "g" else _in_ascii(each.label)
        yield f"{code(sketch.p[each.name])} = {sketch.mechanism.values[each.name]!r}  # {note}"
    for short, long in sketch.abbreviations.items():
        yield f"{code(short)} = {code(long)}"


def _term_lines(derivation: Derivation, code: Code) -> Iterator[str]:
    sketch = derivation.sketch
    unpack_q = f"[{', '.join(map(code, sketch.q))}] = q"
    if sketch.mechanism.name == "custom":
        unpack_q += "  # " + _in_ascii(", ".join(each.name for each in sketch.mechanism.coordinates))
    yield unpack_q
    yield f"[{', '.join(map(code, sketch.v))}] = v"
    if derivation.worked:
        yield from _array_lines(_worked_arrays(derivation.worked), code)
        return
    arrays = _jacobian_arrays(derivation) if sketch.bodies else _lagrangian_arrays(derivation)
    shared, reduced = sp.cse(list(arrays.values()), sp.numbered_symbols("x"), order="none")
    for symbol, value in shared:
        yield f"{symbol} = {code(value)}"
    yield from _array_lines(dict(zip(arrays, reduced, strict=True)), code)
    if sketch.bodies:
        yield "M = J.T @ (weights[:, None] * J)"
        yield "h = J.T @ inertial - gained"


def _array_lines(arrays: dict[str, Expr], code: Code) -> Iterator[str]:
    for name, array in arrays.items():
        yield f"{name} = np.array(["
        for row in array.tolist():
            entries = ", ".join(map(code, row))
            yield f"    [{entries}]," if name in ("M", "J") else f"    {entries},"
        yield "], float)"


def _worked_arrays(worked: WorkedSteps) -> dict[str, Expr]:
    arrays = {"M": sp.Matrix([[sp.Add(*terms) for terms in row] for row in worked.mass])}
    for name, vector in {"h": worked.h, "g": worked.g, "Q": worked.forces}.items():
        arrays[name] = sp.Matrix([sp.Add(*terms) for terms in vector])
    return arrays


def _jacobian_arrays(derivation: Derivation) -> dict[str, Expr]:
    """g, Q, and what M and h are made from, for a system that is too long to multiply out."""
    sketch = derivation.sketch
    unaccelerated = dict.fromkeys(sketch.a, sp.S.Zero)
    pairs = list(zip(derivation.weights, derivation.speeds, strict=True))
    arrays = {
        "J": derivation.jacobian,
        "weights": derivation.weights,
        "inertial": [derivation.rate(w * speed).xreplace(unaccelerated) for w, speed in pairs],
        "gained": [sum(w.diff(q) * speed**2 / 2 for w, speed in pairs if w.has(q)) for q in sketch.q],
        "g": [(derivation.gravity_potential + sketch.potential).diff(q) for q in sketch.q],
        "Q": derivation.forces,
    }
    return {name: sp.Matrix(each) for name, each in arrays.items()}


def _lagrangian_arrays(derivation: Derivation) -> dict[str, Expr]:
    """For a typed Lagrangian that is too long to multiply out."""
    sketch = derivation.sketch
    momenta = sp.Matrix([sketch.kinetic.diff(v) for v in sketch.v])
    changes = momenta.applyfunc(derivation.rate).xreplace(dict.fromkeys(sketch.a, sp.S.Zero))
    return {
        "M": momenta.jacobian(sketch.v),
        "h": changes - sp.Matrix([sketch.kinetic.diff(q) for q in sketch.q]),
        "g": sp.Matrix([sketch.potential.diff(q) for q in sketch.q]),
        "Q": sp.Matrix(derivation.forces),
    }


def _in_ascii(text: str) -> str:
    return ascii(text)[1:-1]
