"""What dry friction and limits cost, and how well the energy balances under them.

python -m tests.benchmarks.joints
"""

from time import process_time

import numpy as np

from physics import TwoLinkArm
from physics.arrays import ensemble_of
from physics.chaos.dynamics import Dynamics
from physics.integrate.balance import balances

SECONDS = 2
DRY = {"c1": 1.0, "c2": 0.5}
LIMITS = {"travel1": 3.0, "travel2": 2.0}
CASES = {"neither": {}, "dry friction": DRY, "limits": LIMITS, "both": DRY | LIMITS}


def measured(arm, count):
    """The processor's seconds for each simulated one, and the largest error in joules."""
    rows = ensemble_of(np.add([1.0, 0.0], np.linspace(0, 0.3, count)[:, None]))
    solver = Dynamics(arm, count=count).solver(rows)
    solver.advance(0.001)
    began = process_time()
    last = solver.rows_at(SECONDS)
    cost = (process_time() - began) / SECONDS
    return cost, np.abs(balances(arm, last, SECONDS) - balances(arm, rows, 0)).max()


def main():
    print("| the joints have | one arm, for each simulated second | error | 1,000 arms | error |")
    print("| --- | --- | --- | --- | --- |")
    for name, parameters in CASES.items():
        results = (measured(TwoLinkArm(**parameters), count) for count in (1, 1000))
        print(f"| {name} |", *(f"{cost:.2g} s | {error:.0e} J |" for cost, error in results))


if __name__ == "__main__":
    main()
