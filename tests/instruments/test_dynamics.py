"""An instrument follows the very system that the run does, whatever forces act."""

from itertools import product

import numpy as np
import pytest

from app.instruments import lyapunov, section, trust
from app.run.build import dynamics_of
from app.scene.storage import load_scene
from app.world.commands import Grab, Move, Twist
from app.world.world import World
from physics import terms
from physics.arrays import ensemble_of
from physics.chaos.dynamics import finished

# Each mechanism without and with the forces of its own: friction, stops and a moving support.
SYSTEMS = {
    "arm": ["arm"],
    "friction": ["arm", "parameters.b1=0.1", "parameters.b2=0.05"],
    "stops": ["telescopic"],
    "stops and friction": ["telescopic", "parameters.b1=0.1"],
    "custom": ["elastic"],
    "custom with friction": ["elastic", "custom.dissipation=0.1*r'^2"],
    "moving support": ["kapitza"],
}
MOTORS = {
    "no motors": ["control.law=none"],
    "torque": ["control.law=torque", "control.torque1=0.5"],
    "feedback": ["control.law=pd", "control.target1=0.5"],
    "path": ["control.law=computed-torque", "control.target1=0.5", "control.path=quintic"],
    "delayed": ["control.law=pd", "control.target1=0.5", "control.delay=0.05"],
}
PERFORMER = {
    "untouched": [],
    "keys": [Twist(1)],
    "hand": [Grab(0, 1.0), Move(0.5, 0.5)],
    "keys and hand": [Twist(-1), Grab(0, 1.0), Move(0.5, 0.5)],
}


def scene_of(system, motors):
    preset, *overrides = SYSTEMS[system]
    return load_scene(preset, [*overrides, *MOTORS[motors], "solver.dt=1/4800"])


@pytest.mark.parametrize(("system", "motors", "performer"), list(product(SYSTEMS, MOTORS, PERFORMER)))
def test_an_instruments_trajectory_is_the_runs(monkeypatch, system, motors, performer):
    world = World(scene_of(system, motors))
    world.run(24)
    for command in PERFORMER[performer]:
        world.apply(command)
    world.run(24)
    segment = world.timeline.segment
    trajectories = []

    def follow(dynamics, rows, *limits):
        trajectories.append(dynamics.solver(rows, segment.start).rows_at(world.time))
        return ()

    monkeypatch.setattr(trust, "follow_trust", follow)
    monkeypatch.setattr(lyapunov, "follow_spectrum", follow)
    monkeypatch.setattr(section, "follow_section", follow)
    list(trust.TrustInstrument(segment, 0.01, lambda: 20).work())
    list(lyapunov.LyapunovInstrument(segment).work())
    list(section.LeadOrbitInstrument(segment).work())
    assert world.fault is None and world.time == 0.2
    assert [np.array_equal(rows, world.lead) for rows in trajectories] == [True] * 3


@pytest.mark.parametrize(("system", "motors"), list(product(SYSTEMS, sorted(MOTORS.keys() - {"delayed"}))))
def test_maps_and_commands_follow_the_run_too(system, motors):
    scene = scene_of(system, motors)
    world = World(scene)
    world.run(48)
    assert np.array_equal(dynamics_of(scene).solver(ensemble_of(scene.q, scene.v)).rows_at(0.2), world.lead)


def test_the_exponent_of_an_arm_with_motors_and_friction(monkeypatch):
    """Near its target it is linear, and the slowest eigenvalue of that system is the exponent."""
    monkeypatch.setattr(lyapunov, "SECONDS", 200.0)
    scene = load_scene("reach", ["parameters.b1=0.1"])
    spectrum = finished(lyapunov.LyapunovInstrument(World(scene).timeline.segment).work())
    assert spectrum.exponents[0] == pytest.approx(slowest_decay(scene), abs=0.03)


def slowest_decay(scene):
    """Computed torque leaves e'' + kd e' + kp e = 0, but for the friction that its model lacks."""
    mass = terms(scene.mechanism, scene.control.target).M
    damping = scene.control.kd * np.eye(2) + np.linalg.solve(mass, np.diag([scene.mechanism.b1, 0]))
    system = np.block([[np.zeros((2, 2)), np.eye(2)], [-scene.control.kp * np.eye(2), -damping]])
    return np.linalg.eigvals(system).real.max()
