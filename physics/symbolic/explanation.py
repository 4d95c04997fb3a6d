"""A derivation told step by step: headings, sentences and equations, in no format yet."""

from collections.abc import Iterable, Iterator, Sequence  # noqa: I001

import sympy as sp

from physics.custom.system import Custom
from physics.symbolic.derivation import Derivation, WorkedSteps
from physics.symbolic.expressions import Expr
from physics.symbolic.notation import SUBSCRIPTS, Math, spelt
from physics.symbolic.steps import (
    IN_JACOBIANS, KINETIC, LAGRANGE, SHORTENED, STANDARD, GRAVITY_POTENTIAL,
    Equation, Heading, L, Matrix, R, Sentence, Step, T, U,
)  # fmt: skip
from physics.symbolic.tidy import Terms, as_written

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
            return [Heading("Lagrangian"), self._typed_lagrangian(), Heading("Equations of motion"), *motion]
        if not worked or not is_short:
            energies = [_line(KINETIC), self._general_potential()]
            motion = [_line(each) for each in (STANDARD, *IN_JACOBIANS)]
            return [Heading("Energies"), *energies, Heading("Equations of motion"), *motion]
        energies = [self._equation(T, worked.kinetic), self._equation(U, worked.potential)]
        steps: list[Heading | Equation] = [Heading("Energies"), *energies]
        steps += [Heading("Equations of motion"), *self._motion(worked)]
        if self._sketch.abbreviations:
            steps += [Heading("where"), *self._abbreviations()]
        return steps

    def _coordinates(self) -> Iterator[Step]:
        sketch = self._sketch
        mechanism = sketch.mechanism
        yield Heading("Coordinates")
        if self._custom:
            kinds = ["an angle" if each.is_angle else "a length" for each in mechanism.coordinates]
        else:
            kinds = [f"the {each.label}" for each in mechanism.coordinates]
        meanings = ((self._math(q), f" is {kind}") for q, kind in zip(sketch.q, kinds, strict=True))
        remarks = (f"{each} " for each in sketch.remarks)
        axes = [" ", *remarks, "x points right and y up."] if sketch.bodies else []
        yield _sentence(*_listed(meanings), ".", *axes)
        unused = isinstance(mechanism, Custom) and not mechanism.parsed.uses_gravity
        values = [
            (self._math(sketch.p[each.name]), _unbroken(f" = {mechanism.values[each.name]:.10g} {each.unit}"))
            for each in sketch.parameters
            if not (each.name == "g" and unused)
        ]
        if values:
            yield _sentence("The parameters are ", *_listed(values), ".")

    def _positions(self) -> Iterator[Step]:
        yield Heading("Positions")
        yield _sentence("Each body's centre of mass, and its angle if it turns:")
        for k in self._shown_positions():
            terms = as_written(self._derivation.positions[k], factored=False)
            yield self._equation(self._position_name(k), terms)

    def _from_lagrangian(self, worked: WorkedSteps | None) -> Iterator[Step]:
        yield Heading("Lagrangian")
        yield self._typed_lagrangian()
        if not worked:
            yield Heading("Equations of motion")
            yield _sentence("Multiplied out, they would fill pages. The Python format has every term of")
            yield _line(LAGRANGE)
            return
        reversed_rates = {v: -v for v in self._sketch.v}
        quadratic = [term for term in worked.kinetic if term.xreplace(reversed_rates) != -term]
        yield _sentence("Its terms with no rate are ", Math("−U", "-U"), ":")
        yield self._equation(U, worked.potential)
        yield _sentence("The energy is the Hamiltonian, from which any terms with a single rate drop out:")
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
        yield Heading("Equations of motion")
        yield _sentence("One for each coordinate, from ", LAGRANGE, ":")
        yield from self._motion(worked)
        yield Heading("Mass matrix, velocity terms and gravity")
        yield _sentence("In the form ", STANDARD, ":")
        yield from self._matrix(_bold("M"), worked.mass, symmetric=True)
        yield from self._matrix(_bold("h"), [[each] for each in worked.h])
        yield from self._matrix(_bold("g"), [[each] for each in worked.g])

    def _velocities(self, worked: WorkedSteps) -> Iterator[Step]:
        yield Heading("Velocities and Jacobians")
        for k in self._shown_positions():
            yield self._equation(self._position_name(k, dots=1), worked.speeds[k])
        yield _sentence("A body's Jacobian holds the slopes of its x, y and angle along each coordinate:")
        for k in range(len(self._sketch.bodies)):
            rows = self._derivation.jacobian[3 * k : 3 * k + 3, :].tolist()
            entries = [[as_written(each, factored=False) for each in row] for row in rows]
            yield from self._matrix(spelt(f"J{k + 1}"), entries)

    def _energies(self, worked: WorkedSteps) -> Iterator[Step]:
        yield Heading("Energies")
        yield _sentence(
            "Add half of each mass times its speed squared, and of each inertia times its spin squared:"
        )
        yield self._equation(T, worked.unabbreviated)
        if self._sketch.abbreviations:
            yield _sentence("With the constants")
            yield from self._abbreviations()
            yield _sentence("this is")
            yield self._equation(T, worked.kinetic)
        if not self._sketch.gravity:
            yield _sentence("With no gravity, the potential is:")
        elif self._sketch.potential:
            yield _sentence("Each weight times its height, with the further potential:")
        else:
            yield _sentence("Each weight times its height:")
        yield self._equation(U, worked.potential)
        yield _sentence("The Lagrangian is their difference:")
        yield self._equation(L, worked.kinetic + [-each for each in worked.potential])

    def _partial_derivatives(self, worked: WorkedSteps) -> Iterator[Step]:
        yield Heading("Partial derivatives")
        for j, (q, v) in enumerate(zip(self._sketch.q, self._sketch.v, strict=True)):
            momentum = _partial(self._math(v))
            rate = Math(f"d/dt ({momentum.text})", rf"\frac{{d}}{{dt}}{momentum.latex}")
            yield self._equation(momentum, worked.momenta[j])
            yield self._equation(rate, worked.momentum_rates[j])
            terms = worked.kinetic_partials[j] + [-g for g in worked.g[j]]
            yield self._equation(_partial(self._math(q)), terms)

    def _in_brief(self) -> Iterator[Step]:
        yield Heading("Energies")
        yield _sentence(
            "Multiplied out, the kinetic energy would fill pages, so the rest is given in Jacobians. "
            "The Python format has every entry. Body k has the position and angle ", Math("sₖ", "s_k"),
            ", the Jacobian ", Math("Jₖ = ∂sₖ/∂q", r"J_k = \partial s_k / \partial q"), " and the weights ",
            Math("Wₖ = diag(mₖ, mₖ, iₖ)", r"W_k = \mathrm{diag}(m_k, m_k, i_k)"), ".",
        )  # fmt: skip
        yield _line(KINETIC)
        yield self._general_potential()
        yield from self._generalised_forces()
        yield Heading("Equations of motion")
        yield _sentence("With ", Math("ℒ = T − U", rf"{L.latex} = T - U"), ",")
        yield _line(LAGRANGE)
        yield _sentence("becomes ", STANDARD, ", where")
        yield from map(_line, IN_JACOBIANS)

    def _generalised_forces(self) -> Iterator[Step]:
        yield Heading("Generalised forces")
        rule = Math("Q = Jᵀ F", r"Q = J^{\top} F")
        pieces: list[str | Math]
        pieces = ["A force enters through the Jacobian of the point that it acts on: ", rule, "."]
        if self._torques:
            pieces += [" The motor at joint k gives ", Math("τₖ", r"\tau_k"), "."]
        if self._sketch.bodies:
            yield _sentence(*pieces)
        if any(self._sketch.forces):
            yield _sentence("The generalised forces that were given enter as they stand.")
        if self._sketch.dissipation:
            slope = Math("−∂ℛ/∂q̇", r"-\partial\mathcal{R} / \partial\dot{q}")
            yield _sentence("Friction adds ", slope, ", from the dissipation function:")
            yield self._equation(R, as_written(self._sketch.dissipation, factored=False))

    def _shortened_form(self) -> Iterator[Step]:
        derivation = self._derivation
        yield Heading("The shortened form")
        yield _sentence(
            "Lagrange's equation shortens to ", SHORTENED,
            " when T depends on no coordinate, and U on no rate.",
        )  # fmt: skip
        if derivation.kinetic_depends_on:
            names = _listed((self._math(q),) for q in derivation.kinetic_depends_on)
            lost = Math("∂T/∂q", r"\partial T / \partial q")
            yield _sentence(
                "It does not apply here: T depends on ", *names, ", so it would lose the term ", lost, "."
            )
        elif derivation.worked and not any(derivation.worked.kinetic_partials):
            yield _sentence("It applies here: no coordinate is left in T, and U holds no rate.")
        else:
            yield _sentence(
                "It applies here: with these numbers T does not change with the pose, and U holds no rate."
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
        note = "Entries that are not listed are 0."
        yield _sentence(f"It is symmetric. {note}" if symmetric else note)

    def _equation(self, name: Math, terms: Terms) -> Equation:
        return Equation((("", name), *self._sum("=", terms)))

    def _sum(self, sign: str, terms: Terms) -> list[tuple[str, Math]]:
        pieces = [self._sketch.notation.signed(term) for term in terms or [sp.S.Zero]]
        own_sign, first = pieces[0]
        if own_sign == "-":
            first = Math(f"−{first.text}", f"{{-}}{first.latex}")
        return [(sign, first), *pieces[1:]]


def _sentence(*pieces: str | Math) -> Sentence:
    return Sentence(pieces)


def _unbroken(text: str) -> str:
    return text.rstrip().replace(" ", "\xa0")


def _line(whole: Math) -> Equation:
    return Equation((("", whole),))


def _bold(letter: str) -> Math:
    return Math(letter, rf"\mathbf{{{letter}}}")


def _partial(by: Math) -> Math:
    return Math(f"∂ℒ/∂{by.text}", rf"\frac{{\partial{L.latex}}}{{\partial {by.latex}}}")


def _listed(items: Iterable[Sequence[str | Math]]) -> list[str | Math]:
    """As in "a, b and c"."""
    *others, last = items
    pieces = [piece for item in others for piece in (*item, ", ")]
    if pieces:
        pieces[-1] = " and "
    return [*pieces, *last]
