"""The mechanisms that the conformance suite runs on. A new mechanism joins it here."""

from math import pi

import numpy as np

from physics import DoublePendulum, TwoLinkArm

LINKS = {"m1": 2.0, "l1": 0.8, "lg1": 0.3, "i1": 0.11, "b1": 0.07, "g": 7.0}
LINKS |= {"m2": 1.5, "l2": 0.6, "lg2": 0.35, "i2": 0.3, "b2": 0.04}

# No parameter is at its default, and no two are alike.
SPECIMENS = {
    "pendulum": DoublePendulum(**LINKS),
    "arm": TwoLinkArm(**LINKS),
}

# What strains the automatic step: the mechanism, q, v and the seconds to follow it for.
STRAINED = {
    "light inner bob": (DoublePendulum(m1=1e-3), [2, 2.5], [0, 0], 5),
    "light outer bob": (DoublePendulum(m2=1e-4), [3, 1], [0, 0], 10),
    "tiny links": (DoublePendulum(l1=1e-4, l2=1e-4), [3, 3], [0, 0], 0.3),
    "one tiny link": (DoublePendulum(l1=1e-3), [2, 2], [0, 0], 1),
    "fast spin": (DoublePendulum(), [0, 1], [300, -500], 0.5),
    "heavy friction": (DoublePendulum(b1=300, b2=2000), [2, -1], [5, -5], 2),
    "light shoulder": (TwoLinkArm(m1=1e-3, lg2=1, i2=0), [1, 0.5], [0, 0], 1.5),
    "spinning on a plane": (TwoLinkArm(g=0), [0, 2], [100, -300], 1),
    "sticky forearm": (TwoLinkArm(m2=1e-2, b2=10), [pi / 3, 1], [0, 20], 2),
}


def without_friction(mechanism):
    return mechanism.replace(**{f"b{k + 1}": 0 for k in range(mechanism.size)})


def starts(mechanism, members, seed=0):
    """q and v, each of shape (members, coordinates)."""
    q, v = np.random.default_rng(seed).uniform(-2, 2, (2, members, mechanism.size))
    scale = [1 if each.is_angle else 0.3 for each in mechanism.coordinates]
    return q * scale, v * scale
