"""A run under a controller file: when its samples fall, and where their torques come from.

Every playhead follows the scene's `TorqueRecord`. The file itself is asked only inside `asking`, on that one
thread, and only for a sample that the record lacks. So it sees each sample once, and in order.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from math import ceil
from typing import Self

import numpy as np

from app.scene.control import Control
from app.scene.controller_file import SampleTiming
from app.scene.scene import Scene
from app.scene.torque_record import TorqueRecord
from physics.arrays import Array, coordinates, rates
from physics.control.settings import ControlSettings
from physics.errors import NotApplicable, Runaway
from physics.forces.force import Force
from physics.forces.held import HeldTorques
from physics.integrate.lead_noise import lead_noise
from physics.integrate.solver import Solver
from physics.switches import rounding
from swinglab_language import tr

Ask = Callable[[float, Array, Array], Sequence[float]]  # the torque for t, q and v

_ask = ContextVar[Ask | None]("ask", default=None)


@contextmanager
def asking(ask: Ask) -> Iterator[None]:
    token = _ask.set(ask)
    try:
        yield
    finally:
        _ask.reset(token)


def file_motors(scene: Scene, t: float) -> tuple[Force, ...]:
    control = scene.control
    if not scene.controller or t < control.delay:
        return ()
    settings = ControlSettings("torque", limit=control.limit, passive=control.passive)
    limits = settings.limits(scene.mechanism.size)
    return (HeldTorques(SampleTiming.of(scene).rate, tuple(limits.tolist())),)


def check_foreseeable(controller: TorqueRecord | None) -> None:
    """For an instrument that runs ahead, or from other starts. Raises NotApplicable."""
    if controller:
        raise NotApplicable(
            tr("this instrument cannot know what {name} would do. M switches it off", name=controller.name)
        )


@dataclass(frozen=True)
class Sampler:
    """How far a simulation has got through a record."""

    record: TorqueRecord
    timing: SampleTiming
    measured: int  # the number of the next sample to take
    applied: int  # and of the next whose torque begins to act

    @classmethod
    def of(cls, scene: Scene, t: float, earlier: Self | None) -> Self | None:
        """From the time t on. The earlier one carries on if it still suits the scene."""
        if not scene.controller or t < scene.control.delay:
            return None
        timing = SampleTiming.of(scene)
        if earlier and earlier.record is scene.controller and earlier.timing == timing:
            return earlier
        first = ceil((t - rounding(t)) * timing.rate)
        return cls(scene.controller, timing, first, first)

    @property
    def due(self) -> float:
        """When the next sample is taken, or the next torque begins."""
        return min(self._sample_time, self._torque_time)

    def is_due_by(self, t: float) -> bool:
        return self.due <= t + rounding(t)

    @property
    def has_next_torque(self) -> bool:
        return self.record.holds(self.measured) or _ask.get() is not None

    def after_next(self, solver: Solver, control: Control) -> Self:
        """Do what is `due`, to a solver that has reached that time."""
        t = self.due
        sampler = self
        if self._sample_time == t:
            self._measure(solver, control)
            sampler = replace(self, measured=self.measured + 1)
        if self._torque_time == t:
            solver.hold(t, np.array(self.record.torque(self.applied)))
            sampler = replace(sampler, applied=self.applied + 1)
        return sampler

    @property
    def _sample_time(self) -> float:
        return self.measured / self.timing.rate

    @property
    def _torque_time(self) -> float:
        return self.applied / self.timing.rate + self.timing.latency

    def _measure(self, solver: Solver, control: Control) -> None:
        if self.record.holds(self.measured):
            return
        t = self._sample_time
        ask = _ask.get()
        if ask is None:
            raise Runaway(
                tr("there is no stored torque from {name} for t = {t:.6g} s", name=self.record.name, t=t)
            )
        rows = solver.rows_at(t)
        state = np.concatenate([coordinates(rows)[:, 0], rates(rows)[:, 0]])
        size = self.record.joints
        if np.any(control.noise):
            state += lead_noise(control.seed, self.measured, size) * control.noise
        self.record.add(self.measured, ask(t, state[:size], state[size:]))
