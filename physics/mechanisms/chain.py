r"""Any planar chain of revolute and prismatic joints.

          o      The heading starts along +x, and each link starts where the last one ends.
         / q3    A revolute joint adds its q to the heading. A prismatic joint moves its link's
  q2 .[=O        start by q along the heading. The equations are in `chain_equations`.
  o '
.' q1
O - - - x
"""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, partial, reduce
from math import pi
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np

from physics.arrays import Array, PerMember, ensemble_of
from physics.errors import InvalidValue
from physics.geometry import within_limits
from physics.kinematics import elbow_poses
from physics.mechanisms.chain_equations import accelerate, place, terms
from physics.mechanisms.description import Coordinate, Formulas, Parameter, Part, PartShape, Rail, Values
from physics.mechanisms.linkage import Linkage
from physics.mechanisms.links import GRAVITY, PAYLOAD, joint_parameters, link_parameters, with_payload
from physics.mechanisms.mechanism import Equations
from swinglab_language import N_, alternatives, tr

MOST_LINKS = 20
JOINTS = ("revolute", "prismatic")
LINK_KEYS = ("m", "l", "lg", "i", "b", "c", "travel", "stop")
OWN_PARAMETERS = (GRAVITY, PAYLOAD)  # those that belong to no link


@dataclass(frozen=True)
class Link:
    """A link and the joint at its start. A value left out is that of a 1 kg point mass at the end of 1 m."""

    joint: Literal["revolute", "prismatic"] = "revolute"
    _: KW_ONLY
    m: float | None = None
    l: float | None = None  # noqa: E741
    lg: float | None = None
    i: float | None = None
    b: float | None = None
    c: float | None = None
    travel: float | None = None
    stop: float | None = None

    def __repr__(self) -> str:
        values = {key: getattr(self, key) for key in LINK_KEYS}
        given = "".join(f", {key}={value!r}" for key, value in values.items() if value is not None)
        return f"Link({self.joint!r}{given})"


