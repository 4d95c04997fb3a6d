"""The swing-up as a problem for `ilqr`: the motion from knot to knot, and what it costs.

Every variable is in the rig's own units, which `Rig` gives. A point is

    q, v, each motor's torque, the logarithm of the time between knots;    the state
    the rate of change of each torque, a change of that logarithm.         the controls

So the torque is continuous. Knot 0 takes no time: its controls choose the first torque and the duration.
The last knot takes none either: its residuals say how far the motion ends from rest at the target.
"""

from physics.calling import STAGE_ROWS, Model, Stage, call_equation, call_force, fill_trig, stage_in
from physics.compiled.functions import exp
from physics.compiled.kernel import Callback, inline
from physics.compiled.lanes import Lanes, Numbers, Rows, maximum, minimum, splat, sqrt
from physics.compiled.memory import scratch, skip
from physics.compiled.trig import sincos
from physics.control.swing_up.ilqr import STEP

# Where each setting stands. Then come a record for each coordinate, motor and force, and the numbers of
# the equations and the forces.
(
    COORDINATES, MOTORS, FORCES, ACCELERATE, TERMS, PLACE, LAST_KNOT, SUBSTEPS, RATE,
    FREE_DURATION, LOG_SHORTEST, LOG_LONGEST, END_WEIGHT, BOUND_WEIGHT, HEADER,
) = range(15)  # fmt: skip
LENGTH, TARGET, TURNS, LOW, HIGH, JOINT = range(6)  # JOINT begins its row of `Mechanism.joints`
TORQUE, HOLDING, LIMIT, DRIVES, MOTOR_RECORD = range(5)
ADDRESS, OFFSET, FORCE_RECORD = range(3)

# What a unit of time costs: in itself, away from the target, and with a unit of each squared quantity.
TIME_COST = 0.02
AWAY_COST = 1.5
NEAR = 1.0  # the error at which half of AWAY_COST is due
DRIFT_COST = 1.0  # for a coordinate that does not turn, such as a cart's
SPEED_COST = 0.9
TORQUE_COST = 12.0
ROUGHNESS_COST = 3.0  # the torque's rate of change
BRAKING_COST = 10.0  # in proportion to the power that a motor takes out, and not to its square
SLIGHT_POWER = 0.05  # below this, that cost is rounded off

# Each stage's place in the step, its weight, and the next stage's place.
RK4 = ((0.0, 1 / 6, 0.5), (0.5, 1 / 3, 0.5), (0.5, 1 / 3, 1.0), (1.0, 1 / 6, 0.0))


def residual_count(coordinates: int, motors: int) -> int:
    return 1 + 4 * coordinates + 4 * motors


@inline
def _coordinate(s: Numbers, j: int) -> Numbers:
    return skip(s, HEADER + j * (JOINT + int(s[COORDINATES])))


@inline
def _motor(s: Numbers, k: int) -> Numbers:
    return skip(_coordinate(s, int(s[COORDINATES])), k * MOTOR_RECORD)


@inline
def _at_joint(s: Numbers, j: int, values: Rows) -> Lanes:
    """Joint j's own position or rate, from those of the coordinates."""
    total = splat(0.0)
    for i in range(int(s[COORDINATES])):
        total += _coordinate(s, j)[JOINT + i] * values[i]
    return total


@inline
def _beyond(value: Lanes, low: float, high: float) -> Lanes:
    return maximum(maximum(low - value, value - high), 0.0)


@inline
def _error(coordinate: Numbers, q: Lanes) -> Lanes:
    """For an angle it is the chord, whose square is the same after a whole turn."""
    error = q - coordinate[TARGET]
    return 2.0 * sincos(0.5 * error)[0] if coordinate[TURNS] else error


@inline
def _accelerate(s: Numbers, point: Rows, since: Lanes, at: Stage, power: Rows, out: Rows) -> None:
    """dv/dt at the stage's q and v, which are in SI units, at a time `since` the knot."""
    n, m = int(s[COORDINATES]), int(s[MOTORS])
    forces = _motor(s, m)
    constants = skip(forces, int(s[FORCES]) * FORCE_RECORD)
    fill_trig(at, n)
    for j in range(n):
        at.force[j] = splat(0.0)
    for k in range(m):
        motor = _motor(s, k)
        torque = motor[TORQUE] * (point[2 * n + k] + since * point[2 * n + m + 1 + k])
        joint = skip(_coordinate(s, int(motor[DRIVES])), JOINT)
        for j in range(n):
            at.force[j] += joint[j] * torque
    terms, place = int(s[TERMS]), int(s[PLACE])
    model = Model(n, constants, terms, place, terms, place)
    for f in range(int(s[FORCES])):
        force = skip(forces, f * FORCE_RECORD)
        call_force(int(force[ADDRESS]), skip(constants, int(force[OFFSET])), model, at, power)
    call_equation(int(s[ACCELERATE]), constants, at, out)


