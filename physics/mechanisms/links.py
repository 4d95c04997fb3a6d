"""The parameters that every linkage has."""

from physics.arrays import PerMember
from physics.mechanisms.description import Parameter, Sign, Values

GRAVITY = Parameter("g", "gravity", "m/s²", 9.81, (0.0, 25.0), title="Gravity")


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

    length_sign: Sign = "positive" if has_length else "not negative"
    inertia_label = f"inertia of link {k} about its centre"
    return (
        Parameter(mass, f"mass of link {k}", "kg", 1.0, (0.05, 20.0), "positive", f"Mass {k}"),
        Parameter(length, f"length of link {k}", "m", 1.0, (0.1, 10.0), length_sign, f"Length {k}"),
        Parameter(
            f"lg{k}", f"distance to link {k}'s centre of mass", "m", centre, (0.0, 2.0), title=f"Centre {k}"
        ),
        Parameter(
            f"i{k}", inertia_label, "kg·m²", inertia if uniform else 0.0, (0.0, 1.0), title=f"Inertia {k}"
        ),
        Parameter(
            f"b{k}",
            f"friction at joint {k}",
            "N·s/m" if slides else "N·m·s",
            0.0,
            (0.0, 1.0),
            title=f"Friction {k}",
        ),
    )
