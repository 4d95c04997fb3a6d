"""The parameters that every linkage has."""

from functools import partial
from math import pi

from physics.arrays import PerMember
from physics.mechanisms.description import Parameter, Sign, Values
from swinglab_language import N_

GRAVITY = Parameter("g", N_("gravity"), "m/s²", 9.81, (0.0, 25.0), title=N_("Gravity"))
PAYLOAD = Parameter(
    "payload", N_("mass carried at the tip"), "kg", 0.0, (0.0, 5.0), title=N_("Load"), optional=True
)


def link_parameters(
    k: int, uniform: bool, slides: bool = False, has_length: bool = True
) -> tuple[Parameter, ...]:
    """Link k's parameters, by default those of a uniform rod or of a point mass at its end."""
    mass = f"m{k}"
    length = f"l{k}"

    def centre(values: Values) -> PerMember:
        return values[length] / 2 if uniform else values[length]

    def inertia(values: Values) -> PerMember:
        return values[mass] * values[length] ** 2 / 12

    length_sign: Sign = "positive" if has_length else "not negative"  # not translated
    return (
        Parameter(
            mass, N_("mass of link {k}", k=k), "kg", 1.0, (0.05, 20.0), "positive", N_("Mass {k}", k=k)
        ),
        Parameter(
            length, N_("length of link {k}", k=k), "m", 1.0, (0.1, 10.0), length_sign, N_("Length {k}", k=k)
        ),
        Parameter(
            f"lg{k}",
            N_("distance to link {k}'s centre of mass", k=k),
            "m",
            centre,
            (0.0, 2.0),
            title=N_("Centre {k}", k=k),
        ),
        Parameter(
            f"i{k}",
            N_("inertia of link {k} about its centre", k=k),
            "kg·m²",
            inertia if uniform else 0.0,
            (0.0, 1.0),
            title=N_("Inertia {k}", k=k),
        ),
        Parameter(
            f"b{k}",
            N_("friction at joint {k}", k=k),
            "N·s/m" if slides else "N·m·s",
            0.0,
            (0.0, 1.0),
            title=N_("Friction {k}", k=k),
        ),
    )


def joint_parameters(k: int, slides: bool = False) -> tuple[Parameter, Parameter, Parameter]:
    """Joint k's dry friction, and its stops. Unless the first stop is given, the travel is centred on 0."""
    unit = "m" if slides else "rad"
    far = 1.0 if slides else pi
    travel = f"travel{k}"
    optional = partial(Parameter, optional=True)

    def centred(values: Values) -> PerMember:
        return 0.0 - values[travel] / 2

    return (
        optional(
            f"c{k}",
            N_("dry friction at joint {k}", k=k),
            "N" if slides else "N·m",
            0.0,
            (0.0, 5.0),
            title=N_("Dry {k}", k=k),
        ),
        optional(
            travel,
            N_("travel between the stops of joint {k}", k=k),
            unit,
            0.0,
            (0.0, 2 * far),
            title=N_("Range {k}", k=k),
        ),
        optional(
            f"stop{k}",
            N_("lower stop of joint {k}", k=k),
            unit,
            centred,
            (-far, far),
            "any",
            N_("From {k}", k=k),
        ),
    )


def with_payload(
    mass: PerMember, centre: PerMember, inertia: PerMember, payload: PerMember, tip: PerMember
) -> tuple[PerMember, PerMember, PerMember]:
    """The mass, centre and inertia of a link and its payload as one body. Places are along the link."""
    total = mass + payload
    share = payload / total
    return total, centre + share * (tip - centre), inertia + share * mass * (tip - centre) ** 2
