"""A derivation as a lecturer writes it on the blackboard, in a few short stages."""

from collections.abc import Iterator, Sequence  # noqa: I001
from typing import NamedTuple

import sympy as sp

from physics.custom.system import Custom
from physics.mechanisms.mechanism import Mechanism
from physics.symbolic.derivation import Derivation, WorkedSteps
from physics.symbolic.expressions import Expr
from physics.symbolic.notation import spelt
from physics.symbolic.prose import Heading, Math, Sentence, listing, paragraph, with_value
from physics.symbolic.simplifications import Simplifications
from physics.symbolic.steps import (
    GENERAL_KINETIC, GENERAL_SPIN, GRAVITY_POTENTIAL, LAGRANGE, MOVING_ENERGY, TURNING_ENERGY,
    BalancedEquation, Equation, L, Step, T, U, lagrangian_partial, time_derivative,
)  # fmt: skip
from physics.symbolic.textbook_printer import TextbookPrinter, ordered_terms
from physics.symbolic.textbook_sketch import TextbookSketch
from physics.symbolic.tidy import Terms, as_written
from swinglab_language import N_

MOST_TERMS = 40  # in one equation of motion. With more, the general form is given
MOST_DESCRIBED = 3  # coordinates in words, and bodies before the general form

IN_GENERAL = N_(
    "There is one for each coordinate, but they are too long to write out. Q holds any other forces."
)

DIFFERENCE = Math("T − U", "T - U")
FREE_LAGRANGE = Math(LAGRANGE.text.replace("Qⱼ", "0"), LAGRANGE.latex.replace("Q_j", "0"))


