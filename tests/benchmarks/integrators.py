"""Cost against error for Swinglab and its peers, on the same work in one run.

    python -m tests.benchmarks.integrators [CHART.png]

The work is 1,024 classic members, 1e-8 rad apart, for 15 s. The error is the worst of either angle at
5 s, over every 32nd member, against extended precision. Contenders take turns, and each keeps its best time.
"""

import sys
from collections import defaultdict
from contextlib import contextmanager
from functools import partial
from time import perf_counter

import numpy as np

import physics
from physics.compiled import threads
from tests.benchmarks import peers

MEMBERS, DURATION, ROUNDS = 1024, 15, 5
ACCURACIES = 1e-5, 1e-8, 1e-11
PENDULUM = physics.DoublePendulum()


def classic(members):
    rows = np.zeros((4, members))
    rows[:2] = 2 * np.pi / 3 + 1e-8 * np.arange(members)
    return rows


def swinglab(rows, until, rate, method="rk4"):
    run = physics.simulate(PENDULUM, rows[:2].T, rows[2:].T, [until], method=method, dt=1 / rate)
    return np.vstack([run.q[0].T, run.v[0].T])


def contenders():
    """Name, setting, the function, and the share of the members that it is timed on."""
    for rate in (120, 140, 160, 240, 480, 960, 3840):
        yield "Swinglab rk4", f"1/{rate} s", partial(swinglab, rate=rate), 1
    for rate in (16, 18, 19, 20, 24, 30, 36, 38, 40, 48, 60, 72, 76, 78, 80, 100, 120):
        yield "Swinglab rk8", f"1/{rate} s", partial(swinglab, rate=rate, method="rk8"), 1
    # Its order changes with the tolerance about every 0.87 of a decade, so halves of one try each order.
    for tolerance in 10.0 ** -np.arange(3.5, 14, 0.5):
        for batch in (4, 8, 16):
            yield "heyoka batch", f"{tolerance:.0e}, {batch} lanes", peers.heyoka_batch(tolerance, batch), 1
    for rate in (160, 240, 960):
        yield "plain @njit RK4", f"1/{rate} s", partial(peers.plain_njit, rate=rate), 1 / 8
    for rate in (160, 240):
        yield "NumPy RK4", f"1/{rate} s", partial(peers.numpy_rk4, rate=rate), 1
    for tolerance in (1e-7, 1e-10, 1e-13):
        yield "SciPy odeint", f"{tolerance:.0e}", partial(peers.scipy_odeint, tolerance=tolerance), 1 / 256


@contextmanager
def on_threads(count):
    before, threads.THREADS = threads.THREADS, count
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


def race():
    """For each contender, rows of (microseconds a member, error, setting)."""
    start = classic(MEMBERS)
    probes, jobs, errors, sizes = start[:, ::32].copy(), {}, {}, {}
    truth = peers.extended_precision(probes, 5)
    for name, setting, run, share in contenders():
        key, rows = (name, setting), start[:, :: round(1 / share)].copy()
        errors[key], sizes[key] = np.abs(run(probes, 5) - truth)[:2].max(), rows.shape[1]
        jobs[key] = partial(run, rows, DURATION)
    results = defaultdict(list)
    for key, seconds in best_times(jobs).items():
        results[key[0]].append((1e6 * seconds / sizes[key], errors[key], key[1]))
    return results


def chart(results, path):
    from matplotlib.figure import Figure

    figure = Figure((7, 4.2), layout="constrained")
    axes = figure.subplots()
    for name, rows in results.items():
        frontier = [
            row for row in sorted(rows) if not any(o[0] < row[0] and o[1] <= row[1] * 1.01 for o in rows)
        ]
        costs, errors, _ = zip(*frontier, strict=True)
        axes.loglog(errors, costs, "o-", markersize=3.5, label=name)
    axes.set(
        xlabel="angle error at 5 s (rad)", ylabel="µs for one member's 15 s, one core", xlim=(1e-3, 1e-14)
    )
    axes.grid(alpha=0.25)
    figure.legend(loc="outside right center", frameon=False)
    figure.savefig(path, dpi=130)


def main(chart_path=None):
    with on_threads(1):
        results = race()
    at_240 = {name: row[0] for name, rows in results.items() for row in rows if row[2] == "1/240 s"}
    for name, cost in at_240.items():
        ratio = cost / at_240["Swinglab rk4"]
        print(f"{name} at 1/240 s: {DURATION * 240 / cost:.1f} million steps/s, {ratio:.1f} times our cost")
    for accuracy in ACCURACIES:
        cheapest = {
            name: min(fit) for name, rows in results.items() if (fit := [r for r in rows if r[1] <= accuracy])
        }
        ours = min(row[0] for name, row in cheapest.items() if name.startswith("Swinglab"))
        print(f"\nerror {accuracy:g} or less")
        for name, (cost, error, setting) in cheapest.items():
            print(f"  {name:16} {cost:9.1f} µs  {cost / ours:7.2f} times  error {error:.1e}  at {setting}")

    if chart_path:
        chart(results, chart_path)
    scaling()


def scaling():
    def stepping(members, cores, until):
        rows = classic(members)

        def job():
            with on_threads(cores):
                swinglab(rows, until, 240)

        return job

    one, two = best_times({cores: stepping(100_000, cores, 2) for cores in (1, 2)}, 25).values()
    print(f"\n100,000 members, million steps/s: {48 / one:.0f} on one core, {48 / two:.0f} on two")
    print(f"two cores against one: {one / two:.2f} times")
    for members, seconds in best_times({n: stepping(n, 2, 1) for n in (10**5, 10**6, 10**7)}, 3).items():
        print(f"{members:>10,} members for 1 s: {1e9 * seconds / members / 240:.2f} ns a step")


if __name__ == "__main__":
    main(*sys.argv[1:])
