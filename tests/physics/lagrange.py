"""Each mechanism derived afresh by SymPy, from where its bodies are, and integrated by SciPy."""

from functools import cache
from typing import NamedTuple

import numpy as np
import sympy as sp
from scipy.integrate import solve_ivp


class Sketch(NamedTuple):
    centres: list  # (x, y, heading) of each link's centre of mass
    ends: list  # (x, y) of each link's end
    joints: list  # each joint's own displacement
    springs: sp.Expr = 0


def along(start, heading, distance):
    return start[0] + distance * sp.cos(heading), start[1] + distance * sp.sin(heading)


def two_links(p, first, second, joints):
    elbow = along((0, 0), first, p.l1)
    centres = [(*along((0, 0), first, p.lg1), first), (*along(elbow, second, p.lg2), second)]
    return Sketch(centres, [elbow, along(elbow, second, p.l2)], joints)


def telescopic_arm(p, q):
    centres = [(*along((0, 0), q[0], distance), q[0]) for distance in (p.lg1, q[1])]
    ends = [along((0, 0), q[0], distance) for distance in (p.l1, q[1] + p.l2 / 2)]
    return Sketch(centres, ends, q, p.k * (q[1] - p.rest) ** 2 / 2)


def chain(p, q):
    sketch = Sketch([], [], q)
    point = (0, 0)
    heading = sp.S.Zero
    for k, link in enumerate(p.links):
        if link.joint == "prismatic":
            point = along(point, heading, q[k])
        else:
            heading += q[k]
        sketch.centres.append((*along(point, heading, p.values[f"lg{k + 1}"]), heading))
        point = along(point, heading, p.values[f"l{k + 1}"])
        sketch.ends.append(point)
    return sketch


SKETCHES = {
    "telescopic-arm": telescopic_arm,
    "chain": chain,
    "double-pendulum": lambda p, q: two_links(p, q[0] - sp.pi / 2, q[1] - sp.pi / 2, [q[0], q[1] - q[0]]),
    "two-link-arm": lambda p, q: two_links(p, q[0], q[0] + q[1], q),
}


@cache
class Derivation:
    """Its functions take q and v."""

    def __init__(self, mechanism):
        n = mechanism.size
        p = mechanism.values
        q, v = sp.Matrix(sp.symbols(f"q:{n}", real=True)), sp.Matrix(sp.symbols(f"v:{n}", real=True))
        sketch = SKETCHES[mechanism.name](mechanism, list(q))
        kinetic = 0
        potential = sketch.springs
        for k, centre in enumerate(sketch.centres, start=1):
            vx, vy, spin = sp.Matrix(centre).jacobian(q) * v
            kinetic += (p[f"m{k}"] * (vx**2 + vy**2) + p[f"i{k}"] * spin**2) / 2
            potential += p[f"m{k}"] * p["g"] * centre[1]
        tip = sp.Matrix(sketch.ends[-1])
        kinetic += p["payload"] * sum(each**2 for each in tip.jacobian(q) * v) / 2
        potential += p["payload"] * p["g"] * tip[1]
        momentum = sp.Matrix([kinetic]).jacobian(v).T
        mass = momentum.jacobian(v)
        bias = momentum.jacobian(q) * v - sp.Matrix([kinetic - potential]).jacobian(q).T

        self.size = n
        self.friction = np.array([p[f"b{k + 1}"] for k in range(n)])
        self.joints = np.array(sp.Matrix(sketch.joints).jacobian(q), float)
        self.dynamics = sp.lambdify([q, v], [mass.tolist(), list(bias)], "math", cse=True, docstring_limit=0)
        self.energies = sp.lambdify([q, v], [kinetic, potential], "math", docstring_limit=0)
        jacobians = [sp.Matrix(each).jacobian(q).tolist() for each in (*sketch.centres, sketch.ends[-1])]
        self.jacobians = sp.lambdify([q], jacobians, "math", docstring_limit=0)  # each link's, then the tip's
        self.mass_slopes = sp.lambdify(
            [q], [mass.diff(each).tolist() for each in q], "math", docstring_limit=0
        )
        self.ends = sp.lambdify([q], sketch.ends, "math")

    def follow(self, q, v, until, torque):
        """q, v, work and heat at `until`, under the joint torques `torque(t, q, v)`."""
        n = self.size

        def slope(t, state):
            q, v = state[:n], state[n : 2 * n]
            mass, bias = self.dynamics(q, v)
            own = self.joints @ v
            drive = np.asarray(torque(t, q, v))
            drag = self.friction * own
            return [
                *v,
                *np.linalg.solve(mass, self.joints.T @ (drive - drag) - bias),
                drive @ own,
                drag @ own,
            ]

        return solve_ivp(slope, (0, until), [*q, *v, 0, 0], "DOP853", rtol=1e-12, atol=1e-12).y[:, -1]
