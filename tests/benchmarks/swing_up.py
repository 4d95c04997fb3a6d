"""The swing-up: its score by RealAIGym's rules, how wrong its model may be, and ten random rigs.

python -m tests.benchmarks.swing_up

The rules are those of the benchmark simulation_v2 in github.com/dfki-ric-underactuated-lab/double_pendulum.
The exit status is 1 if a score does not beat the leaderboard's best, or a random rig does not swing up.
"""

import sys
import warnings
from dataclasses import replace
from math import pi
from time import process_time

import numpy as np

import physics
from app.scene.storage import load_scene

LEADERBOARD = {"acrobot": 0.655, "pendubot": 0.682}  # its best, in September 2025
SAMPLE = 0.002
TIMES = SAMPLE * np.arange(5001)
HEIGHT = 0.9  # of the arm's length
NORMS = {"time": 20, "energy": 60, "torque cost": 20, "roughness": 0.1, "velocity cost": 400}

SHARES = np.arange(1, 51) / 100
AMOUNTS = {
    "b1": np.arange(1, 101) * 0.002,
    "b2": np.arange(1, 101) * 0.002,
    "c1": np.arange(1, 101) * 0.005,
    "c2": np.arange(1, 101) * 0.005,
    "payload": np.arange(1, 101) * 0.002,
}
LATENCIES = np.arange(1, 31) * SAMPLE
NOISES = np.arange(1, 21) * 0.05  # rad/s, on the speeds
NOISY_RUNS = 32


def planned(name):
    """The preset, and its controller with a plan."""
    scene = load_scene(name)
    (control,) = scene.control.forces(0.0, scene.q)
    return scene, control.planned(scene.mechanism, scene.q, scene.v)


def is_high(arm, q):
    return np.sin(q.cumsum(axis=-1)) @ [arm.l1, arm.l2] > HEIGHT * (arm.l1 + arm.l2)


def criteria(scene, control):
    """The five that the score is made of. The time is infinite if the tip does not end up high."""
    arm = scene.mechanism
    run = physics.simulate(arm, scene.q, scene.v, TIMES, dt=SAMPLE, control=control)
    q, v, torque = run.q, run.v, run.torque
    low = np.flatnonzero(~is_high(arm, q))
    return {
        "time": np.r_[TIMES, np.inf][low[-1] + 1],
        "energy": np.abs(torque[:-1] * np.diff(q, axis=0)).sum(),
        "torque cost": SAMPLE * (torque[:-1] ** 2).sum(),
        "roughness": np.diff(torque, axis=0).std(axis=0).sum(),
        "velocity cost": SAMPLE * (v[:-1] ** 2).sum(),
    }


def score(found):
    penalties = [np.tanh(pi * found[key] / norm) for key, norm in NORMS.items()]
    return np.isfinite(found["time"]) * (1 - np.mean(penalties))


def stay_up(arm, control, q, vary=None):
    """For each member, whether its tip is high for all of the last two seconds, by the lead's lengths."""
    run = physics.simulate(arm, q, times=TIMES[-1001::50], dt=SAMPLE, control=control, vary=vary)
    return is_high(arm, run.q).all(axis=0)


def most_tolerated(amounts, successes):
    """The last before the first failure."""
    failure = next((k for k, success in enumerate(successes) if not success), len(amounts))
    return np.r_[0, amounts][failure]


def print_tolerances(scene, control):
    arm = scene.mechanism

    def with_values(key, values):
        return stay_up(arm, control, scene.q, {key: np.r_[arm.values[key], values]})[1:]

    for key in ("m1", "m2", "l1", "lg2", "i1", "i2"):
        less, more = (
            most_tolerated(SHARES, with_values(key, arm.values[key] * (1 + sign * SHARES)))
            for sign in (-1, 1)
        )
        print(f"  {key}: -{less:.0%} to +{more:.0%} (tried to {SHARES[-1]:.0%})")
    for key, amounts in AMOUNTS.items():
        print(f"  {key}: {most_tolerated(amounts, with_values(key, amounts)):g} (tried to {amounts[-1]:g})")
    late = (stay_up(arm, replace(control, latency=each), scene.q) for each in LATENCIES)
    print(f"  latency: {most_tolerated(LATENCIES, late):g} s")
    starts = np.tile(scene.q, (NOISY_RUNS, 1))
    noisy = (stay_up(arm, replace(control, noise=[0, 0, each, each]), starts).all() for each in NOISES)
    print(f"  noise on the speeds: {most_tolerated(NOISES, noisy):g} rad/s (tried to {NOISES[-1]:g})")


def random_rig(seed):
    """An arm of 5 cm to 5 m and 10 g to 100 kg a link, and a motor that could about hold it level."""
    random = np.random.default_rng(seed)
    lengths = 10 ** random.uniform(-1.3, 0.7) * random.uniform(0.5, 1.5, 2)
    masses = 10 ** random.uniform(-2, 2) * random.uniform(0.5, 1.5, 2)
    centres = lengths * random.uniform(0.4, 1, 2)
    inertias = masses * lengths**2 * random.uniform(0, 0.1, 2)
    level_torque = 9.81 * (masses @ centres + masses[1] * lengths[0])
    frictions = level_torque * np.sqrt(lengths / 9.81) * random.uniform(0, 0.02, 2)
    values = {"l": lengths, "m": masses, "lg": centres, "i": inertias, "b": frictions}
    arm = physics.TwoLinkArm(**{f"{key}{k + 1}": each[k] for key, each in values.items() for k in range(2)})
    limit = level_torque * random.uniform(0.6, 1.5)
    return arm, physics.Controller("swing-up", [pi / 2, 0], passive=[1 + seed % 2], limit=limit)


def swings_up(arm, control):
    control = control.planned(arm, arm.hanging)
    run = physics.simulate(arm, arm.hanging, times=[3 * control.plan.duration], control=control)
    return bool((np.sin(run.q.cumsum()) > 0.999).all())


def main():
    warnings.simplefilter("ignore", physics.PhysicsWarning)  # of the members that fall
    passed = True
    planned("acrobot")  # so that compiling is not timed
    for name, record in LEADERBOARD.items():
        began = process_time()
        scene, control = planned(name)
        seconds = process_time() - began
        found = criteria(scene, control)
        passed &= score(found) > record
        print(f"{name}: score {score(found):.3f} against {record}, planned in {seconds:.1f} s of processor")
        print("  " + ", ".join(f"{key} {value:.3g}" for key, value in found.items()))
        print_tolerances(scene, control)
    for seed in range(10):
        arm, control = random_rig(seed)
        began = process_time()
        try:
            outcome = "up" if swings_up(arm, control) else "fell"
        except physics.NotApplicable:
            outcome = "no plan"
        passed &= outcome == "up"
        print(f"rig {seed}, {arm.reach:.2f} m long: {outcome}, in {process_time() - began:.1f} s")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
