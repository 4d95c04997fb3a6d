"""The linear-quadratic regulator: tau = torque + the holding torque - K (x - target)."""

from functools import cached_property
from math import sqrt

import numpy as np

from physics.arrays import Array
from physics.control.law import Law
from physics.control.lqr_design import LqrDesign, design_lqr
from physics.control.state_feedback import apply_state_feedback
from physics.errors import NotApplicable
from physics.forces.force import Demand
from physics.linear.feedback import Feedback
from physics.linear.sampling import sampled_poles
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import N_, tr

CHANGES_WITH_TIME = N_("the system changes with time, and LQR is designed for it as it is at t = 0")


class LqrLaw(Law):
    kernel = apply_state_feedback
    mechanism: Mechanism

    @cached_property
    def design(self) -> LqrDesign:
        return design_lqr(self.given, self.mechanism)

    def own_settings(self) -> Array:
        design = self.design
        feed_forward = design.torque + self.per_joint("torque")
        return np.concatenate([design.target, feed_forward, design.wraps, self._gain().ravel()])

    def demand(self, rows: Array, t: float) -> Demand:
        """From the gain at the members' poses, where it may act far faster than at the target."""
        masses = np.nan_to_num([*self.mechanism.mass_matrices(rows, t), self.design.model.mass])
        responses = np.linalg.pinv(masses, hermitian=True) @ self.mechanism.joints.T @ self._gain()
        stiffness, damping = (
            np.abs(np.linalg.eigvals(each)).max() for each in np.split(responses, 2, axis=2)
        )
        return Demand(frequency=sqrt(stiffness), decay=float(damping), needs_trial_steps=True)

    def cautions(self) -> list[str]:
        found = [tr(CHANGES_WITH_TIME)] if self.design.model.changes_with_time else []
        return found + self._sampling_cautions()

    def _sampling_cautions(self) -> list[str]:
        """The gain is that of a continuous controller, whatever the rate."""
        sampling = self.given.sampling
        if not sampling:
            return []
        model = self.design.model
        loop = Feedback(model.A, model.B, -self.design.K, np.empty((0, len(model.A))))
        try:
            poles = sampled_poles(loop, sampling.rate, sampling.latency)
        except NotApplicable as refusal:
            return [tr("the sampled loop may be unstable: {reason}", reason=refusal)]
        if (poles.real <= 0).all():
            return []
        if not sampling.latency:
            return [
                tr(
                    "the loop is unstable when it is sampled at {rate:g} Hz; raise the rate",
                    rate=sampling.rate,
                )
            ]
        return [
            tr(
                "the loop is unstable when it is sampled at {rate:g} Hz with a latency of "
                "{latency:g} s; raise the rate, or shorten the latency",
                rate=sampling.rate,
                latency=sampling.latency,
            )
        ]

    def wraps(self) -> Array:
        return np.asarray(self.design.wraps, float)

    def _gain(self) -> Array:
        """With a row for every joint."""
        n = self.mechanism.size
        gain = np.zeros((n, 2 * n))
        gain[self.given.driven(n)] = self.design.K
        return gain