def _step_knot(s: Numbers, knot: int, point: Rows, out: Rows) -> None:
    n, m = int(s[COORDINATES]), int(s[MOTORS])
    states = 2 * n + m + 1
    torques = skip(point, 2 * n)
    controls = skip(point, states)
    log_interval = point[states - 1]
    residuals = skip(out, states)
    at = stage_in(scratch(STAGE_ROWS * n), n, 0.0)
    start = scratch(2 * n)
    end = scratch(2 * n)
    accelerations = scratch(n)
    power = scratch(2)
    power[0] = power[1] = splat(0.0)
    for i in range(states):
        out[i] = point[i]
    for i in range(1 + 4 * n + 4 * m):
        residuals[i] = splat(0.0)

    if knot == 0:
        for k in range(m):
            out[2 * n + k] += controls[k]
        out[states - 1] += s[FREE_DURATION] * controls[m]
        return
    if knot == s[LAST_KNOT]:
        for j in range(n):
            residuals[j] = s[END_WEIGHT] * _error(_coordinate(s, j), point[j])
            residuals[n + j] = s[END_WEIGHT] * point[n + j]
        for k in range(m):
            residuals[2 * n + k] = s[END_WEIGHT] * (torques[k] - _motor(s, k)[HOLDING])
        residuals[2 * n + m] = s[END_WEIGHT] * _beyond(log_interval, s[LOG_SHORTEST], s[LOG_LONGEST])
        return

    root = exp(0.5 * log_interval)
    interval = root * root
    substep = interval / s[SUBSTEPS]
    dt = substep / s[RATE]
    for j in range(n):
        end[j] = point[j] * _coordinate(s, j)[LENGTH]
        end[n + j] = point[n + j] * (_coordinate(s, j)[LENGTH] * s[RATE])
    for done in range(int(s[SUBSTEPS])):
        for i in range(2 * n):
            at.q[i] = start[i] = end[i]  # v follows q
        for node, weight, next_node in RK4:
            _accelerate(s, point, (done + node) * substep, at, power, accelerations)
            for j in range(n):
                end[j] += weight * dt * at.v[j]
                end[n + j] += weight * dt * accelerations[j]
                at.q[j] = start[j] + next_node * dt * at.v[j]
                at.v[j] = start[n + j] + next_node * dt * accelerations[j]

    residuals[0] = TIME_COST**0.5 * root
    away = splat(NEAR * NEAR)
    for j in range(n):
        coordinate = _coordinate(s, j)
        out[j] = end[j] * (1 / coordinate[LENGTH])
        out[n + j] = end[n + j] * (1 / (coordinate[LENGTH] * s[RATE]))
        error = _error(coordinate, point[j])
        away += error * error
        own = skip(residuals, 1 + 4 * j)
        own[0] = AWAY_COST**0.5 * root * error
        own[1] = DRIFT_COST**0.5 * (1 - coordinate[TURNS]) * root * error
        own[2] = SPEED_COST**0.5 * root * point[n + j]
        own[3] = s[BOUND_WEIGHT] * _beyond(_at_joint(s, j, point), coordinate[LOW], coordinate[HIGH])
    saturation = 1.0 / sqrt(away)
    for j in range(n):
        residuals[1 + 4 * j] *= saturation

    for k in range(m):
        motor = _motor(s, k)
        out[2 * n + k] += interval * controls[k]
        braking = minimum(torques[k] * _at_joint(s, int(motor[DRIVES]), skip(point, n)), 0.0)
        own = skip(residuals, 1 + 4 * n + 4 * k)
        own[0] = TORQUE_COST**0.5 * root * (torques[k] - motor[HOLDING])
        own[1] = ROUGHNESS_COST**0.5 * root * controls[k]
        own[2] = BRAKING_COST**0.5 * root * braking / sqrt(SLIGHT_POWER - braking)
        own[3] = s[BOUND_WEIGHT] * _beyond(torques[k] * (1 / motor[LIMIT]), -1.0, 1.0)


step_knot = Callback(_step_knot, STEP)
