"""A scene in motion, and the edits that can be made to it."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from math import sqrt
from typing import Self, TypeVarTuple

import numpy as np
from numpy.typing import NDArray

from app.run.build import build_dynamics, motors_of
from app.run.controller_file.sampling import Sampler
from app.run.motors import JointTwist, MotorState, Point, WritingTime, aimed, handle_of, same_path
from app.run.plan_state import PlanState
from app.run.posing import posed, posed_rates
from app.run.readings import LeadEnergies, MotorReader, MotorReadings
from app.run.resumable import WORK_PER_PIECE
from app.scene.compare import Comparison
from app.scene.ensemble import Ensemble
from app.scene.scene import Scene
from app.scene.start import TimedState
from physics.arrays import WORK_ROW, Array, coordinates, ensemble_of, rates, with_variants, without_variants
from physics.control.reference import Reference
from physics.forces.hand import Hand
from physics.forces.memory import Remembered
from physics.integrate.energy_watch import Report, StepFault
from physics.integrate.solver import Solver
from physics.mechanisms.joint_limits import move_within_limits
from physics.mechanisms.mechanism import Mechanism

TWIN_GAP = 1e-4  # rad or m between the lead and its first twin, twice that for the second, and so on

Members = NDArray[np.intp]
Choice = Callable[[int], Members]  # which to hold, of so many members; the lead comes first
Arguments = TypeVarTuple("Arguments")  # not translated


class Simulation:
    """It holds the sample and whichever members `choose` picks. The choice never changes a path."""

    solver: Solver

    def __init__(self, scene: Scene, choose: Choice = np.arange, report: Report | None = None) -> None:
        self.scene = scene
        self.hand: Hand | None = None
        self.twins = 0
        self.met_wall = False  # whether any pose so far has stopped at a wall
        self.motor_state = MotorState.at_start(scene)
        self._choose = choose
        self._report = report
        self._rows = ensemble_of(scene.q, scene.v)
        self.remembered: Remembered | None = None  # by the controller, for the members of `_rows`
        self._sampler: Sampler | None = None  # under a controller file
        self._now = scene.t  # when the solver's grid last started
        self.initial_energies = LeadEnergies.of(scene.mechanism, self._rows, scene.t)
        # The initial kinetic energy plus the most that the work has been at any edit.
        self.most_energy_given = self.initial_energies.kinetic
        self._spawn_copies()
        self._restart_solver()
        self._note_edit()

    @property
    def count(self) -> int:
        return 1 if self.hand else self.scene.ensemble.count + self.twins

    @property
    def dt(self) -> float:
        return self.solver.dt

    @property
    def writing(self) -> WritingTime | None:
        return self.motor_state.writing(self.scene.control)

    def step_towards(self, t: float, work: int | None = None) -> bool:
        """Spend about `work` member-stages, or the solver's usual amount, towards t. True once there."""
        if t <= self._now:
            return True
        delay = self.scene.control.delay
        if self._now < delay <= t:
            if not self._step_solver(delay, work):
                return False
            self._use_rows(self.solver.full_at(delay))
            self._now = delay
            self._restart_path()
            watch = self.solver.watch
            self._restart_solver()
            self.solver.watch = watch
        if t > self._now and (sampler := self._sampler) and sampler.is_due_by(t):
            if self._step_solver(sampler.due, work):
                self._sampler = sampler.after_next(self.solver, self.scene.control)
            return False
        return self._step_solver(t, work)

    @property
    def energy_fault(self) -> StepFault | None:
        """Since the copies were last spawned, or the method or step was changed."""
        return self.solver.watch.fault

    def start_choosing_step(self) -> None:
        """Raises Runaway if a short piece of work shows that the motion is too fast to follow."""
        self.solver.step_towards(self._now, WORK_PER_PIECE)

    def _step_solver(self, t: float, work: int | None) -> bool:
        return self.solver.step_towards(t) if work is None else self.solver.step_towards(t, work)

    def rows_at(self, t: float) -> Array:
        full = self.full_at(t)  # which may bring another solver
        return self.solver.stepper.rows_of(full)

    def full_at(self, t: float) -> Array:
        """With the controller's memory."""
        self._advance(t)
        return self.solver.full_at(t)

    def torques_at(self, t: float) -> Array:
        """What the joints' motors apply at t, or hold from t on, for the members of `rows_at`."""
        return self._solver_holding(t).torques_at(t)

    @property
    def reference(self) -> Reference | None:
        """What the motors are following now."""
        return self._motor_reader.reference

    def chosen_torques(self, t: float) -> Array:
        """`torques_at`, for the `members`."""
        return self.torques_at(t).take(self._columns(self.members), axis=1)

    def motor_readings(self, t: float) -> MotorReadings:
        solver = self._solver_holding(t)
        return self._motor_reader.read(solver, t)

    def _solver_holding(self, t: float) -> Solver:
        """With the torques that act from t on. A file's sample at an edit is otherwise taken on leaving."""
        self._advance(t)
        sampler = self._sampler
        if not (sampler and sampler.is_due_by(t) and sampler.has_next_torque):
            return self.solver
        solver = self.solver.copy()
        sampler.after_next(solver, self.scene.control)
        return solver

    def _advance(self, t: float) -> None:
        while not self.step_towards(t):
            pass

    @property
    def members(self) -> Members:
        """Those that were chosen, then the twins."""
        return self._with_twins(self._choose(self._spawned))

    def chosen(self, t: float) -> Array:
        """A copy of the rows of `members` at t."""
        return self.rows_at(t).take(self._columns(self.members), axis=1)

    def copy(self) -> Self:
        other = copy(self)
        other.solver = self.solver.copy()
        other._use_rows(other.solver.full)
        return other

    def with_members(self, choose: Choice = np.arange) -> Self:
        """With any choice of members. Only right while it is `just_spawned` and has not moved."""
        whole = copy(self)
        whole._choose = choose
        whole._spawn_copies()
        whole._restart_solver()
        return whole

    def narrowed(self, choose: Choice) -> Self:
        """A copy with a choice from the members that it holds."""
        fewer = copy(self)
        fewer._choose = choose
        fewer._held = np.union1d(choose(self._spawned), self._sample)
        full = self.solver.full.take(self._columns(self._with_twins(fewer._held)), axis=1)
        fewer.solver = self.solver.with_rows(full, fewer._columns(self.sample_members))
        fewer._use_rows(full)
        return fewer

    def with_rows(self, full: Array) -> Self:
        """The whole ensemble, given every member's full rows at the solver's time."""
        whole = copy(self)
        whole._choose = np.arange
        whole._held = np.arange(self._spawned)
        whole.solver = self.solver.with_rows(full, self.sample_members)
        whole._use_rows(full)
        return whole

    def edit(self, t: float, edit: Callable[[Self, *Arguments], None], *arguments: *Arguments) -> None:
        """Make one of the edits below at exactly t. The solver's grid starts again from there."""
        full = self.full_at(t)
        self._use_rows(full)
        self.solver.watch.check_features(self.solver.stepper, full, t, self.solver.latest_dt or 0.0)
        self._now = t
        self.just_spawned = False
        watch = self.solver.watch
        settings = self.scene.solver, self.count
        edit(self, *arguments)
        given = self.initial_energies.kinetic + self._rows[WORK_ROW, 0]
        self.most_energy_given = max(self.most_energy_given, given)
        self._restart_solver()
        self._note_edit()
        # Edits book their energy as work, so the members' balances carry on, unless they were replaced.
        if not self.just_spawned and settings == (self.scene.solver, self.count):
            self.solver.watch = watch

    # Edits

    def grab(self, part: int, fraction: float) -> None:
        """Gathers the copies, since a spring on each would merge them for good."""
        mechanism = self.scene.mechanism
        held = mechanism.held_point(part, fraction, self._rows, self._now)
        self.hand = Hand.grabbing(mechanism, part, fraction, held)
        self._note_disturbance()
        self._spawn_copies()

    def pull(self, target: Point) -> None:
        if self.hand:
            self.hand = self.hand.moved(target)

    def pose(self, target: Point, snap: bool) -> None:
        self.pull(target)
        if self.hand:
            q, met_wall = posed(
                self.scene.mechanism, self.hand, np.array(self._lead_state.q), snap, self._now
            )
            self.met_wall |= met_wall
            self.place(q, posed_rates(self.scene.mechanism, target))

    def release(self) -> None:
        self.hand = None
        self._spawn_copies()

    def place(self, q: Array, v: Array) -> None:
        self._rows = without_variants(self._rows[:, :1]).copy()
        before = self._energy()
        coordinates(self._rows)[:, 0] = q
        rates(self._rows)[:, 0] = v
        self._count_as_work(before)
        self.remembered = None
        self._spawn_copies()
        self._restart_path()
        self.set_plan(PlanState())

    def shift(self, lead: Array) -> None:
        """Put the lead there, with that work and heat, and keep each copy's offset from it."""
        if self._is_varied:
            lead = with_variants(lead, 0)
        self._rows += lead - self._rows[:, :1]
        self._rows[:, :1] = lead
        self.solver.watch.forget_balances()

    def kick(self, sign: int, like: Mechanism | None = None) -> None:
        """As hard as suits its own mechanism, or the one given."""
        mechanism = like or self.scene.mechanism
        frequency = sqrt(abs(mechanism.g) / mechanism.reach)
        push = sign * (max(frequency, 0.3) if frequency else 2.0)
        before = self._energy()
        for rate, coordinate in zip(rates(self._rows), mechanism.coordinates, strict=True):
            rate += push if coordinate.is_angle else push * mechanism.reach / 4
        self._count_as_work(before)
        self._note_disturbance()

    def spawn(self, ensemble: Ensemble) -> None:
        self.scene = replace(self.scene, ensemble=ensemble)
        self.twins = 0
        self._spawn_copies()

    def perturb(self, twins: int = 1) -> None:
        numbers = range(self.twins + 1, self.twins + 1 + twins)
        self.twins += twins
        if not self.hand:
            self._rows = np.hstack([self._rows, self._twin_rows(numbers)])

    def adopt(self, scene: Scene) -> None:
        """Carry on under other settings. Energy that comes with new parameters counts as work."""
        if scene.ensemble.count != self.scene.ensemble.count:  # copies drawn from a fit suit only its values
            self.spawn(scene.ensemble)
        previous = self.scene.control
        self.set_plan(self.motor_state.plan_state.after_change(self.scene, scene, self._now))
        unreachable_target = self.motor_state.unreachable_target
        if scene.mechanism != self.scene.mechanism:
            scene.mechanism.check_poses(without_variants(self._rows[:, :1]), self._now)
            before = self._energy()
            self.scene = scene
            move_within_limits(scene.mechanism, self._rows)
            self._count_as_work(before)
            if hand := self.hand:
                self.hand = Hand.grabbing(scene.mechanism, hand.part, hand.fraction, hand.target)
        self.scene = scene
        self.motor_state = self.motor_state.after(previous, scene.control, self._lead_state)
        if not same_path(previous, scene.control):
            self._forget_departure()
        if scene.control.elbow != previous.elbow:
            self.aim(unreachable_target or handle_of(scene.control, scene.mechanism, self._now))

    def aim(self, point: Point) -> None:
        control, out_of_reach = aimed(self.scene.control, self.scene.mechanism, point, self._now)
        self.adopt(replace(self.scene, control=control))
        self.motor_state = replace(self.motor_state, unreachable_target=out_of_reach)

    def twist(self, twist: JointTwist) -> None:
        self.motor_state = replace(self.motor_state, twist=twist)
        self._note_disturbance()

    def set_plan(self, state: PlanState, compared: Comparison | None = None) -> None:
        """One for a compared run only passes through the script, which that run follows."""
        if compared is None:
            self.motor_state = replace(self.motor_state, plan_state=state)

    def start_from(self, scene: Scene) -> None:
        """Adopt a new start, and put the mechanism there."""
        self.adopt(scene)
        self._forget_departure()
        self.place(np.array(scene.q), np.array(scene.v))

    # What edits are made of

    @property
    def _spawned(self) -> int:
        """How many members there are besides the twins."""
        return 1 if self.hand else self.scene.ensemble.count

    @property
    def _is_varied(self) -> bool:
        return self.scene.mechanism.variation is not None and not self.hand

    @property
    def _sample(self) -> Members:
        """Without the twins."""
        return np.arange(1) if self.hand else self.scene.ensemble.sample(self.scene.mechanism)

    @property
    def _lead_state(self) -> TimedState:
        return TimedState.of(self._rows, self._now)

    def _use_rows(self, full: Array) -> None:
        """Have edits act on these full rows of the solver's."""
        self._rows = self.solver.stepper.rows_of(full)
        self.remembered = self.solver.stepper.remembered(full)

    def _restart_path(self) -> None:
        state = self._lead_state
        self.motor_state = replace(self.motor_state, departure=state, engaged=state)

    def _note_disturbance(self) -> None:
        if self.scene.control.needs_plan:
            self.set_plan(self.motor_state.plan_state.after_disturbance(self._now))

    def _forget_departure(self) -> None:
        """So that a restart of the run sets out on the new path from its beginning."""
        self.scene = replace(self.scene, control=replace(self.scene.control, departure=()))

    def _energy(self) -> Array:
        total: Array = self.scene.mechanism.energies(self._rows, self._now).sum(axis=0)
        return total

    def _count_as_work(self, energy_before: Array) -> None:
        self._rows[WORK_ROW] += self._energy() - energy_before

    def _note_edit(self) -> None:
        """The time and the sample's rows, for scales that hold until the next edit."""
        self.after_edit = self._now, self._rows[:, self.solver.sample_columns]

    def _spawn_copies(self) -> None:
        """Replace the copies with fresh ones around the lead, which stays as it is."""
        self._rows = without_variants(self._rows[:, :1]).copy()
        self.remembered = self.remembered and self.remembered.of_lead()
        self.just_spawned = True
        is_held = np.zeros(self._spawned, bool)
        is_held[self._choose(self._spawned)] = True
        is_held[self._sample] = True
        self._held = np.flatnonzero(is_held)
        if self.count == 1:
            return
        members = np.append(self._held, np.zeros(self.twins, np.intp)) if self.twins else self._held
        self._rows = self.scene.ensemble.spawned(self.scene.mechanism, self._rows, members)
        self._rows[:, len(self._held) :] = self._twin_rows(range(1, self.twins + 1))

    def _with_twins(self, members: Members) -> Members:
        return np.append(members, np.arange(self._spawned, self.count))

    def _columns(self, members: Members) -> Members:
        return self._held.searchsorted(members) + np.maximum(0, members - self._spawned)

    def _twin_rows(self, numbers: range) -> Array:
        twins = np.repeat(self._rows[:, :1], len(numbers), axis=1)
        coordinates(twins)[:] += TWIN_GAP * np.array(numbers)
        return twins

    def _restart_solver(self) -> None:
        scene = self.scene
        self.sample_members = self._with_twins(self._sample)
        self.motors = motors_of(scene, self.motor_state, self._now)
        self._sampler = Sampler.of(scene, self._now, self._sampler)
        if self._now < scene.control.delay:
            # Its kernels are prepared now, rather than in the middle of a frame.
            later = build_dynamics(scene, self.motor_state, scene.control.delay)
            MotorReader(later.stepper, later.forces)
        dynamics = build_dynamics(scene, self.motor_state, self._now, self.hand, self.count)
        columns = self._columns(self.sample_members)
        self.dynamics = dynamics
        stepper = dynamics.stepper
        self._motor_reader = MotorReader(stepper, self.motors)
        members = self._with_twins(self._held) if stepper.memory else None
        full = stepper.with_memory(self._rows, self._now, members, self.remembered)
        self.solver = Solver(
            stepper, full, dynamics.dt, self._now, columns, dynamics.count, self._report, already_full=True
        )
        self._use_rows(self.solver.full)
