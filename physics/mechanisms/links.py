"""The parameters that every linkage has."""

from physics.mechanisms.description import Parameter

GRAVITY = Parameter("g", "gravity", "m/s²", 9.81, (0.0, 25.0))


def link_parameters(
    k: int, uniform: bool, slides: bool = False, has_length: bool = True
) -> tuple[Parameter, ...]:
    """Link k's parameters, by default those of a uniform rod or of a point mass at its end."""
    mass, length = f"m{k}", f"l{k}"
    return (
        Parameter(mass, f"mass of link {k}", "kg", 1.0, (0.05, 20.0), "positive"),
        Parameter(
            length, f"length of link {k}", "m", 1.0, (0.1, 10.0), "positive" if has_length else "not negative"
        ),
        Parameter(
            f"lg{k}",
            f"distance to link {k}'s centre of mass",
            "m",
            lambda p: p[length] / 2 if uniform else p[length],
            (0.0, 2.0),
        ),
        Parameter(
            f"i{k}",
            f"inertia of link {k} about its centre",
            "kg·m²",
            (lambda p: p[mass] * p[length] ** 2 / 12) if uniform else 0.0,
            (0.0, 1.0),
        ),
        Parameter(f"b{k}", f"friction at joint {k}", "N·s/m" if slides else "N·m·s", 0.0, (0.0, 1.0)),
    )
