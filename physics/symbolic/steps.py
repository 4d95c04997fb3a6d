"""What an explanation is made of, and the general formulas that every one quotes."""

from dataclasses import dataclass
from typing import TypeAlias

from physics.symbolic.notation import Math


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Sentence:
    pieces: tuple[str | Math, ...]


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


Step: TypeAlias = Heading | Sentence | Equation | Matrix

T = Math("T", "T")
U = Math("U", "U")
R = Math("ℛ", r"\mathcal{R}")
L = Math("ℒ", r"\mathcal{L}")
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
IN_JACOBIANS = (
    Math("M = Σₖ Jₖᵀ Wₖ Jₖ", r"\mathbf{M} = \sum_k J_k^{\top} W_k J_k"),
    Math(
        "h = d/dt (∂T/∂q̇) − M q̈ − ∂T/∂q",
        r"\mathbf{h} = \frac{d}{dt}\frac{\partial T}{\partial\dot{q}} - \mathbf{M}\ddot{q}"
        r" - \frac{\partial T}{\partial q}",
    ),
    Math("g = ∂U/∂q", r"\mathbf{g} = \frac{\partial U}{\partial q}"),
)
