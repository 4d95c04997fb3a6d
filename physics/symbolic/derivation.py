"""From a sketch to the equations of motion, by Lagrange's equation as it stands."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np
import sympy as sp

from physics.errors import InvalidValue
from physics.mechanisms.mechanism import Mechanism
from physics.symbolic.expressions import Expr
from physics.symbolic.sketch import Sketch
from physics.symbolic.tidy import Terms, TooLong, as_written, tidy

LARGEST = 300_000  # symbols and operations in the bodies' accelerations


class Derivation:
    """A place is one body's x, y or angle. `worked` is None if T is too long to multiply out."""

    def __init__(self, mechanism: Mechanism) -> None:
        self.sketch = sketch = Sketch(mechanism)
        self.places = [each for body in sketch.bodies for each in body.place]
        self.weights = [each for body in sketch.bodies for each in body.weights]
        self.speeds = self._rates_within_limit(self.places)
        self._rates_within_limit([sketch.potential, sketch.dissipation, *self.weights])
        self.kinetic = sp.Add(*(w * speed**2 / 2 for w, speed in zip(self.weights, self.speeds, strict=True)))
        self.weight = sp.Add(*(body.weights[0] * sketch.gravity * body.place[1] for body in sketch.bodies))
        self.worked: Worked | None = None
        with suppress(TooLong):
            self.worked = Worked(self)

    def rate(self, expression: Expr) -> Expr:
        """Its derivative along the motion, taken in one pass by moving every variable on by an instant."""
        sketch, instant = self.sketch, sp.Symbol("instant")
        pairs = zip([sketch.t, *sketch.q, *sketch.v], [1, *sketch.v, *sketch.a], strict=True)
        moved = expression.xreplace({each: each + instant * rate for each, rate in pairs})
        return moved.diff(instant).xreplace({instant: sp.S.Zero})

    @cached_property
    def jacobian(self) -> Expr:
        """A row for each place."""
        return sp.Matrix([[_slope(place, q) for q in self.sketch.q] for place in self.places])

    @cached_property
    def forces(self) -> list[Expr]:
        """Each Q, with the motors off: J^T F for what acts on the bodies, less the dissipation's slope."""
        sketch = self.sketch
        applied = [each for body in sketch.bodies for each in body.applied]
        drags = [body.drag * on for body in sketch.bodies for on in (1, 1, 0)]
        net = [push - drag * speed for push, drag, speed in zip(applied, drags, self.speeds, strict=True)]
        acting = [k for k, force in enumerate(net) if force]
        return [
            sp.Add(*(self.jacobian[k, j] * net[k] for k in acting)) - _slope(sketch.dissipation, v)
            for j, v in enumerate(sketch.v)
        ]

    @cached_property
    def kinetic_depends_on(self) -> list[Expr]:
        """The coordinates that T changes with, at this mechanism's numbers."""
        sketch, mechanism = self.sketch, self.sketch.mechanism
        if self.worked and not sp.Add(*self.worked.kinetic).has(*sketch.q):
            return []
        noise = np.random.default_rng(0).uniform(0.05, 0.3, (3, mechanism.size)) * mechanism.scales
        numbers = sketch.values | dict(zip(sketch.v, noise[0], strict=True)) | {sketch.t: 0.377}
        kinetic = sp.Add(*self.worked.kinetic) if self.worked else self.kinetic
        functions = [{"sign": np.sign, "abs": abs, "max": max, "min": min}, "mpmath"]
        at = sp.lambdify([*numbers, *sketch.q], kinetic, functions, docstring_limit=0)
        here, *nearby = (
            at(*map(float, numbers.values()), *pose.tolist())
            for pose in mechanism.hanging + noise[1] + np.vstack([0 * noise[2], np.diag(noise[2])])
        )
        return [q for q, there in zip(sketch.q, nearby, strict=True) if abs(there - here) > 1e-12 * abs(here)]

    def _rates_within_limit(self, expressions: Sequence[Expr]) -> list[Expr]:
        """Refuses before SymPy sets out on a derivative, this one or the next, that would take minutes."""

        def check(some: Sequence[Expr]) -> Sequence[Expr]:
            if sum(_sizes(each)[1] for each in some) > LARGEST:
                reason = (
                    f"the derivation would have over {LARGEST:,} symbols and signs; simplify the formulas"
                )
                raise InvalidValue("system", self.sketch.mechanism.name, reason)
            return some

        return list(check([self.rate(each) for each in check(expressions)]))


class Worked:
    """Every step, each as a list of terms. Raises TooLong."""

    def __init__(self, derivation: Derivation) -> None:
        self._sketch = sketch = derivation.sketch
        self.unabbreviated = self.tidy(derivation.kinetic)
        self.kinetic = (
            self.tidy(self._abbreviated(self.unabbreviated)) if sketch.abbreviations else self.unabbreviated
        )
        kinetic, weight = sp.Add(*self.kinetic), derivation.weight
        self.speeds = [self.tidy(each) for each in derivation.speeds]
        self.potential = self.tidy(weight) + as_written(sketch.potential)
        self.momenta = [self.tidy(kinetic.diff(v)) for v in sketch.v]
        self.momentum_rates = [self.tidy(derivation.rate(sp.Add(*each))) for each in self.momenta]
        self.kinetic_slopes = [self.tidy(kinetic.diff(q)) for q in sketch.q]
        self.g = [self.tidy(weight.diff(q)) + as_written(sketch.potential.diff(q)) for q in sketch.q]
        self.inertial = [
            self.tidy(sp.Add(*rate) - sp.Add(*slope))
            for rate, slope in zip(self.momentum_rates, self.kinetic_slopes, strict=True)
        ]
        self.mass = [[self.tidy(sp.Add(*row).diff(a)) for a in sketch.a] for row in self.inertial]
        self.h = [[term for term in row if not term.has(*sketch.a)] for row in self.inertial]
        pushed = any(any(body.applied) or body.drag for body in sketch.bodies)
        self.forces = [(self.tidy if pushed else as_written)(each) for each in derivation.forces]

    def tidy(self, expression: Expr) -> Terms:
        sketch = self._sketch
        return tidy(expression, [*sketch.a, *sketch.v], [sketch.t, *sketch.q])

    def _abbreviated(self, terms: Terms) -> Expr:
        total = sp.expand_mul(sp.Add(*terms))
        for short, long in self._sketch.abbreviations.items():
            # A sum is spread over several terms, so it comes in by the symbol that stands alone in it.
            alone = next((each for each in long.args if each.is_Symbol), None) if long.is_Add else None
            total = total.subs(long, short) if alone is None else total.subs(alone, short - long + alone)
        return total


def _slope(expression: Expr, symbol: Expr) -> Expr:
    return sp.Add(*(each.diff(symbol) for each in sp.Add.make_args(expression) if each.has(symbol)))


def _sizes(expression: Expr) -> tuple[int, int]:
    """Of the expression, and roughly of its derivative."""
    inner = [_sizes(each) for each in expression.args]
    size, slopes = 1 + sum(size for size, _ in inner), sum(slope for _, slope in inner)
    return size, 1 + slopes + (0 if expression.is_Add else size * len(inner))
