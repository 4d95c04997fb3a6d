"""A derivation told step by step: headings, sentences and equations, in no format yet."""

from collections.abc import Iterator, Sequence  # noqa: I001

import sympy as sp

from physics.custom.system import Custom
from physics.mechanisms.description import Coordinate
from physics.symbolic.derivation import Derivation, WorkedSteps
from physics.symbolic.expressions import Expr
from physics.symbolic.notation import SUBSCRIPTS, spelt
from physics.symbolic.prose import Heading, Math, Sentence, listing, paragraph, with_value
from physics.symbolic.steps import (
    BODY_JACOBIAN, BODY_WEIGHTS, FORCE_RULE, FRICTION_FORCE, GRAVITY_POTENTIAL, IN_JACOBIANS, KINETIC,
    KINETIC_SLOPE, LAGRANGE, LAGRANGIAN, MOVING_ENERGY, SHORTENED, STANDARD, TURNING_ENERGY,
    Equation, L, Matrix, R, Step, T, U, lagrangian_partial, time_derivative,
)  # fmt: skip
from physics.symbolic.tidy import Terms, as_written
from swinglab_language import N_

WIDEST_MATRIX = 72  # characters; a wider one is listed by its entries


class Explanation:
    def __init__(self, derivation: Derivation) -> None:
        self._derivation = derivation
        self._sketch = sketch = derivation.sketch
        notation = sketch.notation
        self._math = notation.math
        # Positions are written x₁, y₁ and φ₁, unless the system has such names of its own.
        taken = {each.text[0] for each in notation.spellings.values() if each.text[-1] in "₁₂₃"}
        self._axes = "XYΦ" if taken & set("xyφ") else "xyφ"
        self._custom = isinstance(sketch.mechanism, Custom)
        motors = 0 if self._custom else sketch.mechanism.size
        self._torques = [notation.symbol("load", f"tau{k + 1}", "") for k in range(motors)]

    def steps(self) -> list[Step]:
        worked = self._derivation.worked
        if self._sketch.lagrangian is not None:
            return [*self._coordinates(), *self._from_lagrangian(worked)]
        middle = self._worked_through(worked) if worked else self._in_brief()
        return [*self._coordinates(), *self._positions(), *middle, *self._shortened_form()]

    def summary(self, most_terms: int) -> list[Heading | Equation]:
        """The results alone, or their general form if they have more terms than this."""
        worked = self._derivation.worked
        is_short = worked and sum(map(len, [worked.kinetic, *worked.inertial, *worked.g])) <= most_terms
        if self._sketch.lagrangian is not None:
            motion = list(self._motion(worked)) if worked and is_short else [_line(LAGRANGE)]
            return [
                Heading(N_("Lagrangian")),
                self._typed_lagrangian(),
                Heading(N_("Equations of motion")),
                *motion,
            ]
        if not worked or not is_short:
            energies = [_line(KINETIC), self._general_potential()]
            motion = [_line(each) for each in (STANDARD, *IN_JACOBIANS)]
            return [Heading(N_("Energies")), *energies, Heading(N_("Equations of motion")), *motion]
        energies = [self._equation(T, worked.kinetic), self._equation(U, worked.potential)]
        steps: list[Heading | Equation] = [Heading(N_("Energies")), *energies]
        steps += [Heading(N_("Equations of motion")), *self._motion(worked)]
        if self._sketch.abbreviations:
            steps += [Heading(N_("Constants")), *self._abbreviations()]
        return steps

    def _coordinates(self) -> Iterator[Step]:
        sketch = self._sketch
        mechanism = sketch.mechanism
        yield Heading(N_("Coordinates"))
        meanings = listing(map(self._meaning, sketch.q, mechanism.coordinates))
        sentences = [Sentence(N_("{meanings}."), meanings=meanings)]
        if sketch.bodies:
            sentences += [*sketch.remarks, Sentence(N_("x points right and y points up."))]
        yield paragraph(sentences)
        unused = isinstance(mechanism, Custom) and not mechanism.parsed.uses_gravity
        values = [
            with_value(self._math(sketch.p[each.name]), mechanism.values[each.name], each.unit)
            for each in sketch.parameters
            if not (each.name == "g" and unused)
        ]
        if values:
            yield Sentence(N_("The parameters are {values}."), values=listing(values))

    def _meaning(self, q: Expr, coordinate: Coordinate) -> Sentence:
        name = self._math(q)
        if not self._custom:
            return Sentence(N_("{name} is the {label}"), name=name, label=Sentence(coordinate.label))
        return Sentence(
            N_("{name} is an angle") if coordinate.is_angle else N_("{name} is a length"), name=name
        )

    def _positions(self) -> Iterator[Step]:
        yield Heading(N_("Positions"))
        yield Sentence(N_("These are the position of each body's centre of mass, and its angle if it turns:"))
        for k in self._shown_positions():
            terms = as_written(self._derivation.positions[k], factored=False)
            yield self._equation(self._position_name(k), terms)

    def _from_lagrangian(self, worked: WorkedSteps | None) -> Iterator[Step]:
        yield Heading(N_("Lagrangian"))
        yield self._typed_lagrangian()
        if not worked:
            yield Heading(N_("Equations of motion"))
            yield Sentence(
                N_("They are too long to write out. The Python format has every term of this equation:")
            )
            yield _line(LAGRANGE)
            return
        reversed_rates = {v: -v for v in self._sketch.v}
        quadratic = [term for term in worked.kinetic if term.xreplace(reversed_rates) != -term]
        yield Sentence(N_("The terms that have no rate add up to {potential}:"), potential=Math("−U", "-U"))
        yield self._equation(U, worked.potential)
        yield Sentence(
            N_("The energy is the Hamiltonian. Terms that are linear in the rates do not appear in it:")
        )
        yield self._equation(Math("H", "H"), quadratic + worked.potential)
        yield from self._to_equations(worked)

    def _typed_lagrangian(self) -> Equation:
        sketch = self._sketch

        def degree(term: Expr) -> int:
            slopes = [term.diff(v) for v in sketch.v]
            return any(slopes) + any(each.has(*sketch.v) for each in slopes)

        terms = as_written(sketch.lagrangian, factored=False)
        return self._equation(L, sorted(terms, key=degree, reverse=True))

    def _worked_through(self, worked: WorkedSteps) -> Iterator[Step]:
        yield from self._velocities(worked)
        yield from self._energies(worked)
        yield from self._to_equations(worked)

    def _to_equations(self, worked: WorkedSteps) -> Iterator[Step]:
        yield from self._partial_derivatives(worked)
        yield from self._generalised_forces()
        for j in range(len(self._sketch.q)):
            yield self._equation(spelt(f"Q{j + 1}"), self._loads(worked, j))
        yield Heading(N_("Equations of motion"))
        yield Sentence(
            N_("Lagrange's equation, {equation}, gives one for each coordinate:"), equation=LAGRANGE
        )
        yield from self._motion(worked)
        yield Heading(N_("Mass matrix, velocity terms and gravity"))
        yield Sentence(N_("In the form {form}, the terms are:"), form=STANDARD)
        yield from self._matrix(_bold("M"), worked.mass, symmetric=True)
        yield from self._matrix(_bold("h"), [[each] for each in worked.h])
        yield from self._matrix(_bold("g"), [[each] for each in worked.g])

    def _velocities(self, worked: WorkedSteps) -> Iterator[Step]:
        yield Heading(N_("Velocities and Jacobians"))
        for k in self._shown_positions():
            yield self._equation(self._position_name(k, dots=1), worked.speeds[k])
        yield Sentence(
            N_("A body's Jacobian holds the derivatives of its x, y and angle by each coordinate:")
        )
        for k in range(len(self._sketch.bodies)):
            rows = self._derivation.jacobian[3 * k : 3 * k + 3, :].tolist()
            entries = [[as_written(each, factored=False) for each in row] for row in rows]
            yield from self._matrix(spelt(f"J{k + 1}"), entries)

    def _energies(self, worked: WorkedSteps) -> Iterator[Step]:
        yield Heading(N_("Energies"))
        yield paragraph([Sentence(MOVING_ENERGY), Sentence(TURNING_ENERGY)])
        yield self._equation(T, worked.unabbreviated)
        if self._sketch.abbreviations:
            yield Sentence(N_("Define these constants:"))
            yield from self._abbreviations()
            yield Sentence(N_("With them, the kinetic energy is:"))
            yield self._equation(T, worked.kinetic)
        if not self._sketch.gravity:
            yield Sentence(N_("There is no gravity, so the potential energy is:"))
        elif self._sketch.potential:
            yield Sentence(
                N_("For the potential energy, add each weight times its height, and any other stored energy:")
            )
        else:
            yield Sentence(N_("For the potential energy, add each weight times its height:"))
        yield self._equation(U, worked.potential)
        yield Sentence(N_("The Lagrangian is their difference:"))
        yield self._equation(L, worked.kinetic + [-each for each in worked.potential])

    def _partial_derivatives(self, worked: WorkedSteps) -> Iterator[Step]:
        yield Heading(N_("Partial derivatives"))
        for j, (q, v) in enumerate(zip(self._sketch.q, self._sketch.v, strict=True)):
            momentum = lagrangian_partial(self._math(v))
            yield self._equation(momentum, worked.momenta[j])
            yield self._equation(time_derivative(momentum), worked.momentum_rates[j])
            terms = worked.kinetic_partials[j] + [-g for g in worked.g[j]]
            yield self._equation(lagrangian_partial(self._math(q)), terms)

    def _in_brief(self) -> Iterator[Step]:
        yield Heading(N_("Energies"))
        too_long = N_("The kinetic energy is too long to write out, so the rest is given with Jacobians.")
        symbols = Sentence(
            N_(
                "Body k has the position and angle {position}, the Jacobian {jacobian} "
                "and the weights {weights}."
            ),
            position=Math("sₖ", "s_k"),
            jacobian=BODY_JACOBIAN,
            weights=BODY_WEIGHTS,
        )
        yield paragraph([Sentence(too_long), Sentence(N_("The Python format has every entry.")), symbols])
        yield _line(KINETIC)
        yield self._general_potential()
        yield from self._generalised_forces()
        yield Heading(N_("Equations of motion"))
        yield Sentence(N_("With {lagrangian}, Lagrange's equation is:"), lagrangian=LAGRANGIAN)
        yield _line(LAGRANGE)
        yield Sentence(N_("In the form {form}, the terms are:"), form=STANDARD)
        yield from map(_line, IN_JACOBIANS)

    def _generalised_forces(self) -> Iterator[Step]:
        yield Heading(N_("Generalised forces"))
        rule = N_("A force enters through the Jacobian of the point that it acts on: {rule}.")
        sentences = [Sentence(rule, rule=FORCE_RULE)]
        if self._torques:
            sentences.append(
                Sentence(N_("The motor at joint k gives {torque}."), torque=Math("τₖ", r"\tau_k"))
            )
        if self._sketch.bodies:
            yield paragraph(sentences)
        if any(self._sketch.forces):
            yield Sentence(N_("The generalised forces that were given are used without change."))
        if self._sketch.dissipation:
            yield Sentence(N_("Friction adds {term}, from the dissipation function:"), term=FRICTION_FORCE)
            yield self._equation(R, as_written(self._sketch.dissipation, factored=False))

    def _shortened_form(self) -> Iterator[Step]:
        derivation = self._derivation
        yield Heading(N_("The shortened form"))
        rule = N_(
            "Lagrange's equation shortens to {equation} when T depends on no coordinate, and U on no rate."
        )
        yield Sentence(rule, equation=SHORTENED)
        if derivation.kinetic_depends_on:
            yield Sentence(
                N_("It does not apply here: T depends on {names}, so it would lose the term {term}."),
                names=listing(map(self._math, derivation.kinetic_depends_on)),
                term=KINETIC_SLOPE,
            )
        elif derivation.worked and not any(derivation.worked.kinetic_partials):
            yield Sentence(N_("It applies here: no coordinate is left in T, and U holds no rate."))
        else:
            yield Sentence(
                N_(
                    "It applies here: with these numbers T does not change with the pose, "
                    "and U holds no rate."
                )
            )

    def _motion(self, worked: WorkedSteps) -> Iterator[Equation]:
        for j, (inertial, g) in enumerate(zip(worked.inertial, worked.g, strict=True)):
            yield Equation((*self._sum("", inertial + g), *self._sum("=", self._loads(worked, j))))

    def _loads(self, worked: WorkedSteps, j: int) -> Terms:
        joints = self._sketch.joints
        q = self._sketch.q[j]
        driven = [torque * joint.diff(q) for torque, joint in zip(self._torques, joints, strict=False)]
        return [each for each in driven if each] + worked.forces[j]

    def _abbreviations(self) -> Iterator[Equation]:
        for short, long in self._sketch.abbreviations.items():
            yield self._equation(self._math(short), as_written(long))

    def _general_potential(self) -> Equation:
        terms = as_written(self._sketch.potential, factored=False)
        if not self._sketch.gravity:
            return self._equation(U, terms)
        return Equation((("", U), ("=", GRAVITY_POTENTIAL), *map(self._sketch.notation.signed, terms)))

    def _shown_positions(self) -> list[int]:
        """The index of every x and y, and of each angle that is not 0."""
        return [k for k, position in enumerate(self._derivation.positions) if k % 3 < 2 or position]

    def _position_name(self, k: int, dots: int = 0) -> Math:
        return spelt(f"{self._axes[k % 3]}{k // 3 + 1}", dots)

    def _matrix(
        self, name: Math, entries: Sequence[Sequence[Terms]], symmetric: bool = False
    ) -> Iterator[Step]:
        rows = [[self._math(sp.Add(*terms)) for terms in row] for row in entries]
        width = sum(2 + max(len(each.text) for each in column) for column in zip(*rows, strict=True))
        if width <= WIDEST_MATRIX:
            yield Matrix(name, rows)
            return
        for i, row in enumerate(entries):
            for j, terms in enumerate(row):
                if terms and (j >= i or not symmetric):
                    index = f"{i + 1},{j + 1}" if len(row) > 1 else f"{i + 1}"
                    subscript = index.translate(SUBSCRIPTS)
                    entry = Math(f"[{name.text}]{subscript}", f"[{name.latex}]_{{{index}}}")
                    yield self._equation(entry, terms)
        note = Sentence(N_("Entries that are not listed are 0."))
        yield paragraph([Sentence(N_("The matrix is symmetric.")), note]) if symmetric else note

    def _equation(self, name: Math, terms: Terms) -> Equation:
        return Equation((("", name), *self._sum("=", terms)))

    def _sum(self, sign: str, terms: Terms) -> list[tuple[str, Math]]:
        pieces = [self._sketch.notation.signed(term) for term in terms or [sp.S.Zero]]
        own_sign, first = pieces[0]
        if own_sign == "-":
            first = Math(f"−{first.text}", f"{{-}}{first.latex}")
        return [(sign, first), *pieces[1:]]


def _line(whole: Math) -> Equation:
    return Equation((("", whole),))


def _bold(letter: str) -> Math:
    return Math(letter, rf"\mathbf{{{letter}}}")
