"""Swinglab's physics: mechanisms, and a solver that steps whole ensembles of them at once.

    >>> import physics
    >>> run = physics.simulate(physics.DoublePendulum(m2=2.0), q=[2.0, 2.0], times=[0, 1, 2])
    >>> run.q.shape
    (3, 2)

The names in `__all__` are the public interface. The modules beneath them may change.
"""

from physics.chaos.instruments import (
    divergence,
    divergence_map,
    flip_map,
    lyapunov_spectrum,
    poincare_section,
    spread_for_burst,
    trust_horizon,
)
from physics.control.controller import Controller
from physics.control.linearisation import Linearisation, linearise
from physics.control.paths import Circle, Quintic, Waypoints
from physics.custom.definition import Body
from physics.custom.system import Custom
from physics.dynamics import Terms, terms
from physics.errors import InvalidValue, NotApplicable, PhysicsWarning, Runaway
from physics.fitting.fitting import fit
from physics.fitting.result import Fit
from physics.kinematics import inverse_kinematics
from physics.linear.modes import Modes, normal_modes
from physics.mechanisms.chain import Chain, Link
from physics.mechanisms.double_pendulum import DoublePendulum
from physics.mechanisms.telescopic_arm import TelescopicArm
from physics.mechanisms.two_link_arm import TwoLinkArm
from physics.run import Run
from physics.simulation import simulate

__all__ = [  # not translated
    "Body",
    "Chain",
    "Circle",
    "Controller",
    "Custom",
    "DoublePendulum",
    "Fit",
    "InvalidValue",
    "Linearisation",
    "Link",
    "Modes",
    "NotApplicable",
    "PhysicsWarning",
    "Quintic",
    "Run",
    "Runaway",
    "TelescopicArm",
    "Terms",
    "TwoLinkArm",
    "Waypoints",
    "divergence",
    "divergence_map",
    "fit",
    "flip_map",
    "inverse_kinematics",
    "linearise",
    "lyapunov_spectrum",
    "normal_modes",
    "poincare_section",
    "simulate",
    "spread_for_burst",
    "terms",
    "trust_horizon",
]
