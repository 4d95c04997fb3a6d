"""How often the truth lies within a fit's errors, for made-up rigs of many sizes and frame rates."""

import numpy as np

import physics
from physics.fitting.fitting import fitting
from physics.fitting.measurement import Measurement
from physics.generators import result_of
from tests.made_up import measured_angles, ratios, swing

RIGS = 40
FRAME_RATES = (30, 30, 60, 120, 240)


def random_rig(random):
    """Link 1 is from 6 cm to 1 m long."""
    l1 = 10 ** random.uniform(-1.2, 0)
    l2 = l1 * random.uniform(0.5, 1.3)
    m2 = random.uniform(0.2, 2)
    first = {"m1": 1, "l1": l1, "lg1": random.uniform(0.4, 1) * l1, "i1": l1**2 / 14, "b1": 0.01 * l1**2}
    second = {"m2": m2, "l2": l2, "lg2": random.uniform(0.4, 1) * l2, "i2": m2 * l2**2 / 14}
    return first | second | {"b2": 0.003 * l1**2, "g": 9.81}


def main():
    random = np.random.default_rng(0)
    deviations = []
    for seed in range(RIGS):
        rig = random_rig(random)
        fps = FRAME_RATES[seed % len(FRAME_RATES)]
        motion = swing(random.uniform(4, 10), fps, tuple(random.uniform(1, 2.8, 2)), rig=rig)
        q = measured_angles(motion, seed, random.uniform(0.002, 0.015), tilt=0.04, gaps=4, slips=3)
        fit = result_of(fitting(physics.DoublePendulum(), Measurement(motion.t, q, tilt=True)))
        truth = ratios(rig)
        if fit.fits:
            deviations.append(
                [(value - truth[name]) / error for name, (value, error) in fit.combinations.items()]
            )
    print(f"{len(deviations)} of {RIGS} rigs were fitted with no warning")
    for errors, claimed in ((1, 0.683), (2, 0.954), (3, 0.997)):
        print(
            f"within {errors} errors: {np.mean(np.abs(deviations) < errors):.1%}, for a claimed {claimed:.1%}"
        )


if __name__ == "__main__":
    main()
