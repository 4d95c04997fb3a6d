"""A sketch in a textbook's letters, without what is zero in this scene."""

import sympy as sp

from physics.custom.system import Custom
from physics.mechanisms.mechanism import Mechanism
from physics.symbolic.expressions import Expr
from physics.symbolic.notation import spelt
from physics.symbolic.simplifications import Simplifications, SpecialValue
from physics.symbolic.sketch import ZERO, BodyGeometry, Sketch

# Of a built-in mechanism's parameters, by the name without its link's number.
LETTERS = {"lg": "c", "i": "I", "rest": "r0", "payload": "m_p", "c": "f"}
MEANINGS = {
    "lg": "A link's centre of mass is at the distance c along it.",
    "i": "A link has the moment of inertia I about its centre of mass.",
    "c": "Dry friction has the size f.",
    "rest": "The spring has the stiffness k, and is slack at r₀.",
}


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
        self.remarks = ["Here every angle is measured from straight down, anticlockwise."]
        if len(self.q) > 1:
            self.remarks.append("So θ₁ = q₁ + π/2, θ₂ = θ₁ + q₂, and so on.")
        else:
            self.remarks.append("So θ = q₁ + π/2.")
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
            self.remarks = ["The heading starts along +x. A joint turns it by θ, or slides along it by r."]
            self.remarks += self.optional_remarks()

    def _rename_parameters(self) -> None:
        for name, symbol in self.used.items():
            stem = name.rstrip("0123456789")
            link = name.removeprefix(stem) if len(self.q) > 1 else ""
            self.notation.spellings[symbol] = spelt(LETTERS.get(stem, stem) + link)
            if stem in MEANINGS and MEANINGS[stem] not in self.remarks:
                self.remarks.append(MEANINGS[stem])