class TextbookSection(NamedTuple):
    heading: Heading
    note: Sentence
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
            steps += [heading, note]
            steps += [BalancedEquation(each.pieces) for each in equations] or self._values()
        return steps

    def sections(self) -> Iterator[TextbookSection]:
        """The first has no equations. It introduces the coordinates, and the values go with it."""
        yield _section(N_("Coordinates"), [self._introduction(), *self._sketch.remarks])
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
            yield _section(N_("Equations of motion"), [IN_GENERAL], [Equation((("", LAGRANGE),))])
            return
        yield from self._partial_derivatives(worked)
        yield from self._equations_of_motion(worked)

    def _introduction(self) -> Sentence:
        mechanism = self._sketch.mechanism
        names = self.coordinates
        if isinstance(mechanism, Custom) or len(names) > MOST_DESCRIBED or mechanism.name == "chain":
            if len(names) == 1:
                return Sentence(N_("The coordinate is {name}."), name=names[0])
            return Sentence(N_("The coordinates are {names}."), names=listing(names))
        meanings = (
            Sentence(N_("{name} is the {label}"), name=name, label=Sentence(coordinate.label))
            for name, coordinate in zip(names, mechanism.coordinates, strict=True)
        )
        return Sentence(N_("{meanings}."), meanings=listing(meanings))

    def _values(self) -> list[Sentence]:
        mechanism = self._sketch.mechanism
        values = [
            with_value(self.parameters[each.name], mechanism.values[each.name], each.unit)
            for each in mechanism.parameters
            if each.name in self.parameters
        ]
        return [Sentence(N_("The parameters are {values}."), values=listing(values))] if values else []

    def _typed_lagrangian(self) -> TextbookSection:
        sketch = self._sketch
        terms = sorted(ordered_terms(sketch.lagrangian), key=lambda term: not term.has(*sketch.v))
        note = N_("The Lagrangian is given, and everything else follows from it.")
        return _section(N_("The Lagrangian"), [note], [self._equation(L, terms)])

    def _positions(self, bodies: int) -> TextbookSection:
        derivation = self._derivation
        notes = [Sentence(N_("This is where each centre of mass is, with x to the right and y up."))]
        if any(k % 3 == 2 for k in self._shown()):
            notes.append(Sentence(N_("A body that turns has the angle {name}."), name=spelt(self._axes[2])))
        if bodies < (total := len(self._sketch.bodies)):
            notes.append(
                Sentence(N_("These are the first {shown} bodies of {total}."), shown=bodies, total=total)
            )
        equations = [
            self._equation(self._position(k), ordered_terms(derivation.positions[k]))
            for k in self._shown()
            if k < 3 * bodies
        ]
        return _section(N_("Positions"), notes, equations)

    def _energies(self, worked: WorkedSteps) -> Iterator[TextbookSection]:
        speeds = [self._equation(self._position(k, dots=1), worked.speeds[k]) for k in self._shown()]
        yield _section(N_("Velocities"), [N_("Differentiate each position with respect to time.")], speeds)
        turns = any(k % 3 == 2 for k in self._shown())
        notes = [MOVING_ENERGY, TURNING_ENERGY] if turns else [MOVING_ENERGY]
        yield _section(
            N_("Kinetic energy"), notes, [self._equation(T, self._kinetic_by_body(), worked.kinetic)]
        )
        yield self._potential(worked)
        terms = self._printer.sum("=", worked.kinetic + _negated(worked.potential))
        lagrangian = Equation((("", L), ("=", DIFFERENCE), *terms))
        note = N_("Subtract the potential energy from the kinetic energy.")
        yield _section(N_("The Lagrangian"), [note], [lagrangian])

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
            note = N_("Gravity does no work here.") if sketch.gravity else N_("There is no gravity here.")
            return _section(N_("Potential energy"), [note], [self._equation(U, worked.potential)])
        if sketch.potential:
            note = N_("Add each weight times its height, and any other stored energy.")
        else:
            note = N_("Add each weight times its height.")
        equation = self._equation(U, heights + as_written(sketch.potential), worked.potential)
        return _section(N_("Potential energy"), [note], [equation])

    def _partial_derivatives(self, worked: WorkedSteps) -> Iterator[TextbookSection]:
        sketch = self._sketch
        for j, name in enumerate(self.coordinates):
            momentum = lagrangian_partial(sketch.notation.spellings[sketch.v[j]])
            slope = worked.kinetic_partials[j] + _negated(worked.g[j])
            equations = [
                self._equation(momentum, worked.momenta[j]),
                self._equation(time_derivative(momentum), worked.momentum_rates[j]),
                self._equation(lagrangian_partial(name), slope),
            ]
            if slope or self._loads(worked, j):
                note = N_("These are the momentum, its rate of change, and the slope of the Lagrangian.")
            else:
                note = N_("The Lagrangian does not depend on {name}, so its momentum is conserved.")
            heading = Heading(N_("Partial derivatives for {name}"), name=name)
            yield TextbookSection(heading, Sentence(note, name=name), equations)

    def _equations_of_motion(self, worked: WorkedSteps) -> Iterator[TextbookSection]:
        sketch = self._sketch
        loads = [self._loads(worked, j) for j in range(len(sketch.q))]
        if any(loads):
            notes = [N_("Each Q holds the forces that are not in the Lagrangian, such as friction.")]
            if sketch.torques:
                notes.append(N_("Each τ comes from a motor."))
            forces = [self._equation(spelt(sketch.numbered("Q", j)), each) for j, each in enumerate(loads)]
            yield _section(N_("Generalised forces"), notes, forces)
        sides = list(zip(self._left_sides(worked), loads, strict=True))
        rule = Equation((("", LAGRANGE if any(loads) else FREE_LAGRANGE),))
        if len(sides) > 1:
            note = N_("Put the derivatives into Lagrange's equation, once for each coordinate.")
        else:
            note = N_("Put the derivatives into Lagrange's equation.")
        yield _section(N_("Equations of motion"), [note], [rule, *(self._balance(*each) for each in sides)])
        divided = [self._divided(*each) for each in sides]
        if divided != sides:
            note = N_("Divide by the constants that all the terms of an equation share.")
            yield _section(
                N_("Equations of motion, simplified"), [note], [self._balance(*each) for each in divided]
            )

    def _general_energies(self) -> TextbookSection:
        sketch = self._sketch
        spin = [("+", GENERAL_SPIN)] if any(self._derivation.weights[2::3]) else []
        stored = as_written(sketch.potential, factored=False)
        potential = self._printer.sum("=", stored)
        if sketch.gravity:
            potential = [("=", GRAVITY_POTENTIAL), *self._printer.sum("", [sp.S.One, *stored])[1:]]
        equations = [
            Equation((("", T), ("=", GENERAL_KINETIC), *spin)),
            Equation((("", U), *potential)),
            Equation((("", L), ("=", DIFFERENCE))),
        ]
        note = N_("These are too long to write out, so they stay as sums over the bodies.")
        return _section(N_("Energies"), [note], equations)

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


def _section(
    heading: str, notes: Sequence[str | Sentence], equations: Sequence[Equation] = ()
) -> TextbookSection:
    """The heading is a marked text, and so is each note that is not yet a Sentence."""
    sentences = (Sentence(each) if isinstance(each, str) else each for each in notes)
    return TextbookSection(Heading(heading), paragraph(sentences), equations)


def _negated(terms: Terms) -> Terms:
    return [-each for each in terms]


def _over(term: Expr, divisor: Expr) -> Expr:
    """A bracket that is left with only a number before it stays whole."""
    number, rest = term.as_coeff_Mul()
    rest /= divisor
    return sp.Mul(number, rest, evaluate=False) if rest.is_Add and number != 1 else number * rest
