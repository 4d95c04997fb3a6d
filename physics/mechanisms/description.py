"""The records by which a mechanism describes itself to sliders, scene files and the drawing."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import isfinite
from numbers import Real
from typing import Literal, NamedTuple, Protocol, TypeAlias

from physics.arrays import Array, Indices, PerMember
from physics.errors import InvalidValue
from swinglab_language import N_, tr

# Wide enough for molecules and planets; narrow enough that no product of parameters overflows.
SMALLEST = 1e-30
LARGEST = 1e30

Sign: TypeAlias = Literal["positive", "not negative", "any"]  # not translated

Values: TypeAlias = Mapping[str, PerMember]  # of every parameter, by name

# A bob on a light rod; a solid bar; a robot's link; a link on a prismatic joint.
PartShape: TypeAlias = Literal["rod", "bar", "beam", "slider"]


@dataclass(frozen=True)
class Coordinate:
    name: str
    label: str  # marked for `tr`
    unit: Literal["rad", "m"] = "rad"
    zero: float = 0.0  # an angle's direction at 0, anticlockwise from +x or from the link before
    relative: bool = False  # whether it is measured from the link before

    @property
    def is_angle(self) -> bool:
        return self.unit == "rad"


@dataclass(frozen=True)
class Parameter:
    name: str
    label: str  # marked for `tr`
    unit: str
    default: float | Callable[[Values], PerMember]  # a formula follows the parameters before it
    usual: tuple[float, float]  # a slider's range, not a limit
    sign: Sign = "not negative"  # not translated
    title: str = ""  # a word or two, for beside its slider; marked for `tr`
    optional: bool = False  # whether it goes unmentioned while it is 0

    def checked(self, value: object) -> float:
        if isinstance(value, bool) or not isinstance(value, Real):
            raise InvalidValue(self.name, value, tr("must be a number"))
        if not abs(value) <= LARGEST:  # type: ignore[operator]
            finite = isinstance(value, int) or isfinite(value)
            reason = tr("must be at most {most:g}", most=LARGEST) if finite else tr("must be finite")
            raise InvalidValue(self.name, value, reason)
        number = float(value)
        if self.sign == "positive" and number <= 0:
            reason = tr("the {label} must be greater than 0", label=tr(self.label))
        elif self.sign == "positive" and number < SMALLEST:
            reason = tr("the {label} must be at least {least:g}", label=tr(self.label), least=SMALLEST)
        elif self.sign != "any" and number < 0:
            reason = tr("the {label} cannot be negative", label=tr(self.label))
        else:
            return number
        raise InvalidValue(self.name, value, reason)


class Variation(Protocol):
    """How members differ in some parameters. Each set of values is a variant, and variant 0 is the lead's."""

    @property
    def count(self) -> int: ...

    @property
    def extremes(self) -> Sequence[int]:
        """The variants with the least and the greatest value of each parameter."""

    def values(self, variants: Indices) -> Mapping[str, Array]:
        """Of the parameters that differ."""


@dataclass(frozen=True)
class Rail:
    """The line that a slider runs on, through two of the mechanism's points. It has no ends.

    Distances are those of the slider's centre of mass, in metres from `start` towards `end`.
    """

    start: int
    end: int
    spring: float | None = None  # where a spring from `start` to the slider is slack, if there is one
    stops: tuple[float, float] | None = None


@dataclass(frozen=True)
class Part:
    """A body between two of the mechanism's points: what is drawn, and what the hand can hold.

    The two points may coincide. The end of the last part is the mechanism's tip.
    """

    shape: PartShape
    start: int
    end: int
    mass: float
    centre: float  # of mass, as a fraction of the way from start to end
    rail: Rail | None = None  # a slider's
    payload: float = 0.0  # a point mass at its end
    stops: tuple[float, float] | None = None  # its least and greatest angle from the part before, or from +x


class Formulas(NamedTuple):
    """The terms of M dv/dt + h + g = Q as plain text, by default in their general form."""

    M: str = "Σ Jₖᵀ diag(mₖ, mₖ, iₖ) Jₖ"
    h: str = "(dM/dt) v − ∂T/∂q"
    g: str = "∂U/∂q"
    where: tuple[str, ...] = ()  # the abbreviations that they use
    C: str = "C v = h"  # marked for `tr` if it has words, as is each of `where`
    Q: str = N_("Friction")  # what its own forces are called
