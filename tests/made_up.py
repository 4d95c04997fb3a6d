"""Made-up measurements of a double pendulum, solved by SciPy and then spoiled as a camera would spoil them.

`python -m tests.made_up` writes the one that comes with Swinglab again.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.integrate import solve_ivp

# Two bars of the size that stands on a desk, in SI units. `physics.DoublePendulum(**RIG)` is the same rig.
RIG = {
    "m1": 0.3, "l1": 0.25, "lg1": 0.125, "i1": 0.0018, "b1": 0.0002,
    "m2": 0.2, "l2": 0.2, "lg2": 0.1, "i2": 0.0008, "b2": 0.00004,
    "g": 9.81,
}  # fmt: skip

LONGEST_GAP = 6  # samples
SHIPPED = Path(__file__).parents[1] / "assets" / "measurements" / "made-up-swing.csv"


class Swing(NamedTuple):
    """The true motion. Angles are from straight down, with a row for each time."""

    t: np.ndarray
    q: np.ndarray
    v: np.ndarray
    lengths: tuple[float, ...]


def constants(rig):
    m1, l1, lg1, m2, lg2, g = (rig[name] for name in ("m1", "l1", "lg1", "m2", "lg2", "g"))
    return {
        "A": rig["i1"] + m1 * lg1**2 + m2 * l1**2,
        "B": m2 * l1 * lg2,
        "D": rig["i2"] + m2 * lg2**2,
        "G1": (m1 * lg1 + m2 * l1) * g,
        "G2": m2 * lg2 * g,
        "b1": rig["b1"],
        "b2": rig["b2"],
    }


def ratios(rig=RIG):
    """All that a free swing can determine."""
    values = constants(rig)
    return {f"{name}/A": value / values["A"] for name, value in values.items() if name != "A"}


def swing(seconds=10, fps=60, q=(2.2, 2.6), v=(0, 0), rig=RIG, jitter=0.0, torque=None):
    """`jitter` moves each time by up to that share of a frame. `torque(t)` gives both motors' torques."""
    t = np.arange(round(seconds * fps) + 1) / fps
    t[1:-1] += np.random.default_rng(0).uniform(-jitter, jitter, len(t) - 2) / fps
    states = _solution(tuple(constants(rig).values()), (*q, *v), t[-1], torque)(t).T
    return Swing(t, states[:, :2], states[:, 2:], (rig["l1"], rig["l2"]))


@cache
def _solution(values, start, seconds, torque):
    a, b, d, g1, g2, b1, b2 = values

    def slope(t, state):
        q1, q2, v1, v2 = state
        tau1, tau2 = torque(t) if torque else (0.0, 0.0)
        elbow = tau2 - b2 * (v2 - v1)
        coupling = b * np.cos(q1 - q2)
        f1 = tau1 - b1 * v1 - elbow - b * v2**2 * np.sin(q1 - q2) - g1 * np.sin(q1)
        f2 = elbow + b * v1**2 * np.sin(q1 - q2) - g2 * np.sin(q2)
        determinant = a * d - coupling**2
        return v1, v2, (d * f1 - coupling * f2) / determinant, (a * f2 - coupling * f1) / determinant

    return solve_ivp(slope, (0, seconds), start, "DOP853", dense_output=True, rtol=1e-9, atol=1e-9).sol


def measured_angles(swing, seed=0, noise=0.003, tilt=0.0, gaps=0, slips=0):
    """Unwrapped, in radians. `gaps` and `slips` say how many there are."""
    rng = np.random.default_rng(seed)
    angles = swing.q + tilt + rng.normal(0, noise, swing.q.shape)
    for row in rng.choice(len(angles), slips, replace=False):
        angles[row, rng.integers(angles.shape[1])] += rng.choice([-1, 1]) * rng.uniform(0.3, 3)
    return _with_gaps(angles, gaps, rng)


def measured_points(
    swing, seed=0, noise=0.0004, tilt=0.0, gaps=0, slips=0, shake=0.0, scale=1.0, origin=(0, 0), y_down=False
):
    """The pivot, then each link's end: shape (samples, points, 2). `noise` and `shake` are in metres."""
    rng = np.random.default_rng(seed)
    links = np.array(swing.lengths) * -1j * np.exp(1j * (swing.q + tilt))
    points = np.cumsum(np.column_stack([np.zeros(len(links)), links]), axis=1)
    for row in rng.choice(len(points), slips, replace=False):
        lost = rng.integers(1, points.shape[1])
        background = sum(swing.lengths) * complex(*rng.uniform(-1, 1, 2))
        points[row, lost] = rng.choice([background, points[row, lost - 1]])
    points += shake * (np.sin(2.3 * swing.t) + 1j * np.sin(3.7 * swing.t + 1))[:, None]
    pairs = np.stack([points.real, -points.imag if y_down else points.imag], axis=2)
    pairs += rng.normal(0, noise, pairs.shape)
    return _with_gaps(scale * pairs + origin, gaps, rng)


def _with_gaps(values, count, rng):
    for row in rng.choice(len(values), count, replace=False):
        values[row : row + rng.integers(1, LONGEST_GAP + 1), rng.integers(values.shape[1])] = np.nan
    return values


def shipped_text():
    """As Tracker exports two point masses, below lines that say what it is."""
    motion = swing(seconds=20)
    points = measured_points(motion, tilt=np.radians(1.5), gaps=4, slips=5, origin=(0.62, 0.55))
    lines = [
        "# Made up: this is a simulation with added noise and faults. It is not a real pendulum.",
        "# True values in SI units: " + " ".join(f"{name}={value:g}" for name, value in RIG.items()),
        "#multi:",
        ",elbow,,tip,",
        "t,x,y,x,y",
    ]
    for t, row in zip(motion.t, points[:, 1:].reshape(-1, 4), strict=True):
        lines.append(",".join([f"{t:.6f}", *("" if np.isnan(each) else f"{each:.5f}" for each in row)]))
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    SHIPPED.write_text(shipped_text(), "utf-8", newline="\n")
