"""Other ways to integrate classic double pendulums. Each takes rows q1, q2, v1, v2 and returns them later."""

import math

import numba
import numpy as np
from scipy.integrate import odeint

G = 9.81


def slopes_with(sin, cos):
    def slopes(q1, q2, v1, v2):
        s, c = sin(q1 - q2), cos(q1 - q2)
        first = -s * v2 * v2 - 2 * G * sin(q1)
        second = s * v1 * v1 - G * sin(q2)
        scale = 1 / (2 - c * c)
        return v1, v2, (first - c * second) * scale, (2 * second - c * first) * scale

    return slopes


scalar_slopes = slopes_with(math.sin, math.cos)
array_slopes = slopes_with(np.sin, np.cos)
jitted_slopes = numba.njit(scalar_slopes)


@numba.njit
def plain_njit(start, until, rate):
    rows = start.copy()
    h = 1 / rate
    for member in range(rows.shape[1]):
        q1, q2, v1, v2 = rows[:, member]
        for _ in range(round(until * rate)):
            a = jitted_slopes(q1, q2, v1, v2)
            b = jitted_slopes(q1 + h / 2 * a[0], q2 + h / 2 * a[1], v1 + h / 2 * a[2], v2 + h / 2 * a[3])
            c = jitted_slopes(q1 + h / 2 * b[0], q2 + h / 2 * b[1], v1 + h / 2 * b[2], v2 + h / 2 * b[3])
            d = jitted_slopes(q1 + h * c[0], q2 + h * c[1], v1 + h * c[2], v2 + h * c[3])
            q1 += h / 6 * (a[0] + 2 * (b[0] + c[0]) + d[0])
            q2 += h / 6 * (a[1] + 2 * (b[1] + c[1]) + d[1])
            v1 += h / 6 * (a[2] + 2 * (b[2] + c[2]) + d[2])
            v2 += h / 6 * (a[3] + 2 * (b[3] + c[3]) + d[3])
        rows[0, member], rows[1, member], rows[2, member], rows[3, member] = q1, q2, v1, v2
    return rows


def numpy_rk4(rows, until, rate):
    h = 1 / rate
    for _ in range(round(until * rate)):
        a = np.array(array_slopes(*rows))
        b = np.array(array_slopes(*(rows + h / 2 * a)))
        c = np.array(array_slopes(*(rows + h / 2 * b)))
        d = np.array(array_slopes(*(rows + h * c)))
        rows = rows + h / 6 * (a + 2 * (b + c) + d)
    return rows


def scipy_odeint(rows, until, tolerance):
    options = {"rtol": tolerance, "atol": tolerance, "mxstep": 10**7}
    ends = [odeint(lambda y, _: scalar_slopes(*y), start, [0, until], **options)[-1] for start in rows.T]
    return np.array(ends).T


def heyoka_equations():
    import heyoka

    variables = heyoka.make_vars("q1", "q2", "v1", "v2")
    return list(zip(variables, slopes_with(heyoka.sin, heyoka.cos)(*variables), strict=True))


def heyoka_batch(tolerance, batch):
    """Compiles here, so that only the integration is timed."""
    import heyoka

    integrator = heyoka.taylor_adaptive_batch(
        heyoka_equations(), np.zeros((4, batch)), tol=tolerance, fast_math=True
    )

    def run(start, until):
        rows = start.copy()
        for first in range(0, rows.shape[1], batch):
            integrator.set_time(0.0)
            integrator.state[:] = rows[:, first : first + batch]
            integrator.propagate_until(float(until))
            rows[:, first : first + batch] = integrator.state
        return rows

    return run


def extended_precision(start, until):
    """The true states, by heyoka in long double."""
    import heyoka

    long = np.longdouble
    integrator = heyoka.taylor_adaptive(heyoka_equations(), np.zeros(4, long), fp_type=long)
    rows = start.copy()
    for member in range(rows.shape[1]):
        integrator.time = long(0)
        integrator.state[:] = start[:, member]
        integrator.propagate_until(long(until))
        rows[:, member] = integrator.state
    return rows
