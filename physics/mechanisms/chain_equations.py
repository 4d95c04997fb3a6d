"""The equations of any planar chain. The links are data, so every chain shares these kernels.

With J_k the Jacobian of link k's centre of mass and heading:

    M = sum J_k^T diag(m_k, m_k, i_k) J_k        h = sum J_k^T m_k (dJ_k/dt) v        g = sum J_k^T m_k g y

A joint's column is the same rigid motion in the Jacobian of every link beyond it: a turn about the joint,
or a slide along it. So the sums are gathered once, from the tip inwards, as the moments of those links.
"""

from physics.calling import Stage, equation
from physics.compiled.kernel import inline
from physics.compiled.lanes import Lanes, Numbers, Rows, splat
from physics.compiled.memory import scratch, shared, skip
from physics.forces.stops import stored_in_stops

# Where each constant stands: the chain's, then each link's. The settings of the stops come last.
COUNT, GRAVITY, LINKS = range(3)
SLIDES, MASS, LENGTH, CENTRE, INERTIA, RAIL, LINK_SIZE = range(7)

# The rows kept for each link: its heading, the way from the previous link's start to its own, and its
# mass times the acceleration that its centre would have if no joint accelerated.
COS, SIN, DX, DY, FX, FY, LINK_ROWS = range(7)


@inline
def _link(p: Numbers, k: int) -> Numbers:
    return skip(p, LINKS + k * LINK_SIZE)


@inline
def _outwards(p: Numbers, at: Stage, kept: Rows) -> None:
    cos, sin = splat(1.0), splat(0.0)
    spin = ax = ay = splat(0.0)
    last_length = 0.0
    for k in range(int(shared(p[COUNT]))):
        link = _link(p, k)
        own = skip(kept, k * LINK_ROWS)
        run = last_length + at.q[k] if shared(link[SLIDES]) else splat(last_length)
        own[DX], own[DY] = dx, dy = run * cos, run * sin
        ax, ay = ax - spin * spin * dx, ay - spin * spin * dy
        if shared(link[SLIDES]):
            coriolis = 2.0 * spin * at.v[k]
            ax, ay = ax - coriolis * sin, ay + coriolis * cos
        else:
            cos, sin = cos * at.cos[k] - sin * at.sin[k], sin * at.cos[k] + cos * at.sin[k]
            spin += at.v[k]
        inward = link[CENTRE] * spin * spin
        own[COS], own[SIN] = cos, sin
        own[FX], own[FY] = link[MASS] * (ax - inward * cos), link[MASS] * (ay - inward * sin)
        last_length = link[LENGTH]


@inline
def _mass_row(p: Numbers, kept: Rows, k: int, fx: Lanes, fy: Lanes, torque: Lanes, row: Rows) -> None:
    """What each joint up to k bears of a force and a torque at link k's start."""
    for j in range(k, -1, -1):
        own = skip(kept, j * LINK_ROWS)
        row[j] = fx * own[COS] + fy * own[SIN] if shared(_link(p, j)[SLIDES]) else torque
        torque = torque + own[DX] * fy - own[DY] * fx


@inline
def _dynamics(p: Numbers, at: Stage, h: Rows, g: Rows, m: Rows) -> Lanes:
    """Fill h, g and the lower triangle of M. Returns the potential energy."""
    n = int(shared(p[COUNT]))
    kept = scratch(n * LINK_ROWS)
    _outwards(p, at, kept)
    # Of link k and all beyond it, about its start: the mass, its two moments, the force and the torque.
    mass = 0.0
    mx = my = inertia = fx = fy = torque = splat(0.0)
    for k in range(n - 1, -1, -1):
        link = _link(p, k)
        own = skip(kept, k * LINK_ROWS)
        cos, sin = own[COS], own[SIN]
        moment = link[MASS] * link[CENTRE]
        mass += link[MASS]
        mx, my = mx + moment * cos, my + moment * sin
        inertia += link[INERTIA] + moment * link[CENTRE]
        fx, fy = fx + own[FX], fy + own[FY]
        torque += link[CENTRE] * (cos * own[FY] - sin * own[FX])
        if shared(link[SLIDES]):
            h[k], g[k] = fx * cos + fy * sin, p[GRAVITY] * mass * sin
            _mass_row(p, kept, k, mass * cos, mass * sin, mx * sin - my * cos, skip(m, k * n))
        else:
            h[k], g[k] = torque, p[GRAVITY] * mx
            _mass_row(p, kept, k, -my, mx, inertia, skip(m, k * n))
        dx, dy = own[DX], own[DY]
        inertia += (2.0 * mx + mass * dx) * dx + (2.0 * my + mass * dy) * dy
        mx, my = mx + mass * dx, my + mass * dy
        torque = torque + dx * fy - dy * fx
    return p[GRAVITY] * my


@equation
def accelerate(p: Numbers, at: Stage, out: Rows) -> None:
    n = int(shared(p[COUNT]))
    g = scratch(n)
    m = scratch(n * n)
    _dynamics(p, at, out, g, m)
    for k in range(n):
        out[k] = at.force[k] - g[k] - out[k]
    # Gaussian elimination from the tip. M is positive definite, so it needs no pivoting.
    for k in range(n - 1, -1, -1):
        row = skip(m, k * n)
        inverse_mass = 1.0 / row[k]
        out[k] = free = out[k] * inverse_mass
        for i in range(k - 1, -1, -1):
            share = row[i] * inverse_mass
            other = skip(m, i * n)
            out[i] -= row[i] * free
            for j in range(i + 1):
                other[j] -= share * row[j]
            row[i] = share
    for k in range(1, n):
        total = out[k]
        for j in range(k):
            total -= m[k * n + j] * out[j]
        out[k] = total


@equation
def terms(p: Numbers, at: Stage, out: Rows) -> None:
    n = int(shared(p[COUNT]))
    m = skip(out, 2 + 2 * n)
    kinetic = splat(0.0)
    out[1] = _dynamics(p, at, skip(out, 2), skip(out, 2 + n), m)
    out[1] += stored_in_stops(_link(p, n), at)
    for k in range(n):
        momentum = 0.5 * m[k * n + k] * at.v[k]
        for j in range(k):
            m[j * n + k] = m[k * n + j]
            momentum += m[k * n + j] * at.v[j]
        kinetic += momentum * at.v[k]
    out[0] = kinetic


@equation
def place(p: Numbers, at: Stage, out: Rows) -> None:
    """The origin, then each link's end. Before a slider's end come a point on its rail, and its start."""
    cos, sin = splat(1.0), splat(0.0)
    x = y = splat(0.0)
    out[0], out[1] = x, y
    row = 2
    for k in range(int(shared(p[COUNT]))):
        link = _link(p, k)
        if shared(link[SLIDES]):
            out[row], out[row + 1] = x + link[RAIL] * cos, y + link[RAIL] * sin
            x, y = x + at.q[k] * cos, y + at.q[k] * sin
            out[row + 2], out[row + 3] = x, y
            row += 4
        else:
            cos, sin = cos * at.cos[k] - sin * at.sin[k], sin * at.cos[k] + cos * at.sin[k]
        x, y = x + link[LENGTH] * cos, y + link[LENGTH] * sin
        out[row], out[row + 1] = x, y
        row += 2
