import numpy as np
import pytest

import physics
from app.run.energy_balance import EnergyBalance
from app.run.force_balance import ForceBalance
from app.run.simulation import Simulation
from app.run.tracking import ideal_curves
from app.scene.storage import load_scene
from app.world import commands as do
from app.world.commands import Aim, ChooseJoint, SwitchMotors, Twist
from app.world.world import World
from physics.arrays import WORK_ROW, rates


def world_of(name, *overrides):
    return World(load_scene(name, overrides))


def tip(world):
    return world.mechanism.points(world.lead)[-1, :, 0]


@pytest.mark.parametrize("elbow, sign", [("up", -1), ("down", 1)])
def test_a_target_dragged_twice_round_never_jumps(elbow, sign):
    world = world_of("reach")
    targets = []
    world.apply(do.Set("control.elbow", elbow))
    for angle in np.linspace(0, 4 * np.pi, 80):
        world.apply(Aim(1.3 * np.cos(angle), 1.3 * np.sin(angle)))
        targets.append(world.scene.control.target)
    assert np.abs(np.diff(targets, axis=0)).max() < 0.17
    assert (sign * np.array(targets)[:, 1] > 0).all()
    world.run(240 * 6)
    assert tip(world) == pytest.approx([1.3, 0], abs=1e-6)


@pytest.mark.parametrize("name, reach", [("reach", 2), ("telescopic", 1.95), ("triple", 3)])
def test_an_unreachable_target_is_marked_and_approached(name, reach):
    world = world_of(name, "control.law=computed-torque")
    world.apply(Aim(-6, 8))
    world.run(240 * 4)
    assert world.simulation.motor_state.unreachable_target == (-6, 8)
    assert tip(world) == pytest.approx([-0.6 * reach, 0.8 * reach], abs=0.01)
    world.apply(Aim(1, 0.5))
    assert world.simulation.motor_state.unreachable_target is None


@pytest.mark.parametrize("name", ["reach", "classic"])
@pytest.mark.parametrize("path", ["step", "quintic", "circle"])
def test_a_true_model_follows_the_ideal_curves_and_a_wrong_one_does_not(name, path):
    deviations = []
    for model in (1, 1.3):
        world = world_of(name, "control.law=none", f"control.path={path}", f"control.model_mass={model}")
        world.run(100)
        world.apply(SwitchMotors())
        world.run(300)
        past = world.timeline.history.between(101 / 240, 9)
        ideal = ideal_curves(world.simulation, past["t"].copy())
        deviations.append(np.abs(past["motors"].transpose(1, 0, 2) - ideal).max(axis=(1, 2)))
    assert (deviations[0] < [1e-7, 1e-2]).all() and (deviations[1] > [1e-2, 1]).all()


def test_the_ensemble_fans_out_then_closes_up_and_the_window_agrees_with_simulate():
    world = world_of("gather", "ensemble.count=40")
    widths = []
    for seconds in (7.9, 8):
        world.run(round(240 * seconds))
        world.catch_up()
        widths.append(np.ptp(world.timeline.ensemble.rows[0]))
    assert widths[0] > 3 and widths[1] < 1e-3
    assert np.array_equal(world.timeline.ensemble.rows, Simulation(world.scene).rows_at(world.time))
    assert EnergyBalance.of(world.timeline).relative_error < 1e-9


def test_keys_turn_the_chosen_joint_until_let_go_or_rewound():
    world = world_of("arm-horizontal", "start.v=[0, 0]")
    world.apply(ChooseJoint(1))
    world.apply(Twist(-1))
    world.run(120)
    motor = ForceBalance.of(world.timeline).parts["motor"]
    turned = world.lead[1, 0] - world.scene.q[1]
    assert motor[0] == 0 > motor[1]
    assert world.lead[WORK_ROW, 0] == pytest.approx(motor[1] * turned)
    world.apply(do.Seek(0.25))
    work = world.lead[WORK_ROW, 0]
    world.run(60)
    assert world.lead[WORK_ROW, 0] == work


@pytest.mark.parametrize("name", ["classic", "circle", "telescopic", "rope"])
def test_the_split_torques_give_the_acceleration_that_really_follows(name):
    world = world_of(name, "parameters.b2=0.2")
    world.apply(do.Grab(1, 0.8))
    world.apply(do.Move(0.5, 0.5))
    world.apply(Twist(1))
    world.run(30)
    balance = ForceBalance.of(world.timeline)
    later = world.lead.copy()
    world.simulation.solver.stepper.step(later, 1e-8, origin=world.time)
    measured = rates(later - world.lead)[:, 0] / 1e-8
    assert balance.acceleration == pytest.approx(measured, rel=1e-3, abs=1e-3)
    parts = np.array(list(balance.parts.values()))
    assert parts[:3].sum(axis=0) == pytest.approx(parts[3:].sum(axis=0))
    assert parts.any(axis=1).all()


def test_the_history_shows_each_law_only_for_the_time_that_it_acted():
    def torques(t):
        return world.timeline.history.between(t, t)["motors"][:, 1]

    def torque_of(law):
        control = physics.Controller(law, world.scene.control.target, kp=16, kd=8)
        return control.torques(world.mechanism, world.lead[:2, 0], world.lead[2:4, 0])

    world = World(load_scene("reach"))
    world.apply(do.Set("control.law", "pd"))
    assert torques(0) == pytest.approx(np.array([torque_of("pd")]))
    world.apply(do.Launch((0.1, 0.2), (0, 0)))
    assert torques(0) == pytest.approx(np.array([torque_of("pd")]))

    world.run(12)
    for law in "gravity", "computed-torque":  # the first never acts
        world.apply(do.Set("control.law", law))
    before_and_after = np.array([torque_of("pd"), torque_of("computed-torque")])
    assert torques(0.05) == pytest.approx(before_and_after)

    world.run(12)
    world.timeline.history.forget_after(-1)  # as after a long run, so that a rewind makes it again
    world.apply(do.Seek(0.1))
    assert torques(0.05) == pytest.approx(before_and_after)
    assert len(torques(0)) == 1
