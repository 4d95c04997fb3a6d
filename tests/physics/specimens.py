"""The mechanisms that the conformance suite runs on. A new mechanism joins it here."""

from math import pi

import numpy as np

from physics import Chain, DoublePendulum, Link, TelescopicArm, TwoLinkArm

LINKS = {"m1": 2.0, "l1": 0.8, "lg1": 0.3, "i1": 0.11, "b1": 0.07, "g": 7.0}
LINKS |= {"m2": 1.5, "l2": 0.6, "lg2": 0.35, "i2": 0.3, "b2": 0.04}

# No parameter is at its default, and no two are alike.
SPECIMENS = {
    "pendulum": DoublePendulum(**LINKS),
    "arm": TwoLinkArm(**LINKS),
    "telescopic": TelescopicArm(**{k: x for k, x in LINKS.items() if k != "lg2"}, k=30.0, rest=0.45),
    "triple": Chain([Link(), Link(), Link(m=0.7, l=0.5, lg=0.4, b=0.02)], **LINKS),
    # A cart on a rail, a hub with no length and a slider.
    "gantry": Chain(
        [
            Link("prismatic", m=1.1, l=0.2, lg=0.1, i=0.3, b=0.2),
            Link("revolute", m=0.9, l=0, lg=0.15, i=0.2, b=0.05),
            Link("prismatic", m=0.6, l=0.7, lg=0.3, i=0.04, b=0.5),
        ],
        g=7.0,
    ),
}

# The same, with all that a controller's model lacks.
FITTINGS = {"payload": 0.45, "c1": 0.9, "c2": 0.5}
FITTED = {
    "pendulum": SPECIMENS["pendulum"].replace(**FITTINGS, travel1=2.0, travel2=1.5, stop2=-0.5),
    "arm": SPECIMENS["arm"].replace(**FITTINGS, travel1=3.0, stop1=-2.2, travel2=2.4),
    "telescopic": SPECIMENS["telescopic"].replace(**FITTINGS, travel1=3.3, stop=0.2, travel=0.8),
    "gantry": SPECIMENS["gantry"].replace(
        **FITTINGS, c3=0.7, travel1=0.8, travel2=3.5, travel3=1.0, stop3=0.1
    ),
}

# What tests the automatic step: the mechanism, q, v and the seconds to follow it for.
HARD_CASES = {
    "light inner bob": (DoublePendulum(m1=1e-3), [2, 2.5], [0, 0], 5),
    "light outer bob": (DoublePendulum(m2=1e-4), [3, 1], [0, 0], 10),
    "tiny links": (DoublePendulum(l1=1e-4, l2=1e-4), [3, 3], [0, 0], 0.3),
    "one tiny link": (DoublePendulum(l1=1e-3), [2, 2], [0, 0], 1),
    "fast spin": (DoublePendulum(), [0, 1], [300, -500], 0.5),
    "heavy friction": (DoublePendulum(b1=300, b2=2000), [2, -1], [5, -5], 2),
    "light shoulder": (TwoLinkArm(m1=1e-3, lg2=1, i2=0), [1, 0.5], [0, 0], 1.5),
    "spinning on a plane": (TwoLinkArm(g=0), [0, 2], [100, -300], 1),
    "sticky forearm": (TwoLinkArm(m2=1e-2, b2=10), [pi / 3, 1], [0, 20], 2),
    "falling slider": (TelescopicArm(), [1, 0.5], [2, 0], 20),
    "slider flung out": (TelescopicArm(g=0), [0, 0.01], [200, 0], 1),
    "slider through a light hub": (TelescopicArm(m1=1e-3, i2=0, g=0), [0, 1], [0.02, -5], 1),
    "stiff spring": (TelescopicArm(k=1e6), [0.5, 1.01], [0, 0], 0.2),
    "slamming into the stops": (TelescopicArm(stop=0.2, travel=1), [0.5, 0.5], [30, -50], 1),
    "slamming into the limits": (DoublePendulum(m1=0.1, travel1=2, travel2=2), [0, 0], [20, -30], 0.3),
    "sticking and slipping": (TwoLinkArm(m2=1e-2, c1=3, c2=0.05, payload=0.1), [1, 1], [0, 20], 1),
    "light links in a chain": (Chain(m1=1e-2, m3=1e-2), [0.5, 0.4, 0], [0, 0, 0], 1),
    "tiny chain": (Chain(l1=1e-3, l2=1e-3, l3=1e-3), [1, 0.4, 0], [0, 0, 0], 0.3),
    "sticky chain": (Chain(b1=100, b3=500), [1, 0.4, 0], [3, 0, -9], 1),
    "rope": (Chain([Link(m=0.1, l=0.2)] * 10), [0] * 10, [0] * 10, 1.2),
}


def without_friction(mechanism):
    return mechanism.replace(**{f"b{k + 1}": 0 for k in range(mechanism.size)})


def without_stops(mechanism):
    return mechanism.replace(
        **{name: None for name in mechanism.given if name.startswith(("travel", "stop"))}
    )


def starts(mechanism, members, seed=0):
    """q and v, each of shape (members, coordinates)."""
    q, v = np.random.default_rng(seed).uniform(-2, 2, (2, members, mechanism.size))
    scale = [1 if each.is_angle else 0.3 for each in mechanism.coordinates]
    return q * scale, v * scale


def random_chain(seed):
    """Up to 20 links of either kind, some of them with no length."""
    random = np.random.default_rng(seed)
    links = []
    for _ in range(20 if seed == 0 else random.integers(1, 8)):
        m, length, lg, i, b = random.uniform([0.2, 0.2, 0, 0.01, 0], [3, 1, 1, 0.3, 0.2])
        joint = "prismatic" if random.random() < 0.35 else "revolute"
        if random.random() >= 0.8:
            length = 0.0
        links.append({"joint": joint, "m": m, "l": length, "lg": lg, "i": i, "b": b})
    return Chain(links, g=random.uniform(0, 12))
