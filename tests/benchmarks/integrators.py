"""Cost against error for Swinglab and its peers, on the same work in one run.

    python -m tests.benchmarks.integrators [CHART.png]

The work is 1,024 classic members, 1e-8 rad apart, for 15 s. The error is the worst of either angle at
5 s, over every 32nd member, against extended precision. Contenders take turns, and each keeps its best time.
"""

import sys
import warnings
from collections import defaultdict
from collections.abc import Callable
from contextlib import contextmanager
from functools import partial
from time import perf_counter
from typing import NamedTuple

import numpy as np

import physics
from physics.compiled import threads
from tests.benchmarks import peers

MEMBERS = 1024
DURATION = 15
ROUNDS = 5
ACCURACIES = 1e-5, 1e-8, 1e-11
PENDULUM = physics.DoublePendulum()


class Contender(NamedTuple):
    name: str
    setting: str
    run: Callable
    share: float = 1  # of the members, on which it is timed


class Result(NamedTuple):
    cost: float  # microseconds for one member
    error: float
    setting: str


def classic(members):
    rows = np.zeros((4, members))
    rows[:2] = 2 * np.pi / 3 + 1e-8 * np.arange(members)
    return rows


def swinglab(rows, until, rate, method="rk4"):
    run = physics.simulate(PENDULUM, rows[:2].T, rows[2:].T, [until], method=method, dt=1 / rate)
    return np.vstack([run.q[0].T, run.v[0].T])


def contenders():
    for rate in (120, 140, 160, 240, 480, 960, 3840):
        yield Contender("Swinglab rk4", f"1/{rate} s", partial(swinglab, rate=rate))
    for rate in (16, 18, 19, 20, 24, 30, 36, 38, 40, 48, 60, 72, 76, 78, 80, 100, 120):
        yield Contender("Swinglab rk8", f"1/{rate} s", partial(swinglab, rate=rate, method="rk8"))
    # Its order changes with the tolerance about every 0.87 of a decade, so halves of one try each order.
    for tolerance in 10.0 ** -np.arange(3.5, 14, 0.5):
        for batch in (4, 8, 16):
            run = peers.heyoka_batch(tolerance, batch)
            yield Contender("heyoka batch", f"{tolerance:.0e}, {batch} lanes", run)
    for rate in (160, 240, 960):
        yield Contender("plain @njit RK4", f"1/{rate} s", partial(peers.plain_njit, rate=rate), share=1 / 8)
    for rate in (160, 240):
        yield Contender("NumPy RK4", f"1/{rate} s", partial(peers.numpy_rk4, rate=rate))
    for tolerance in (1e-7, 1e-10, 1e-13):
        run = partial(peers.scipy_odeint, tolerance=tolerance)
        yield Contender("SciPy odeint", f"{tolerance:.0e}", run, share=1 / 256)


@contextmanager
def on_threads(count):
    before = threads.THREADS
    threads.THREADS = count
    yield
    threads.THREADS = before


def best_times(jobs, rounds=ROUNDS):
    best = defaultdict(lambda: np.inf)
    for _ in range(rounds):
        for name, job in jobs.items():
            began = perf_counter()
            job()
            best[name] = min(best[name], perf_counter() - began)
    return best


def measure():
    """The results for each contender's name."""
    start = classic(MEMBERS)
    probes = start[:, ::32].copy()
    truth = peers.extended_precision(probes, 5)
    jobs = {}
    errors = {}
    members = {}
    for contender in contenders():
        rows = start[:, :: round(1 / contender.share)].copy()
        errors[contender] = np.abs(contender.run(probes, 5) - truth)[:2].max()
        members[contender] = rows.shape[1]
        jobs[contender] = partial(contender.run, rows, DURATION)
    results = defaultdict(list)
    for contender, seconds in best_times(jobs).items():
        cost = 1e6 * seconds / members[contender]
        results[contender.name].append(Result(cost, errors[contender], contender.setting))
    return results


def is_beaten(result, others):
    return any(other.cost < result.cost and other.error <= result.error * 1.01 for other in others)


def chart(results, path):
    from matplotlib.figure import Figure

    figure = Figure((7, 4.2), layout="constrained")
    axes = figure.subplots()
    for name, rows in results.items():
        best = [row for row in sorted(rows) if not is_beaten(row, rows)]
        axes.loglog([row.error for row in best], [row.cost for row in best], "o-", markersize=3.5, label=name)
    axes.set(
        xlabel="angle error at 5 s (rad)", ylabel="µs for one member's 15 s, one core", xlim=(1e-3, 1e-14)
    )
    axes.grid(alpha=0.25)
    figure.legend(loc="outside right center", frameon=False)
    figure.savefig(path, dpi=130)


def print_step_rates(results):
    costs = {name: row.cost for name, rows in results.items() for row in rows if row.setting == "1/240 s"}
    for name, cost in costs.items():
        ratio = cost / costs["Swinglab rk4"]
        print(f"{name} at 1/240 s: {DURATION * 240 / cost:.1f} million steps/s, {ratio:.1f} times our cost")


def print_cheapest(results, accuracy):
    cheapest = {}
    for name, rows in results.items():
        accurate = [row for row in rows if row.error <= accuracy]
        if accurate:
            cheapest[name] = min(accurate)
    ours = min(row.cost for name, row in cheapest.items() if name.startswith("Swinglab"))
    print(f"\nerror {accuracy:g} or less")
    for name, (cost, error, setting) in cheapest.items():
        print(f"  {name:16} {cost:9.1f} µs  {cost / ours:7.2f} times  error {error:.1e}  at {setting}")


def stepping_job(members, cores, until):
    rows = classic(members)

    def job():
        with on_threads(cores):
            swinglab(rows, until, 240)

    return job


def print_scaling():
    by_cores = {cores: stepping_job(100_000, cores, until=2) for cores in (1, 2)}
    one, two = best_times(by_cores, rounds=25).values()
    print(f"\n100,000 members, million steps/s: {48 / one:.0f} on one core, {48 / two:.0f} on two")
    print(f"two cores against one: {one / two:.2f} times")
    by_members = {members: stepping_job(members, cores=2, until=1) for members in (10**5, 10**6, 10**7)}
    for members, seconds in best_times(by_members, rounds=3).items():
        print(f"{members:>10,} members for 1 s: {1e9 * seconds / members / 240:.2f} ns a step")


def main(chart_path=None):
    warnings.simplefilter("ignore", physics.PhysicsWarning)  # some steps are too long on purpose
    with on_threads(1):
        results = measure()
    print_step_rates(results)
    for accuracy in ACCURACIES:
        print_cheapest(results, accuracy)
    if chart_path:
        chart(results, chart_path)
    print_scaling()


if __name__ == "__main__":
    main(*sys.argv[1:])
