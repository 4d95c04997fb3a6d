"""What an explanation is made of, and the general formulas that every one quotes."""
# not translated

from dataclasses import dataclass
from typing import TypeAlias

from physics.symbolic.prose import Math, Sentence
from swinglab_language import N_


@dataclass(frozen=True)
class Equation:
    """A line may break before any piece. Each has its sign: =, + or -, or none for the first."""

    pieces: tuple[tuple[str, Math], ...]


@dataclass(frozen=True)
class BalancedEquation(Equation):
    """Its lines break as `line_breaks` says, and are not simply filled."""


@dataclass(frozen=True)
class Matrix:
    name: Math
    rows: list[list[Math]]


Step: TypeAlias = Sentence | Equation | Matrix

MOVING_ENERGY = N_("Add half of each mass times its speed squared.")
TURNING_ENERGY = N_("Also add half of each moment of inertia times its angular velocity squared.")

T = Math("T", "T")
U = Math("U", "U")
R = Math("ℛ", r"\mathcal{R}")
L = Math("ℒ", r"\mathcal{L}")
LAGRANGIAN = Math("ℒ = T − U", r"\mathcal{L} = T - U")
LAGRANGE = Math(
    "d/dt (∂ℒ/∂q̇ⱼ) − ∂ℒ/∂qⱼ = Qⱼ",
    r"\frac{d}{dt}\frac{\partial\mathcal{L}}{\partial\dot{q}_j}"
    r" - \frac{\partial\mathcal{L}}{\partial q_j} = Q_j",
)
SHORTENED = Math(
    "d/dt (∂T/∂q̇ⱼ) + ∂U/∂qⱼ = Qⱼ",
    r"\frac{d}{dt}\frac{\partial T}{\partial\dot{q}_j} + \frac{\partial U}{\partial q_j} = Q_j",
)
STANDARD = Math("M q̈ + h + g = Q", r"\mathbf{M}\ddot{q} + \mathbf{h} + \mathbf{g} = Q")
KINETIC = Math("T = ½ Σₖ ṡₖᵀ Wₖ ṡₖ", r"T = \frac{1}{2}\sum_k \dot{s}_k^{\top} W_k \dot{s}_k")
GRAVITY_POTENTIAL = Math("g Σₖ mₖ yₖ", r"g \sum_k m_k y_k")
KINETIC_SLOPE = Math("∂T/∂q", r"\partial T / \partial q")
BODY_JACOBIAN = Math("Jₖ = ∂sₖ/∂q", r"J_k = \partial s_k / \partial q")
BODY_WEIGHTS = Math("Wₖ = diag(mₖ, mₖ, iₖ)", r"W_k = \mathrm{diag}(m_k, m_k, i_k)")
FORCE_RULE = Math("Q = Jᵀ F", r"Q = J^{\top} F")
FRICTION_FORCE = Math("−∂ℛ/∂q̇", r"-\partial\mathcal{R} / \partial\dot{q}")
GENERAL_KINETIC = Math(
    "½ Σₖ mₖ (ẋₖ² + ẏₖ²)", r"\frac{1}{2} \sum_k m_k \left(\dot{x}_k^2 + \dot{y}_k^2\right)"
)
GENERAL_SPIN = Math("½ Σₖ Iₖ φ̇ₖ²", r"\frac{1}{2} \sum_k I_k \dot{\varphi}_k^2")
IN_JACOBIANS = (
    Math("M = Σₖ Jₖᵀ Wₖ Jₖ", r"\mathbf{M} = \sum_k J_k^{\top} W_k J_k"),
    Math(
        "h = d/dt (∂T/∂q̇) − M q̈ − ∂T/∂q",
        r"\mathbf{h} = \frac{d}{dt}\frac{\partial T}{\partial\dot{q}} - \mathbf{M}\ddot{q}"
        r" - \frac{\partial T}{\partial q}",
    ),
    Math("g = ∂U/∂q", r"\mathbf{g} = \frac{\partial U}{\partial q}"),
)


def lagrangian_partial(by: Math) -> Math:
    return Math(f"∂ℒ/∂{by.text}", rf"\frac{{\partial{L.latex}}}{{\partial {by.latex}}}")


def time_derivative(of: Math) -> Math:
    return Math(f"d/dt ({of.text})", rf"\frac{{d}}{{dt}} {of.latex}")
