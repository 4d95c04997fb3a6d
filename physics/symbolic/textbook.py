"""A derivation as a lecturer writes it on the blackboard, in a few short stages."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import sympy as sp

from physics.custom.system import Custom
from physics.mechanisms.mechanism import Mechanism
from physics.symbolic.derivation import Derivation, WorkedSteps
from physics.symbolic.expressions import Expr
from physics.symbolic.notation import Math, spelt
from physics.symbolic.simplifications import Simplifications
from physics.symbolic.steps import LAGRANGE, BalancedEquation, Equation, Heading, L, Sentence, Step, T, U
from physics.symbolic.textbook_printer import TextbookPrinter, ordered_terms
from physics.symbolic.textbook_sketch import TextbookSketch
from physics.symbolic.tidy import Terms, as_written

MOST_TERMS = 40  # in one equation of motion. With more, the general form is given
MOST_DESCRIBED = 3  # coordinates in words, and bodies before the general form

IN_GENERAL = "There is one for each coordinate, too long to write out. Q holds any other forces."

DIFFERENCE = Math("T − U", "T - U")
FREE_LAGRANGE = Math(LAGRANGE.text.replace("Qⱼ", "0"), LAGRANGE.latex.replace("Q_j", "0"))
GENERAL_KINETIC = Math(
    "½ Σₖ mₖ (ẋₖ² + ẏₖ²)", r"\frac{1}{2} \sum_k m_k \left(\dot{x}_k^2 + \dot{y}_k^2\right)"
)
GENERAL_SPIN = Math("½ Σₖ Iₖ φ̇ₖ²", r"\frac{1}{2} \sum_k I_k \dot{\varphi}_k^2")
GENERAL_WEIGHT = Math("g Σₖ mₖ yₖ", r"g \sum_k m_k y_k")


class TextbookSection(NamedTuple):
    heading: str
    note: str
    equations: Sequence[Equation] = ()


class Textbook:
    """Raises InvalidValue for a system that is too large to derive."""

    def __init__(self, mechanism: Mechanism, simplifications: Simplifications) -> None:
        self._sketch = sketch = TextbookSketch(mechanism, simplifications)
        self._derivation = Derivation(mechanism, sketch)
        self._printer = TextbookPrinter(sketch)
        spellings = sketch.notation.spellings
        self.coordinates = [spellings[q] for q in sketch.q]
        self.parameters = {name: spellings[symbol] for name, symbol in sketch.used.items()}
        # Positions are written x₁, y₁ and φ₁, unless the system has such names of its own.
        taken = {each.text for each in (*self.coordinates, *self.parameters.values())}
        self._numbered = len(sketch.bodies) > 1 or bool(taken & set("xyφ"))
        self._axes = "XYΦ" if taken & {axis + k for axis in "xyφ" for k in "₁₂₃"} else "xyφ"

    def steps(self) -> list[Step]:
        """For the formats of `derive`."""
        steps: list[Step] = []
        for heading, note, equations in self.sections():
            steps += [Heading(heading), _sentence(note)]
            steps += [BalancedEquation(each.pieces) for each in equations] or self._values()
        return steps

    def sections(self) -> Iterator[TextbookSection]:
        """The first has no equations. It introduces the coordinates, and the values go with it."""
        yield TextbookSection("Coordinates", " ".join(self._introduction()))
        worked = self._derivation.worked
        if worked and any(len(side) > MOST_TERMS for side in self._left_sides(worked)):
            worked = None
        if self._sketch.lagrangian is not None:
            yield self._typed_lagrangian()
        elif worked:
            yield self._positions(len(self._sketch.bodies))
            yield from self._energies(worked)
        else:
            yield self._positions(MOST_DESCRIBED)
            yield self._general_energies()
        if not worked:
            yield TextbookSection("Equations of motion", IN_GENERAL, [Equation((("", LAGRANGE),))])
            return
        yield from self._partial_derivatives(worked)
        yield from self._equations_of_motion(worked)

    def _introduction(self) -> Iterator[str]:
        mechanism = self._sketch.mechanism
        names = [each.text for each in self.coordinates]
        if isinstance(mechanism, Custom) or len(names) > MOST_DESCRIBED or mechanism.name == "chain":
            yield f"The coordinates are {_listed(names)}." if names[1:] else f"The coordinate is {names[0]}."
        else:
            pairs = zip(names, mechanism.coordinates, strict=True)
            yield _listed(f"{name} is the {coordinate.label}" for name, coordinate in pairs) + "."
        yield from self._sketch.remarks

    def _values(self) -> list[Sentence]:
        mechanism = self._sketch.mechanism
        pieces: list[str | Math] = []
        for each in mechanism.parameters:
            if each.name in self.parameters:
                value = f" = {mechanism.values[each.name]:.10g} {each.unit}".rstrip().replace(" ", "\xa0")
                pieces += [", ", self.parameters[each.name], value]
        return [Sentence(("Here ", *pieces[1:], "."))] if pieces else []

    def _typed_lagrangian(self) -> TextbookSection:
        sketch = self._sketch
        terms = sorted(ordered_terms(sketch.lagrangian), key=lambda term: not term.has(*sketch.v))
        return TextbookSection(
            "The Lagrangian", "It is given, and all else follows from it.", [self._equation(L, terms)]
        )

    def _positions(self, bodies: int) -> TextbookSection:
        derivation = self._derivation
        note = "Where each centre of mass is, with x to the right and y up."
        if any(k % 3 == 2 for k in self._shown()):
            note += f" A body that turns has the angle {self._axes[2]}."
        if bodies < len(self._sketch.bodies):
            note += f" These are the first {bodies} bodies of {len(self._sketch.bodies)}."
        equations = [
            self._equation(self._position(k), ordered_terms(derivation.positions[k]))
            for k in self._shown()
            if k < 3 * bodies
        ]
        return TextbookSection("Positions", note, equations)

    def _energies(self, worked: WorkedSteps) -> Iterator[TextbookSection]:
        speeds = [self._equation(self._position(k, dots=1), worked.speeds[k]) for k in self._shown()]
        yield TextbookSection("Velocities", "Differentiate each position with respect to time.", speeds)
        note = "Add half of each mass times its speed squared."
        if any(k % 3 == 2 for k in self._shown()):
            note = f"{note[:-1]}, and half of each moment of inertia times its spin squared."
        yield TextbookSection(
            "Kinetic energy", note, [self._equation(T, self._kinetic_by_body(), worked.kinetic)]
        )
        yield self._potential(worked)
        terms = self._printer.sum("=", worked.kinetic + _negated(worked.potential))
        lagrangian = Equation((("", L), ("=", DIFFERENCE), *terms))
        yield TextbookSection(
            "The Lagrangian", "Subtract the potential energy from the kinetic.", [lagrangian]
        )

    def _kinetic_by_body(self) -> Terms:
        weights = self._derivation.weights
        terms = []
        for first in range(0, len(weights), 3):
            squares = {k: self._symbol(k, dots=1) ** 2 for k in self._shown() if first <= k < first + 3}
            moving = sp.Add(*(square for k, square in squares.items() if k % 3 < 2))
            terms += [weights[first] * moving / 2, weights[first + 2] * squares.get(first + 2, 0) / 2]
        return [sp.factor_terms(each) for each in terms if each]

    def _potential(self, worked: WorkedSteps) -> TextbookSection:
        sketch = self._sketch
        weights = self._derivation.weights
        heights = [weights[k] * sketch.gravity * self._symbol(k) for k in self._shown() if k % 3 == 1]
        heights = [each for each in heights if each]
        if not heights:
            note = "Gravity does no work here." if sketch.gravity else "There is no gravity here."
            return TextbookSection("Potential energy", note, [self._equation(U, worked.potential)])
        note = "Add each weight times its height"
        note += ", and any other stored energy." if sketch.potential else "."
        equation = self._equation(U, heights + as_written(sketch.potential), worked.potential)
        return TextbookSection("Potential energy", note, [equation])

    def _partial_derivatives(self, worked: WorkedSteps) -> Iterator[TextbookSection]:
        sketch = self._sketch
        for j, name in enumerate(self.coordinates):
            momentum = _partial(sketch.notation.spellings[sketch.v[j]])
            rate = Math(f"d/dt ({momentum.text})", rf"\frac{{d}}{{dt}} {momentum.latex}")
            slope = worked.kinetic_partials[j] + _negated(worked.g[j])
            equations = [
                self._equation(momentum, worked.momenta[j]),
                self._equation(rate, worked.momentum_rates[j]),
                self._equation(_partial(name), slope),
            ]
            note = "The momentum, its rate of change, and the slope of the Lagrangian."
            if not slope and not self._loads(worked, j):
                note = f"The Lagrangian does not depend on {name.text}, so its momentum is conserved."
            yield TextbookSection(f"Partial derivatives for {name.text}", note, equations)

    def _equations_of_motion(self, worked: WorkedSteps) -> Iterator[TextbookSection]:
        sketch = self._sketch
        loads = [self._loads(worked, j) for j in range(len(sketch.q))]
        if any(loads):
            note = "Forces that are not in the Lagrangian, such as friction, act on each coordinate as a Q."
            if sketch.torques:
                note += " Each τ is a motor's."
            forces = [self._equation(spelt(sketch.numbered("Q", j)), each) for j, each in enumerate(loads)]
            yield TextbookSection("Generalised forces", note, forces)
        sides = list(zip(self._left_sides(worked), loads, strict=True))
        rule = Equation((("", LAGRANGE if any(loads) else FREE_LAGRANGE),))
        note = "Put the derivatives into Lagrange's equation"
        note += ", once for each coordinate." if len(sides) > 1 else "."
        yield TextbookSection("Equations of motion", note, [rule, *(self._balance(*each) for each in sides)])
        divided = [self._divided(*each) for each in sides]
        if divided != sides:
            note = "Divide by the constants that all the terms of an equation share."
            yield TextbookSection(
                "Equations of motion, simplified", note, [self._balance(*each) for each in divided]
            )

    def _general_energies(self) -> TextbookSection:
        sketch = self._sketch
        spin = [("+", GENERAL_SPIN)] if any(self._derivation.weights[2::3]) else []
        stored = as_written(sketch.potential, factored=False)
        potential = self._printer.sum("=", stored)
        if sketch.gravity:
            potential = [("=", GENERAL_WEIGHT), *self._printer.sum("", [sp.S.One, *stored])[1:]]
        equations = [
            Equation((("", T), ("=", GENERAL_KINETIC), *spin)),
            Equation((("", U), *potential)),
            Equation((("", L), ("=", DIFFERENCE))),
        ]
        note = "Written out, these would fill many pages, so they stay as sums over the bodies."
        return TextbookSection("Energies", note, equations)

    def _left_sides(self, worked: WorkedSteps) -> list[Terms]:
        return [inertial + g for inertial, g in zip(worked.inertial, worked.g, strict=True)]

    def _loads(self, worked: WorkedSteps, j: int) -> Terms:
        sketch = self._sketch
        pairs = zip(sketch.torques, sketch.joints, strict=False)
        driven = [torque * joint.diff(sketch.q[j]) for torque, joint in pairs]
        return [each for each in driven if each] + worked.forces[j]

    def _divided(self, left: Terms, right: Terms) -> tuple[Terms, Terms]:
        """By the parameters that are a factor of every term. None of them is 0."""
        powers = [term.as_powers_dict() for term in left + right]
        common = sp.S.One
        for name, symbol in self._sketch.used.items():
            exponents = [sp.S(each.get(symbol, 0)) for each in powers]
            if self._sketch.mechanism.values[name] and all(each.is_Number for each in exponents):
                common *= symbol ** max(0, min(exponents, default=0))
        if common == 1:
            return left, right
        return [_over(each, common) for each in left], [_over(each, common) for each in right]

    def _shown(self) -> list[int]:
        """The index of every x and y, and of each angle that has an inertia."""
        derivation = self._derivation
        pairs = enumerate(zip(derivation.positions, derivation.weights, strict=True))
        return [k for k, (position, weight) in pairs if k % 3 < 2 or (position and weight)]

    def _position(self, k: int, dots: int = 0) -> Math:
        return spelt(self._axes[k % 3] + (str(k // 3 + 1) if self._numbered else ""), dots)

    def _symbol(self, k: int, dots: int = 0) -> Expr:
        """For a position or its rate, before its formula is put in."""
        return self._sketch.notation.symbol_for("rate" if dots else "coordinate", self._position(k, dots))

    def _equation(self, name: Math, *forms: Terms) -> Equation:
        return Equation((("", name), *(piece for form in forms for piece in self._printer.sum("=", form))))

    def _balance(self, left: Terms, right: Terms) -> Equation:
        return Equation((*self._printer.sum("", left), *self._printer.sum("=", right)))


def _sentence(text: str) -> Sentence:
    """A letter with a number under it is set as mathematics."""
    words = re.split(r"(\b\w[₀-₉]+)", text)
    return Sentence(tuple(spelt(word) if k % 2 else word for k, word in enumerate(words)))


def _partial(by: Math) -> Math:
    return Math(f"∂ℒ/∂{by.text}", rf"\frac{{\partial{L.latex}}}{{\partial {by.latex}}}")


def _negated(terms: Terms) -> Terms:
    return [-each for each in terms]


def _over(term: Expr, divisor: Expr) -> Expr:
    """A bracket that is left with only a number before it stays whole."""
    number, rest = term.as_coeff_Mul()
    rest /= divisor
    return sp.Mul(number, rest, evaluate=False) if rest.is_Add and number != 1 else number * rest


def _listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last
