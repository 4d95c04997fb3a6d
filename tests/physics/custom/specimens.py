"""Custom systems that several tests share, since each one compiles."""

from physics import Body, Custom

PENDULUM = Custom(
    ["a", "b"],
    [
        Body("m1", "l1*sin(a)", "-l1*cos(a)"),
        Body("m2", "l1*sin(a) + l2*sin(b)", "-l1*cos(a) - l2*cos(b)"),
    ],
    {"m1": 1.0, "m2": 1.0, "l1": 1.0, "l2": 1.0},
)

# Everything at once: a moving support, a changing mass, forces, friction, and names that mean something else
# to Python, SymPy or Mechanism.
DRIVEN = Custom(
    ["θ", "lambda"],
    [
        Body(
            "I", "E*cos(9*t) + sin(θ)", "E*sin(7*t) - cos(θ)", inertia="0.1 + 0.05*lambda^2", angle="θ + t",
            friction=0.2, torque="self*cos(3*t) - 0.1*θ'",
        ),
        Body(
            "1 + sin(t)/4", "sin(θ) + lambda*cos(θ - reach)", "lambda*t/5 - cos(θ)",
            force=["self", "-lambda"],
        ),
    ],
    {"I": 1.3, "E": 0.2, "self": 0.7, "reach": 0.4, "g": 7.0},
    potential="4*(lambda - sin(2*t))^2",
    dissipation="0.1*(θ' - lambda')^2 + 0.01*θ'^4",
)  # fmt: skip
