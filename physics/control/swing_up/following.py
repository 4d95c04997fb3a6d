"""The swing-up law's kernel. With e the state less the plan's, and less any whole turns:

    near the plan      tau = torque + planned torque - K(t) e
    far from it        tau = torque - brake v

It passes smoothly from one to the other, so that a fall has no jump in the torque.
"""

from physics.calling import Model, Stage, force
from physics.compiled.lanes import Numbers, Rows, maximum, minimum, splat
from physics.compiled.memory import scratch, skip
from physics.control.law import drive_within_limits, law_settings, row_times
from physics.control.paths import BEGIN, LAP, PIECES, WIDTH, spline_at
from physics.control.state_feedback import wrapped

# Where each setting stands. The torques are followed by the brakes' matrix, which coordinates turn, the
# weights of the distance, and for a plan its spline and its `feedback`.
HAS_PLAN, LEAD, TORQUE = range(3)

# The squared distances from the plan at which tracking begins to fade, and is gone.
STRAYING = 0.5
FALLEN = 1.0


@force
def apply_swing_up(settings: Numbers, model: Model, at: Stage, power: Rows) -> None:
    n = model.size
    s = law_settings(settings, n)
    brakes = skip(s, TORQUE + n)
    turns = skip(brakes, n * n)
    weights = skip(turns, n)
    spline = skip(weights, 2 * n)
    torque = scratch(n)
    error = scratch(2 * n)

    for k in range(n):
        torque[k] = -row_times(brakes, k, at.v, n)
    if s[HAS_PLAN] and at.t >= spline[BEGIN]:
        distance = splat(0.0)
        for j in range(n):
            q, v, _ = spline_at(spline, n, j, at.t)
            error[j] = wrapped(at.q[j] - q, turns[j])
            error[n + j] = at.v[j] - v
        for i in range(2 * n):
            distance += weights[i] * error[i] * error[i]
        near = maximum(minimum((FALLEN - distance) * (1 / (FALLEN - STRAYING)), 1.0), 0.0)
        near = near * near * (3.0 - 2.0 * near)

        pieces = int(spline[PIECES])
        along = min((at.t + s[LEAD] - spline[BEGIN]) / spline[WIDTH], spline[PIECES])
        piece = min(int(along), pieces - 1)
        share = along - piece
        columns = n + 2 * n * n
        before = skip(spline, LAP + n + 6 * n * pieces + piece * columns)
        after = skip(before, columns)
        for k in range(n):
            tracking = splat(before[k] + share * (after[k] - before[k]))
            for i in range(2 * n):
                column = n + 2 * n * k + i
                tracking -= (before[column] + share * (after[column] - before[column])) * error[i]
            torque[k] = near * tracking + (1.0 - near) * torque[k]
    for k in range(n):
        torque[k] += s[TORQUE + k]
    drive_within_limits(settings, torque, n, at, power)
