"""A scene in motion, and the edits that can be made to it."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from math import radians, sqrt
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from app.run.build import build_dynamics
from app.run.motors import MotorState, Point, TimedState, aimed, handle_of, motor_readings_of
from app.scene.ensemble import Ensemble
from app.scene.scene import Scene
from physics.arrays import WORK_ROW, Array, coordinates, ensemble_of, rates
from physics.forces.hand import Hand
from physics.integrate.solver import Solver, sample_of
from physics.kinematics import inverse_kinematics

TWIN_GAP = 1e-4  # rad or m between the lead and its first twin, twice that for the second, and so on
SNAP = radians(5)

Members = NDArray[np.intp]
Choice = Callable[[int], Members]  # which to hold, of so many members; the lead comes first
Edit = Callable[..., None]  # one of Simulation's methods under "Edits"


class Simulation:
    """It holds the scouts and whichever members `choose` picks. The choice never changes a path."""

    def __init__(self, scene: Scene, choose: Choice = np.arange) -> None:
        self.scene, self._choose = scene, choose
        self.hand: Hand | None = None
        self.twins = 0
        self._rows, self._now = ensemble_of(scene.q, scene.v), 0.0
        self.motor_state = MotorState.at_start(scene)
        kinetic, potential = scene.mechanism.energies(self._rows)[:, 0].tolist()
        self.first_energy = kinetic + potential
        self._first_kinetic = self.most_put_in = kinetic
        self._scatter()
        self._resume()

    @property
    def count(self) -> int:
        return 1 if self.hand else self.scene.ensemble.count + self.twins

    @property
    def dt(self) -> float:
        return self.solver.dt

    def step_towards(self, t: float, *work: int) -> bool:
        """A short burst of work towards t. True once there."""
        if self._now < (delay := self.scene.control.delay) <= t:
            if not self.solver.step_towards(delay, *work):
                return False
            self._rows, self._now = self.solver.rows_at(delay), delay
            self._set_out()
            self._resume()
        return self.solver.step_towards(t, *work)

    def rows_at(self, t: float) -> Array:
        while not self.step_towards(t):
            pass
        return self.solver.rows_at(t)

    @property
    def members(self) -> Members:
        """Those that were chosen, then the twins."""
        return np.append(self._choose(self._spawned), np.arange(self._spawned, self.count))

    def chosen(self, t: float) -> Array:
        """A copy of the rows of `members` at t."""
        return self.rows_at(t).take(self._columns(self.members), axis=1)

    def copy(self) -> Self:
        twin = copy(self)
        twin.solver = self.solver.copy()
        twin._rows = twin.solver.rows
        return twin

    def with_everyone(self) -> Self:
        """The whole ensemble. Only right while it is `just_spawned` and has not moved."""
        full = copy(self)
        full._choose = np.arange
        full._scatter()
        full._resume()
        return full

    def edit(self, t: float, edit: Edit, *arguments: Any) -> None:
        """Make the edit at exactly t; the solver's grid starts again from there."""
        self._rows, self._now, self.just_spawned = self.rows_at(t), t, False
        edit(self, *arguments)
        self.most_put_in = max(self.most_put_in, self._first_kinetic + self._rows[WORK_ROW, 0])
        self._resume()

    # Edits

    def grab(self, part: int, fraction: float) -> None:
        """Gathers the copies, since a spring on each would merge them for good."""
        mechanism = self.scene.mechanism
        ((x, y),) = mechanism.point_on(part, fraction, coordinates(self._rows).T[:1], self._now).tolist()
        self.hand = Hand.grabbing(mechanism, part, fraction, (x, y))
        self._scatter()

    def pull(self, target: Point) -> None:
        self.hand = self.hand and self.hand.moved(target)

    def pose(self, target: Point, snap: bool) -> None:
        if self.hand:
            mechanism, hand = self.scene.mechanism, self.hand
            near = self._state.q
            q = inverse_kinematics(
                mechanism, target, near, part=hand.part, fraction=hand.fraction, t=self._now
            ).q
            if snap:
                q = np.where([each.is_angle for each in mechanism.coordinates], np.round(q / SNAP) * SNAP, q)
            self.pull(target)
            self.place(q, np.zeros_like(q))

    def release(self) -> None:
        self.hand = None
        self._scatter()

    def place(self, q: Array, v: Array) -> None:
        self._rows = self._rows[:, :1].copy()
        before = self._energy()
        coordinates(self._rows)[:, 0], rates(self._rows)[:, 0] = q, v
        self._book(before)
        self._scatter()
        self._set_out()

    def shift(self, lead: Array) -> None:
        """Put the lead there, ledger and all, and keep each copy's offset from it."""
        self._rows += lead - self._rows[:, :1]
        self._rows[:, :1] = lead

    def kick(self, sign: int) -> None:
        mechanism = self.scene.mechanism
        swing = sqrt(abs(mechanism.values["g"]) / mechanism.reach)
        push = sign * (max(swing, 0.3) if swing else 2.0)
        before = self._energy()
        for rate, coordinate in zip(rates(self._rows), mechanism.coordinates, strict=True):
            rate += push if coordinate.is_angle else push * mechanism.reach / 4
        self._book(before)

    def spawn(self, ensemble: Ensemble) -> None:
        self.scene, self.twins = replace(self.scene, ensemble=ensemble), 0
        self._scatter()

    def perturb(self) -> None:
        self.twins += 1
        if not self.hand:
            self._rows = np.hstack([self._rows, self._twins(range(self.twins, self.twins + 1))])

    def adopt(self, scene: Scene) -> None:
        """Carry on under other settings. Energy that comes with new parameters is booked as work."""
        previous, hand, wish = self.scene, self.hand, self.motor_state.wish
        if scene.mechanism != previous.mechanism:
            scene.mechanism.check_poses(self._rows[:, :1], self._now)
            before, self.scene = self._energy(), scene
            self._book(before)
            self.hand = hand and Hand.grabbing(scene.mechanism, hand.part, hand.fraction, hand.target)
        self.scene, self.motor_state = (
            scene,
            self.motor_state.after(previous.control, scene.control, self._state),
        )
        if scene.control.elbow != previous.control.elbow:
            self.aim(wish or handle_of(scene.control, scene.mechanism, self._now))

    def aim(self, point: Point) -> None:
        control, wish = aimed(self.scene.control, self.scene.mechanism, point, self._now)
        self.adopt(replace(self.scene, control=control))
        self.motor_state = replace(self.motor_state, wish=wish)

    def twist(self, twist: tuple[int, int]) -> None:
        self.motor_state = replace(self.motor_state, twist=twist)

    def start_from(self, scene: Scene) -> None:
        """Adopt a new start, and put the mechanism there."""
        self.adopt(scene)
        self.place(np.array(scene.q), np.array(scene.v))

    # What edits are made of

    @property
    def _spawned(self) -> int:
        return 1 if self.hand else self.scene.ensemble.count

    @property
    def _state(self) -> TimedState:
        return TimedState.of(self._rows, self._now)

    def _set_out(self) -> None:
        self.motor_state = replace(self.motor_state, departure=self._state, engaged=self._state)

    def _energy(self) -> Array:
        return self.scene.mechanism.energies(self._rows, self._now).sum(axis=0)

    def _book(self, energy_before: Array) -> None:
        self._rows[WORK_ROW] += self._energy() - energy_before

    def _scatter(self) -> None:
        """Replace the copies with fresh ones around the lead, which stays as it is."""
        self._rows, self.just_spawned, spawned = self._rows[:, :1].copy(), True, self._spawned
        held = np.zeros(spawned, bool)
        held[self._choose(spawned)] = held[sample_of(spawned)] = True
        self._held = np.flatnonzero(held)
        if self.count > 1:
            twins, copies = self._twins(range(1, self.twins + 1)), len(self._held)
            self._rows = np.repeat(self._rows, copies + self.twins, axis=1)
            self._rows[:WORK_ROW, :copies] += self.scene.ensemble.displacements(
                self.scene.mechanism, self._held
            )
            self._rows[:, copies:] = twins

    def _columns(self, members: Members) -> Members:
        return self._held.searchsorted(members) + np.maximum(0, members - self._spawned)

    def _twins(self, numbers: range) -> Array:
        twins = np.repeat(self._rows[:, :1], len(numbers), axis=1)
        coordinates(twins)[:] += TWIN_GAP * np.array(numbers)
        return twins

    def _resume(self) -> None:
        scene, count = self.scene, self.count
        self.sample_members = np.append(sample_of(self._spawned), np.arange(self._spawned, count))
        self.motors = self.motor_state.motors(scene.control, self._now)
        if self._now < scene.control.delay:
            for force in scene.forces:
                force.kernel.prepare()  # now, rather than in the middle of a frame
        self.motor_readings = motor_readings_of(scene.mechanism, self.motors)
        self.dynamics = build_dynamics(scene, self.motor_state, self._now, self.hand, count)
        self.solver = Solver(
            self.dynamics.stepper,
            self._rows,
            scene.solver.dt,
            self._now,
            self._columns(self.sample_members),
            count,
        )
