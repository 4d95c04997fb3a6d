"""From a sketch to the equations of motion, by Lagrange's equation as it stands."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np
import sympy as sp

from physics.errors import InvalidValue
from physics.formulas.tree import MOD, STEP
from physics.mechanisms.mechanism import Mechanism
from physics.symbolic.expressions import Expr
from physics.symbolic.prose import Sentence
from physics.symbolic.sketch import Sketch
from physics.symbolic.tidy import Terms, TooLong, as_written, tidy
from swinglab_language import N_

MOST_SYMBOLS = 300_000  # symbols and operations in the bodies' accelerations
TOO_LARGE = Sentence(
    N_("the derivation would have over {most:,} symbols and signs; simplify the formulas"), most=MOST_SYMBOLS
)


class Derivation:
    """A position is one body's x, y or angle. `worked` is None if T is too long to multiply out."""

    def __init__(self, mechanism: Mechanism, sketch: Sketch | None = None) -> None:
        self.sketch = sketch = sketch or Sketch(mechanism)
        self.positions = [each for body in sketch.bodies for each in body.position]
        self.weights = [each for body in sketch.bodies for each in body.weights]
        self.speeds = self._rates_within_limit(self.positions)
        self._rates_within_limit([sketch.potential, sketch.dissipation, sketch.kinetic, *self.weights])
        self.kinetic = sp.Add(*(w * speed**2 / 2 for w, speed in zip(self.weights, self.speeds, strict=True)))
        self.kinetic += sketch.kinetic
        self.gravity_potential = sp.Add(
            *(body.weights[0] * sketch.gravity * body.position[1] for body in sketch.bodies)
        )
        self.worked: WorkedSteps | None = None
        with suppress(TooLong):
            self.worked = WorkedSteps(self)

    def rate(self, expression: Expr) -> Expr:
        """Its derivative along the motion, taken in one pass by moving every variable on by an instant."""
        sketch = self.sketch
        instant = sp.Symbol("instant")
        pairs = zip([sketch.t, *sketch.q, *sketch.v], [1, *sketch.v, *sketch.a], strict=True)
        moved = expression.xreplace({each: each + instant * rate for each, rate in pairs})
        return moved.diff(instant).xreplace({instant: sp.S.Zero})

    @cached_property
    def jacobian(self) -> Expr:
        """A row for each position."""
        return sp.Matrix([[_partial(each, q) for q in self.sketch.q] for each in self.positions])

    @cached_property
    def forces(self) -> list[Expr]:
        """Each Q, with the motors off: J^T F for what acts on the bodies, less the dissipation's slope."""
        sketch = self.sketch
        applied = [each for body in sketch.bodies for each in body.applied]
        drags = [each for body in sketch.bodies for each in (body.drag, body.drag, 0)]
        net = [push - drag * speed for push, drag, speed in zip(applied, drags, self.speeds, strict=True)]
        acting = [k for k, force in enumerate(net) if force]
        return [
            sp.Add(*(self.jacobian[k, j] * net[k] for k in acting), sketch.forces[j])
            - _partial(sketch.dissipation, v)
            for j, v in enumerate(sketch.v)
        ]

    @cached_property
    def kinetic_depends_on(self) -> list[Expr]:
        """The coordinates that T changes with, at this mechanism's numbers."""
        sketch = self.sketch
        mechanism = sketch.mechanism
        kinetic = sp.Add(*self.worked.kinetic) if self.worked else self.kinetic
        if self.worked and not kinetic.has(*sketch.q):
            return []
        noise = np.random.default_rng(0).uniform(0.05, 0.3, (3, mechanism.size))
        rates, offset, nudges = noise * mechanism.scales
        numbers = sketch.values | dict(zip(sketch.v, rates, strict=True)) | {sketch.t: 0.377}
        functions = [
            {"sign": np.sign, "abs": abs, "max": max, "min": min, "step": STEP, "mod": MOD},
            "mpmath",
        ]
        evaluate = sp.lambdify([*numbers, *sketch.q], kinetic, functions, docstring_limit=0)
        pose = mechanism.hanging + offset
        poses = [pose, *(pose + np.diag(nudges))]
        here, *nearby = (evaluate(*map(float, numbers.values()), *each.tolist()) for each in poses)
        return [q for q, there in zip(sketch.q, nearby, strict=True) if abs(there - here) > 1e-12 * abs(here)]

    def _rates_within_limit(self, expressions: Sequence[Expr]) -> list[Expr]:
        """Refuses before SymPy starts on a derivative, this one or the next, that would take minutes."""
        self._check_size(expressions)
        rates = [self.rate(each) for each in expressions]
        self._check_size(rates)
        return rates

    def _check_size(self, expressions: Sequence[Expr]) -> None:
        if sum(_size(each).derivative for each in expressions) > MOST_SYMBOLS:
            raise InvalidValue("system", self.sketch.mechanism.name, TOO_LARGE.text)


