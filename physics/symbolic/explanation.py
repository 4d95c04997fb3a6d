"""A derivation told step by step: headings, sentences and equations, in no format yet."""

from collections.abc import Iterable, Iterator, Sequence  # noqa: I001

import sympy as sp

from physics.custom.system import Custom
from physics.symbolic.derivation import Derivation, Worked
from physics.symbolic.expressions import Expr
from physics.symbolic.notation import LOWERED, Math, spelt
from physics.symbolic.steps import (
    IN_JACOBIANS, KINETIC, LAGRANGE, SHORTENED, STANDARD, WEIGHT,
    Equation, Heading, L, Matrix, R, Sentence, Step, T, U,
)  # fmt: skip
from physics.symbolic.tidy import Terms, as_written

WIDEST_MATRIX = 72  # characters; a wider one is listed by its entries


class Explanation:
    def __init__(self, derivation: Derivation) -> None:
        self._derivation, self._sketch = derivation, derivation.sketch
        self._math, mechanism = self._sketch.notation.math, self._sketch.mechanism
        taken = {each.text[0] for each in self._sketch.notation.spellings.values() if each.text[-1] in "₁₂₃"}
        self._axes = "XYΦ" if taken & set("xyφ") else "xyφ"
        self._custom = isinstance(mechanism, Custom)
        symbol = self._sketch.notation.symbol
        self._torques = [
            symbol("load", f"tau{k + 1}", "") for k in range(0 if self._custom else mechanism.size)
        ]

    def steps(self) -> list[Step]:
        worked = self._derivation.worked
        middle = self._worked_through(worked) if worked else self._in_brief()
        return [*self._coordinates(), *self._positions(), *middle, *self._shortened_form()]

    def summary(self, most_terms: int) -> list[Heading | Equation]:
        """The results alone, or their general form if they have more terms than this."""
        worked = self._derivation.worked
        if not worked or sum(map(len, [worked.kinetic, *worked.inertial, *worked.g])) > most_terms:
            energies, motion = (
                [_line(KINETIC), self._general_potential()],
                map(_line, (STANDARD, *IN_JACOBIANS)),
            )
            return [Heading("Energies"), *energies, Heading("Equations of motion"), *motion]
        energies = [self._equation(T, worked.kinetic), self._equation(U, worked.potential)]
        where: list[Heading | Equation] = [Heading("where"), *self._abbreviations()]
        where = where if self._sketch.abbreviations else []
        return [Heading("Energies"), *energies, Heading("Equations of motion"), *self._motion(worked), *where]

    def _coordinates(self) -> Iterator[Step]:
        sketch, mechanism = self._sketch, self._sketch.mechanism
        yield Heading("Coordinates")
        kinds = [
            ("an angle" if each.is_angle else "a length") if self._custom else f"the {each.label}"
            for each in mechanism.coordinates
        ]
        named = ((self._math(q), f" is {kind}") for q, kind in zip(sketch.q, kinds, strict=True))
        yield _say(
            *_listed(named), ". ", *(f"{each} " for each in sketch.remarks), "x points right and y up."
        )
        pairs = (
            (self._math(sketch.p[each.name]), _unbroken(f" = {mechanism.values[each.name]:.10g} {each.unit}"))
            for each in mechanism.parameters
        )
        yield _say("The parameters are ", *_listed(pairs), ".")

    def _positions(self) -> Iterator[Step]:
        yield Heading("Positions")
        yield _say("Each body's centre of mass, and its angle if it turns:")
        for k, place in self._moving_places():
            yield self._equation(self._place(k), as_written(place, factored=False))

    def _worked_through(self, worked: Worked) -> Iterator[Step]:
        sketch, derivation = self._sketch, self._derivation
        yield Heading("Velocities and Jacobians")
        yield from (self._equation(self._place(k, 1), worked.speeds[k]) for k, _ in self._moving_places())
        yield _say("A body's Jacobian holds the slopes of its x, y and angle along each coordinate:")
        for k in range(len(sketch.bodies)):
            rows = derivation.jacobian[3 * k : 3 * k + 3, :].tolist()
            entries = [[as_written(each, factored=False) for each in row] for row in rows]
            yield from self._matrix(spelt(f"J{k + 1}"), entries)

        yield Heading("Energies")
        yield _say(
            "Add half of each mass times its speed squared, and of each inertia times its spin squared:"
        )
        yield self._equation(T, worked.unabbreviated)
        if sketch.abbreviations:
            yield _say("With the constants")
            yield from self._abbreviations()
            yield _say("this is")
            yield self._equation(T, worked.kinetic)
        weights = "Each weight times its height" + ", with the further potential" * bool(sketch.potential)
        yield _say(weights if sketch.gravity else "With no gravity, the potential is", ":")
        yield from (self._equation(U, worked.potential), _say("The Lagrangian is their difference:"))
        yield self._equation(L, worked.kinetic + [-each for each in worked.potential])

        yield Heading("Partial derivatives")
        for j, (q, v) in enumerate(zip(sketch.q, sketch.v, strict=True)):
            momentum = _partial(self._math(v))
            rate = Math(f"d/dt ({momentum.text})", rf"\frac{{d}}{{dt}}{momentum.latex}")
            yield self._equation(momentum, worked.momenta[j])
            yield self._equation(rate, worked.momentum_rates[j])
            yield self._equation(
                _partial(self._math(q)), worked.kinetic_slopes[j] + [-g for g in worked.g[j]]
            )

        yield from self._generalised_forces()
        yield from (self._equation(spelt(f"Q{j + 1}"), self._loads(worked, j)) for j in range(len(sketch.q)))
        yield from (Heading("Equations of motion"), _say("One for each coordinate, from ", LAGRANGE, ":"))
        yield from self._motion(worked)
        yield from (Heading("Mass matrix, velocity terms and gravity"), _say("In the form ", STANDARD, ":"))
        yield from self._matrix(_bold("M"), worked.mass, symmetric=True)
        yield from self._matrix(_bold("h"), [[each] for each in worked.h])
        yield from self._matrix(_bold("g"), [[each] for each in worked.g])

    def _in_brief(self) -> Iterator[Step]:
        yield Heading("Energies")
        yield _say(
            "Multiplied out, the kinetic energy would fill pages, so the rest is given in Jacobians. "
            "The Python format has every entry. Body k has the position and angle ", Math("sₖ", "s_k"),
            ", the Jacobian ", Math("Jₖ = ∂sₖ/∂q", r"J_k = \partial s_k / \partial q"), " and the weights ",
            Math("Wₖ = diag(mₖ, mₖ, iₖ)", r"W_k = \mathrm{diag}(m_k, m_k, i_k)"), ".",
        )  # fmt: skip
        yield from (_line(KINETIC), self._general_potential(), *self._generalised_forces())
        yield from (
            Heading("Equations of motion"),
            _say("With ", Math("ℒ = T − U", rf"{L.latex} = T - U"), ","),
        )
        yield from (_line(LAGRANGE), _say("becomes ", STANDARD, ", where"))
        yield from map(_line, IN_JACOBIANS)

    def _generalised_forces(self) -> Iterator[Step]:
        yield Heading("Generalised forces")
        motors: list[str | Math] = (
            [" The motor at joint k gives ", Math("τₖ", r"\tau_k"), "."] if self._torques else []
        )
        rule = Math("Q = Jᵀ F", r"Q = J^{\top} F")
        yield _say("A force enters through the Jacobian of the point that it acts on: ", rule, ".", *motors)
        if self._sketch.dissipation:
            slope = Math("−∂ℛ/∂q̇", r"-\partial\mathcal{R} / \partial\dot{q}")
            yield _say("Friction adds ", slope, ", from the dissipation function:")
            yield self._equation(R, as_written(self._sketch.dissipation, factored=False))

    def _shortened_form(self) -> Iterator[Step]:
        derivation = self._derivation
        yield Heading("The shortened form")
        yield _say(
            "Lagrange's equation shortens to ",
            SHORTENED,
            " when T depends on no coordinate, and U on no rate.",
        )
        if moving := derivation.kinetic_depends_on:
            names = _listed((self._math(q),) for q in moving)
            lost = Math("∂T/∂q", r"\partial T / \partial q")
            yield _say(
                "It does not apply here: T depends on ", *names, ", so it would lose the term ", lost, "."
            )
        elif derivation.worked and not any(derivation.worked.kinetic_slopes):
            yield _say("It applies here: no coordinate is left in T, and U holds no rate.")
        else:
            yield _say(
                "It applies here: with these numbers T does not change with the pose, and U holds no rate."
            )

    def _motion(self, worked: Worked) -> Iterator[Equation]:
        for j, (inertial, g) in enumerate(zip(worked.inertial, worked.g, strict=True)):
            yield Equation((*self._sum("", inertial + g), *self._sum("=", self._loads(worked, j))))

    def _loads(self, worked: Worked, j: int) -> Terms:
        joints, q = self._sketch.joints, self._sketch.q[j]
        driven = [torque * joint.diff(q) for torque, joint in zip(self._torques, joints, strict=False)]
        return [each for each in driven if each] + worked.forces[j]

    def _abbreviations(self) -> Iterator[Equation]:
        for short, long in self._sketch.abbreviations.items():
            yield self._equation(self._math(short), as_written(long))

    def _general_potential(self) -> Equation:
        if not self._sketch.gravity:
            return self._equation(U, as_written(self._sketch.potential, factored=False))
        extra = map(self._sketch.notation.signed, as_written(self._sketch.potential, factored=False))
        return Equation((("", U), ("=", WEIGHT), *extra))

    def _moving_places(self) -> list[tuple[int, Expr]]:
        return [(k, place) for k, place in enumerate(self._derivation.places) if k % 3 < 2 or place]

    def _place(self, k: int, dots: int = 0) -> Math:
        return spelt(f"{self._axes[k % 3]}{k // 3 + 1}", dots)

    def _matrix(
        self, name: Math, entries: Sequence[Sequence[Terms]], symmetric: bool = False
    ) -> Iterator[Step]:
        rows = [[self._math(sp.Add(*terms)) for terms in row] for row in entries]
        if (
            sum(2 + max(len(each.text) for each in column) for column in zip(*rows, strict=True))
            <= WIDEST_MATRIX
        ):
            yield Matrix(name, rows)
            return
        for i, row in enumerate(entries):
            for j, terms in enumerate(row):
                if terms and (j >= i or not symmetric):
                    place = f"{i + 1},{j + 1}" if len(row) > 1 else f"{i + 1}"
                    entry = Math(f"[{name.text}]{place.translate(LOWERED)}", f"[{name.latex}]_{{{place}}}")
                    yield self._equation(entry, terms)
        yield _say("It is symmetric. " * symmetric, "Entries that are not listed are 0.")

    def _equation(self, name: Math, terms: Terms) -> Equation:
        return Equation((("", name), *self._sum("=", terms)))

    def _sum(self, sign: str, terms: Terms) -> list[tuple[str, Math]]:
        pieces = [self._sketch.notation.signed(term) for term in terms or [sp.S.Zero]]
        own, (text, latex) = pieces[0]
        return [(sign, Math(f"−{text}", f"{{-}}{latex}") if own == "-" else Math(text, latex)), *pieces[1:]]


def _say(*pieces: str | Math) -> Sentence:
    return Sentence(pieces)


def _unbroken(words: str) -> str:
    return words.rstrip().replace(" ", "\xa0")


def _line(whole: Math) -> Equation:
    return Equation((("", whole),))


def _bold(letter: str) -> Math:
    return Math(letter, rf"\mathbf{{{letter}}}")


def _partial(by: Math) -> Math:
    return Math(f"∂ℒ/∂{by.text}", rf"\frac{{\partial{L.latex}}}{{\partial {by.latex}}}")


def _listed(items: Iterable[Sequence[str | Math]]) -> list[str | Math]:
    *firsts, last = items
    pieces = [piece for item in firsts for piece in (*item, ", ")]
    return [*pieces[:-1], *[" and "] * bool(firsts), *last]