class Chain(Linkage):
    """Up to 20 links, as Links or as dicts with the same keys; by default a triple pendulum.

    Link k's values are also parameters, such as `mk` and `lk`, beside gravity `g` and a `payload`.
    """

    name = "chain"
    title = N_("Chain")
    parameters: tuple[Parameter, ...] = OWN_PARAMETERS  # a chain adds those of its links
    equations = Equations(accelerate, terms, place)
    formulas = Formulas(g="g Σ mₖ Jₖᵀ (0, 1, 0)", where=("Jₖ = ∂(xₖ, yₖ, headingₖ)/∂q", "T = vᵀ M v / 2"))

    def __init__(
        self, links: Sequence[Link | Mapping[str, Any]] = (Link(),) * 3, **given: float | None
    ) -> None:
        listed = _checked(links)
        self._slides = tuple(link.joint == "prismatic" for link in listed)
        numbered = list(enumerate(self._slides, start=1))
        self.coordinates = tuple(_coordinate(k, slides) for k, slides in numbered)
        each_link = (link_parameters(k, False, slides, has_length=False) for k, slides in numbered)
        each_joint = (joint_parameters(k, slides) for k, slides in numbered)
        self.parameters = tuple(each for own in (*each_link, OWN_PARAMETERS, *each_joint) for each in own)
        self.point_count = 1 + len(listed) + 2 * sum(self._slides)
        values = {f"{key}{k}": getattr(link, key) for k, link in enumerate(listed, 1) for key in LINK_KEYS}
        super().__init__(**{**values, **given})
        self._refuse_if_singular()

    if TYPE_CHECKING:
        # The links decide which parameters there are, so no list of names can be declared.
        def __getattr__(self, name: str) -> float: ...

    @property
    def links(self) -> tuple[Link, ...]:
        """With only the values that were given."""
        links = []
        for k, slides in enumerate(self._slides, start=1):
            given = {key: self.given.get(f"{key}{k}") for key in LINK_KEYS}
            links.append(Link("prismatic" if slides else "revolute", **given))
        return tuple(links)

    @property
    def own_given(self) -> dict[str, float]:
        """The parameters that were set, beside those of the links."""
        return {each.name: self.given[each.name] for each in OWN_PARAMETERS if each.name in self.given}

    def replace(self, **changes: float | None) -> Self:
        return type(self)(self.links, **{**self.own_given, **changes})

    def constants_with(self, values: Values) -> list[PerMember]:
        stroke = self._stroke_with(values) if any(self._slides) else 0.0
        constants = [self.size, values["g"]]
        for k, slides in enumerate(self._slides, start=1):
            mass, length, centre, inertia = (values[f"{key}{k}"] for key in ("m", "l", "lg", "i"))
            if k == self.size:
                mass, centre, inertia = with_payload(mass, centre, inertia, values["payload"], length)
            constants += [slides, mass, length, centre, inertia, stroke]
        return constants + self._stop_constants(values)

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        parts = []
        end = 0
        links = zip(self._slides, *map(self._each, ("m", "l", "lg", "i")), strict=True)
        for slides, mass, length, lg, inertia in links:
            rail = Rail(end, end + 1) if slides else None
            end += 3 if slides else 1
            centre = lg / length if length else 0.0
            parts.append(Part(self._shape(slides, inertia), end - 1, end, mass, centre, rail))
        return self._fitted(*parts)

    @cached_property
    def reach(self) -> float:
        """A slider with no stops can go any distance. It counts here for the length of the longest link."""
        strokes = np.nan_to_num(np.abs(self.limits).max(axis=0), posinf=self._stroke)
        ends = np.cumsum(np.add(self._each("l"), np.multiply(self._slides, strokes)))
        return float(max(ends[-1], (ends - self._each("l") + self._each("lg")).max())) or self._stroke

    @property
    def hanging(self) -> Array:
        """Straight down from the first revolute joint, with the sliders beyond it run out."""
        q = np.zeros(self.size)
        if not all(self._slides):
            first = self._slides.index(False)
            q[first:] = np.multiply(self._slides[first:], self._stroke)
            q[first] = -pi / 2
        return within_limits(self, q)

    @cached_property
    def may_be_singular(self) -> bool:
        links = zip(self._slides, self._each("lg"), self._each("i"), strict=True)
        is_light = any(self._slides) and not all(map(any, links))
        return is_light or any(each.may_be_singular for each in self.extremes)

    def link_jacobians(self, q: Array, t: float = 0.0) -> Array:
        """In closed form, since a link with no length shows no heading in its points."""
        slides = np.array(self._slides)
        points = self.points(ensemble_of(q), t).transpose(2, 0, 1) @ [1, 1j]
        starts = points[:, [part.start for part in self.parts]]
        headings = np.exp(1j * np.cumsum(q * ~slides, axis=1))
        centres = starts + headings * self._each("lg")
        moves = np.where(slides, headings[:, None], 1j * (centres[..., None] - starts[:, None]))
        turns = np.broadcast_to(~slides, moves.shape)
        return np.tril([moves.real, moves.imag, turns]).transpose(1, 2, 0, 3)

    def tip_poses(self, targets: Array, near: Array) -> Array | None:
        if self._slides != (False, False):
            return None
        l1, l2 = self._each("l")
        return elbow_poses(l1, l2, targets, near[:, 0]) if l1 and l2 else None

    def _shape(self, slides: bool, inertia: float) -> PartShape:
        if slides:
            return "slider"
        if not inertia:
            return "rod"
        return "beam" if any(self._slides) else "bar"

    def _each(self, key: str) -> list[float]:
        return [self.values[f"{key}{k + 1}"] for k in range(self.size)]

    @cached_property
    def _stroke(self) -> float:
        return float(self._stroke_with(self.values))

    def _stroke_with(self, values: Values) -> PerMember:
        longest = reduce(
            np.maximum, (values[f"{key}{k + 1}"] for key in ("l", "lg") for k in range(self.size))
        )
        return np.where(longest, longest, 1.0)[()]

    def _refuse_if_singular(self) -> None:
        """A chain that only turns is weakest when straight, a pose that any swing passes through.

        One with sliders may keep clear of its singular poses, so it is refused only if all are.
        """
        pose = np.sqrt(np.arange(self.size) + 0.3) * self.scales if any(self._slides) else np.zeros(self.size)
        index = self.singular_joint(ensemble_of(pose))
        if index is None:
            return
        k = index + 1
        key = f"m{k}" if self._slides[index] or self._each("lg")[index] else f"lg{k}"
        remedy = f"m{k}" if self._slides[index] else alternatives([f"m{k}, lg{k}", f"i{k}"])
        reason = tr(
            "link {k} then has no inertia of its own, so the mass matrix is singular; raise {remedy}",
            k=k,
            remedy=remedy,
        )
        raise InvalidValue(key, self.values[key], reason)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), self.links, **self.own_given), (), {"variation": self.variation}

    def __repr__(self) -> str:
        own = "".join(f", {name}={value!r}" for name, value in self.own_given.items())
        return f"Chain({list(self.links)}{own})"


def _coordinate(k: int, slides: bool) -> Coordinate:
    if slides:
        return Coordinate(f"q{k}", N_("travel of joint {k}", k=k), "m")
    return Coordinate(f"q{k}", N_("angle of joint {k}", k=k), relative=k > 1)


def _checked(links: object) -> list[Link]:
    if isinstance(links, str) or not isinstance(links, Sequence):
        raise InvalidValue("links", links, tr('must be a list, such as [physics.Link("revolute", m=2)]'))
    if not 1 <= len(links) <= MOST_LINKS:
        reason = tr("a chain has from 1 to {most} links", most=MOST_LINKS)
        raise InvalidValue("links", tr("{count} links", count=len(links)), reason)
    checked = []
    for k, link in enumerate(links, start=1):
        if isinstance(link, Mapping):
            for key, value in link.items():
                if key not in ("joint", *LINK_KEYS):
                    keys = ", ".join(("joint", *LINK_KEYS))
                    raise InvalidValue(str(key), value, tr("link {k} has only {keys}", k=k, keys=keys))
            link = Link(**link)
        if not isinstance(link, Link):
            raise InvalidValue("links", link, tr("link {k} must be a physics.Link or a dict", k=k))
        if not isinstance(link.joint, str) or link.joint not in JOINTS:
            reason = tr("the joint of link {k} must be {choices}", k=k, choices=alternatives(JOINTS))
            raise InvalidValue("joint", link.joint, reason)
        checked.append(link)
    return checked