class WorkedSteps:
    """Every step, each as a list of terms. Raises TooLong."""

    def __init__(self, derivation: Derivation) -> None:
        self._sketch = sketch = derivation.sketch
        self.unabbreviated = self.tidy(derivation.kinetic)
        self.kinetic = self.unabbreviated
        if sketch.abbreviations:
            self.kinetic = self.tidy(self._abbreviated(self.unabbreviated))
        kinetic = sp.Add(*self.kinetic)
        gravity = derivation.gravity_potential
        self.speeds = [self.tidy(each) for each in derivation.speeds]
        self.potential = self.tidy(gravity) + as_written(sketch.potential)
        self.momenta = [self.tidy(kinetic.diff(v)) for v in sketch.v]
        self.momentum_rates = [self.tidy(derivation.rate(sp.Add(*each))) for each in self.momenta]
        self.kinetic_partials = [self.tidy(kinetic.diff(q)) for q in sketch.q]
        self.g = [self.tidy(gravity.diff(q)) + as_written(sketch.potential.diff(q)) for q in sketch.q]
        self.inertial = [
            self.tidy(sp.Add(*rate) - sp.Add(*partial))
            for rate, partial in zip(self.momentum_rates, self.kinetic_partials, strict=True)
        ]
        self.mass = [[self.tidy(sp.Add(*row).diff(a)) for a in sketch.a] for row in self.inertial]
        self.h = [[term for term in row if not term.has(*sketch.a)] for row in self.inertial]
        if any(any(body.applied) or body.drag for body in sketch.bodies):
            self.forces = [self.tidy(each) for each in derivation.forces]
        else:
            self.forces = [as_written(each) for each in derivation.forces]

    def tidy(self, expression: Expr) -> Terms:
        sketch = self._sketch
        return tidy(expression, [*sketch.a, *sketch.v], [sketch.t, *sketch.q])

    def _abbreviated(self, terms: Terms) -> Expr:
        total = sp.expand_mul(sp.Add(*terms))
        for short, long in self._sketch.abbreviations.items():
            # A sum is spread over several terms, so it comes in by one of them: a lone symbol if it has one.
            term = max(sp.Add.make_args(long), key=lambda each: each.is_Symbol)
            total = total.subs(term, short - long + term)
        return total


def _partial(expression: Expr, symbol: Expr) -> Expr:
    return sp.Add(*(each.diff(symbol) for each in sp.Add.make_args(expression) if each.has(symbol)))


class _Size(NamedTuple):
    """Counts of symbols and operations."""

    own: int
    derivative: int  # roughly


def _size(expression: Expr) -> _Size:
    parts = [_size(each) for each in expression.args]
    own = 1 + sum(part.own for part in parts)
    derivative = 1 + sum(part.derivative for part in parts)
    if not expression.is_Add:
        derivative += own * len(parts)
    return _Size(own, derivative)
