"""A sketch in a textbook's letters, without what is zero in this scene."""

import sympy as sp

from physics.custom.system import Custom
from physics.mechanisms.mechanism import Mechanism
from physics.symbolic.expressions import Expr
from physics.symbolic.notation import spelt
from physics.symbolic.prose import Math, Sentence
from physics.symbolic.simplifications import Simplifications, SpecialValue
from physics.symbolic.sketch import ZERO, BodyGeometry, Sketch
from swinglab_language import N_

# Of a built-in mechanism's parameters, by the name without its link's number.
LETTERS = {"lg": "c", "i": "I", "rest": "r0", "payload": "m_p", "c": "f"}
MEANINGS = {
    "lg": Sentence(N_("A link's centre of mass is at the distance {c} along it."), c=spelt("c")),
    "i": Sentence(N_("A link has the moment of inertia {I} about its centre of mass."), I=spelt("I")),
    "c": Sentence(N_("Dry friction has the size {f}."), f=spelt("f")),
    "rest": Sentence(
        N_("The spring has the stiffness {k}, and it is slack at {rest}."), k=spelt("k"), rest=spelt("r0")
    ),
}
ONLY_ANGLE = Math("θ = q₁ + π/2", r"\theta = q_1 + \pi/2")
FIRST_ANGLE = Math("θ₁ = q₁ + π/2", r"\theta_1 = q_1 + \pi/2")
SECOND_ANGLE = Math("θ₂ = θ₁ + q₂", r"\theta_2 = \theta_1 + q_2")


class TextbookSketch(Sketch):
    def __init__(self, mechanism: Mechanism, simplifications: Simplifications) -> None:
        super().__init__(mechanism)
        self.abbreviations = {}
        self._use_values({name: value for name, value in simplifications.values if name in self.p})
        if simplifications.from_vertical:
            self._measure_from_vertical()
        motors = mechanism.size if simplifications.motors else 0
        self.torques = [self.notation.symbol("load", self.numbered("tau", k), "") for k in range(motors)]
        if not isinstance(mechanism, Custom):
            self._rename_coordinates()
            self._rename_parameters()

    @property
    def used(self) -> dict[str, Expr]:
        """The parameters that are left, by their names in the scene."""
        symbols = self._formulas().free_symbols
        return {name: symbol for name, symbol in self.p.items() if symbol in symbols}

    def numbered(self, stem: str, k: int) -> str:
        """The name for coordinate or link k, counted from 0. The only one needs no number."""
        return f"{stem}{k + 1}" if len(self.q) > 1 else stem

    def _formulas(self) -> Expr:
        bodies = (sp.Tuple(*body.weights, *body.position, *body.applied, body.drag) for body in self.bodies)
        gravity = self.gravity if self.bodies else ZERO
        return sp.Tuple(gravity, self.kinetic, self.potential, self.dissipation, *self.forces, *bodies)

    def _use_values(self, special: dict[str, SpecialValue]) -> None:
        replacements = {self.p[name]: self._formula_for(name, value) for name, value in special.items()}
        # A formula may divide by a parameter that is 0, as exp(-t/τ) does. Then the names must stay.
        if not self._formulas().xreplace(replacements).has(sp.zoo, sp.nan, sp.oo, -sp.oo):
            self._replace(replacements)

    def _formula_for(self, name: str, value: SpecialValue) -> Expr:
        if value is SpecialValue.ZERO:
            return ZERO
        link = name.lstrip("lgi")
        length = self.p[f"l{link}"]
        if value is SpecialValue.UNIFORM_ROD:
            return self.p[f"m{link}"] * length**2 / 12
        return length if value is SpecialValue.AT_END else length / 2

    def _measure_from_vertical(self) -> None:
        """A chain's own angles are each measured from the link before, which makes far longer equations."""
        angles = {q: q - before for q, before in zip(self.q, [sp.pi / 2, *self.q], strict=False)}
        rates = {v: v - before for v, before in zip(self.v, [ZERO, *self.v], strict=False)}
        self._replace(angles | rates)
        if len(self.q) > 1:
            relation = Sentence(
                N_("So {first}, {second}, and so on."), first=FIRST_ANGLE, second=SECOND_ANGLE
            )
        else:
            relation = Sentence(N_("So {equation}."), equation=ONLY_ANGLE)
        self.remarks = [
            Sentence(N_("Here every angle is measured from straight down, anticlockwise.")),
            relation,
        ]
        self.remarks += self.optional_remarks()

    def _replace(self, replacements: dict[Expr, Expr]) -> None:
        def new(formula: Expr) -> Expr:
            return formula.xreplace(replacements)

        def new_triple(triple: tuple[Expr, Expr, Expr]) -> tuple[Expr, Expr, Expr]:
            return new(triple[0]), new(triple[1]), new(triple[2])

        self.bodies = [
            BodyGeometry(new_triple(weights), new_triple(position), new_triple(applied), new(drag))
            for weights, position, applied, drag in self.bodies
        ]
        self.joints = [new(each) for each in self.joints]
        self.forces = [new(each) for each in self.forces]
        if self.lagrangian is not None:
            self.lagrangian = new(self.lagrangian)
        self.kinetic = new(self.kinetic)
        self.gravity = new(self.gravity)
        self.potential = new(self.potential)
        self.dissipation = new(self.dissipation)

    def _rename_coordinates(self) -> None:
        stems = ["theta" if each.is_angle else "r" for each in self.mechanism.coordinates]
        for k, stem in enumerate(stems):
            name = f"{stem}{k + 1}" if stems.count(stem) > 1 else stem
            for dots, symbol in enumerate([self.q[k], self.v[k], self.a[k]]):
                self.notation.spellings[symbol] = spelt(name, dots)
        if self.mechanism.name == "chain" and "r" in stems:
            joints = N_("The chain starts along +x. Each joint turns the rest of it by θ, or slides it by r.")
            self.remarks = [Sentence(joints), *self.optional_remarks()]

    def _rename_parameters(self) -> None:
        for name, symbol in self.used.items():
            stem = name.rstrip("0123456789")
            link = name.removeprefix(stem) if len(self.q) > 1 else ""
            self.notation.spellings[symbol] = spelt(LETTERS.get(stem, stem) + link)
            if stem in MEANINGS and MEANINGS[stem] not in self.remarks:
                self.remarks.append(MEANINGS[stem])
