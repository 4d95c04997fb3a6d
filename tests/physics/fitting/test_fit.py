import json
import pickle
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.integrate import solve_ivp

import physics
from physics.fitting import samples
from physics.fitting.fitting import fitting
from physics.fitting.measurement import Measurement
from physics.fitting.positions import angles_from_positions
from physics.fitting.states import draw, followed, predicted, state_at
from physics.generators import result_of
from tests.made_up import RIG, constants, measured_angles, measured_points, ratios, swing

GUESS = physics.DoublePendulum()
MOTION = swing(seconds=4)
ANGLES = measured_angles(MOTION, seed=1, tilt=0.03, gaps=3, slips=3)


def fitted(mechanism, t, q, known=(), leave_out=None, **more):
    return result_of(fitting(mechanism, Measurement(t, q, **more), known, leave_out))


@cache
def desk_fit():
    return fitted(GUESS, MOTION.t, ANGLES, tilt=True)


def deviations(estimates, truth):
    return np.array([(each.value - truth[name]) / each.error for name, each in estimates.items()])


def assert_finds(estimates, truth):
    assert estimates
    assert np.abs(deviations(estimates, truth)).max() < 4


def noisy(values, size=0.003):
    return values + np.random.default_rng(0).normal(0, size, values.shape)


def solution(acceleration, start, t):
    def slope(time, state):
        return state[1], acceleration(time, *state)

    return solve_ivp(slope, t[[0, -1]], start, "DOP853", t, rtol=1e-9, atol=1e-9).y[0]


def test_a_free_swing_gives_the_ratios_and_no_mass():
    fit = desk_fit()
    assert list(fit.combinations) == ["B/A", "D/A", "G1/A", "G2/A", "b1/A", "b2/A"]
    assert_finds(fit.combinations, ratios())
    assert fit.combinations["G1/A"].error < 0.002 * ratios()["G1/A"]
    assert_finds(fit.offsets, {"tilt": 0.03})
    assert list(fit.parameters) == ["l1"]
    assert set(fit.undetermined) == set(RIG) - {"l1", "g"}
    assert fit.fits
    assert (fit.slips, fit.knocks) == (3, 0)
    assert fit.rms_deg == pytest.approx(np.degrees(0.003), rel=0.15)
    assert np.isnan(fit.residuals[np.isnan(ANGLES)]).all()


def test_the_fitted_mechanism_reproduces_the_motion_and_has_its_size():
    fit = pickle.loads(pickle.dumps(desk_fit()))
    start, end = fit.windows[2]
    during = (start.t <= MOTION.t) & (end >= MOTION.t)
    run = physics.simulate(fit.mechanism, q=start.q, v=start.v, times=MOTION.t[during] - start.t)
    assert run.q == pytest.approx(MOTION.q[during], abs=0.006)
    assert fit.mechanism.reach < 0.6
    assert json.loads(json.dumps(fit.as_dict()))["combinations"]["B/A"].keys() == {"value", "error"}


def test_the_truth_lies_within_the_errors_about_as_often_as_they_claim():
    motion = swing(seconds=4, fps=30, jitter=0.2)
    found = []
    for seed in range(10):
        angles = measured_angles(motion, seed, noise=0.006, tilt=-0.02, gaps=2, slips=1)
        found.append(deviations(fitted(GUESS, motion.t, angles, tilt=True).combinations, ratios()))
    assert 0.5 < np.mean(np.abs(found) < 1) < 0.92
    assert np.mean(np.abs(found) < 2) > 0.88


def test_the_measurements_that_it_asks_for_settle_the_rest():
    known = desk_fit().to_measure
    fit = fitted(GUESS.replace(**{name: RIG[name] for name in known}), MOTION.t, ANGLES, known, tilt=True)
    assert fit.parameters.keys() == set(RIG) - {*known, "g"}
    assert_finds(fit.parameters, RIG)
    assert not fit.undetermined


def test_known_values_that_contradict_the_data_are_not_used():
    with pytest.warns(physics.PhysicsWarning, match="l1 contradict"):
        fit = physics.fit(GUESS.replace(l1=0.3), MOTION.t, ANGLES, known=["l1"])
    assert_finds(fit.parameters, RIG)
    assert fit.known == ()


def test_known_values_need_only_be_as_good_as_a_ruler():
    known = ["m1", "l1", "lg1", "i1", "m2", "lg2", "i2", "g"]
    fit = fitted(physics.DoublePendulum(**RIG | {"lg2": 0.101}), MOTION.t, ANGLES, known, tilt=True)
    assert fit.fits
    assert_finds(fit.parameters, RIG)


def test_a_friction_of_0_is_not_taken_for_a_determined_one():
    motion = swing(seconds=3, rig=RIG | {"b1": -1e-4})
    assert "b1" in fitted(GUESS, motion.t, measured_angles(motion)).undetermined


def test_recorded_torques_give_an_arm_its_scale():
    def torque(t):
        return 0.15 * np.sin(5 * t), 0.04 * np.cos(9 * t)

    motion = swing(seconds=2.5, fps=100, q=(0.5, 0.0), torque=torque)
    q = noisy(np.column_stack([motion.q[:, 0] - np.pi / 2, np.diff(motion.q)]))
    fit = physics.fit(physics.TwoLinkArm(), motion.t, q, torque=np.transpose(torque(motion.t)))
    assert "A" in fit.combinations
    assert_finds(fit.combinations, ratios() | constants(RIG))


def test_torques_that_were_held_between_samples():
    t = np.arange(120) / 30
    torque = np.random.default_rng(0).normal(0, 0.05, len(t))
    states = [(0.5, 0.0)]
    for each in torque[:-1]:
        step = solve_ivp(
            lambda _, y, tau=each: (y[1], (tau - 0.3 * np.cos(y[0])) / 0.005),
            (0, 1 / 30),
            states[-1],
            rtol=1e-8,
        )
        states.append(step.y[:, -1])
    fit = physics.fit(physics.Chain([physics.Link()]), t, noisy(np.array(states)[:, 0], 1e-3), torque=torque)
    assert fit.stepping.held
    assert_finds(fit.combinations, {"A": 0.005, "G1": 0.3, "G1/A": 60, "b1/A": 0})


def test_a_driven_custom_system_with_wrapped_angles():
    t = np.arange(300) / 50
    angle = solution(lambda t, q, v: 130 * np.cos(6.3 * t) - 2.4 * v - 90 * np.sin(q), (-1.5, 0), t)
    bob = physics.Body(mass="m", x="l*sin(a)", y="-l*cos(a)")
    guess = physics.Custom(
        ["a"], [bob], {"m": 1, "l": 1, "F": 10, "w": 5, "b": 1}, forces={"a": "F*cos(w*t) - b*a'"}
    )
    fit = physics.fit(guess, t, (noisy(angle) + np.pi) % (2 * np.pi) - np.pi)
    assert len(fit.combinations) == 4
    assert_finds(fit.parameters, {"l": 9.81 / 90, "w": 6.3})
    assert fit.undetermined == ("m", "F", "b")


def test_encoders_may_have_any_zero():
    fit = fitted(GUESS, MOTION.t, ANGLES + np.array([2.0, -1.5]), offsets=True)
    assert_finds(fit.combinations, ratios())
    assert_finds(fit.offsets, {"q1": 2.03, "q2": -1.47})
    assert "zero of q1" in " ".join(fit.notes)


def test_a_knock_costs_one_window():
    after = swing(seconds=2, q=tuple(MOTION.q[135]), v=tuple(MOTION.v[135] + [2, -3]))
    q = noisy(np.vstack([MOTION.q[:135], after.q]))
    fit = fitted(GUESS, np.arange(len(q)) / 60, q)
    assert fit.knocks == 1
    assert_finds(fit.combinations, ratios())


def test_a_hand_that_holds_it_before_the_release_is_set_aside():
    motion = swing(seconds=6)
    before = np.arange(-90, 0) / 60
    held = motion.q[0] + np.outer(before, [0.3, 0.1]) + 0.01 * np.sin(9 * before)[:, None]
    fit = fitted(GUESS, np.append(before, motion.t), noisy(np.vstack([held, motion.q])))
    assert fit.fits
    assert fit.knocks
    assert -0.1 < fit.span[0] < 1
    assert_finds(fit.combinations, ratios())


def test_the_errors_include_that_of_a_pivot_which_was_found():
    motion = swing(seconds=6, fps=30, q=(0.25, -0.1))
    found = []
    for seed in range(5):
        tracked = angles_from_positions(motion.t, measured_points(motion, seed)[:, 1:], 2)
        fit = fitted(GUESS, motion.t, tracked.angles, tilt=True, systematic=tracked.pivot_errors)
        found.append(deviations(fit.combinations, ratios()))
    assert 0.5 < np.sqrt(np.mean(np.square(found))) < 1.5
    without = fitted(GUESS, motion.t, tracked.angles, tilt=True)
    assert fit.combinations["B/A"].error > 2 * without.combinations["B/A"].error
    assert any("swings are small" in note for note in fit.notes)


def test_only_the_moving_part_of_a_long_record_is_used(monkeypatch):
    monkeypatch.setattr(samples, "MOST_NUMBERS", 600)
    q = noisy(np.vstack([np.tile(MOTION.q[0], (3000, 1)), MOTION.q]))
    fit = fitted(GUESS, np.arange(len(q)) / 60, q)
    assert fit.span[0] > 49
    assert any("The record is long" in note for note in fit.notes)
    assert_finds(fit.combinations, ratios())


def test_a_part_that_is_left_out_is_predicted_within_the_draws():
    fit = fitted(GUESS, MOTION.t, ANGLES, leave_out=(2.5, 4), tilt=True)
    assert np.isnan(fit.residuals[MOTION.t > 2.5]).all()
    state = state_at(fit, MOTION.t[180])
    draws = draw(fit, state, 200)
    paths = followed(fit, state.t, draws, MOTION.t[180:210])
    assert paths[0] == pytest.approx(predicted(fit, state, MOTION.t[180:210]))
    assert (np.abs(paths[0] - MOTION.q[180:210]) < 4 * paths.std(axis=0)).all()
    assert paths.std(axis=0).max() < 0.2
    physics.simulate(fit.mechanism, q=draws.q, v=draws.v, times=[0, 0.01], vary=draws.values)


def test_a_vague_friction_does_not_spoil_the_ratios_of_the_draws():
    motion = swing(seconds=3, rig=RIG | {"b1": 5e-5, "b2": 1e-5})
    fit = fitted(GUESS, motion.t, measured_angles(motion, noise=0.01))
    fit = replace(fit, variation=0 * fit.variation)  # which widens the draws on purpose
    drawn = ratios(draw(fit, fit.windows[0].start, 1000).values)
    for name in ("B/A", "D/A", "G1/A", "G2/A"):
        assert drawn[name].std() == pytest.approx(fit.combinations[name].error, rel=0.2)


@pytest.mark.parametrize(
    ("mechanism", "t", "q", "words"),
    [
        (physics.Chain([physics.Link()]), MOTION.t, ANGLES[:, :1] - np.pi / 2, "does not fit"),
        (GUESS, 1000 * MOTION.t, ANGLES, "unit of the time"),
        (GUESS, MOTION.t, ANGLES[:, ::-1], "order"),
        (GUESS, MOTION.t, np.radians(ANGLES), "does not fit"),
    ],
)
def test_a_model_that_does_not_fit_says_so(mechanism, t, q, words):
    fit = fitted(mechanism, t, q, offsets=True)
    assert words in " ".join(fit.warnings)
    assert not fit.parameters


@pytest.mark.parametrize(
    ("q", "words"),
    [
        (np.zeros((200, 2)), "No motion"),
        (noisy(np.zeros((200, 2)), 1.0), "No motion"),
        (MOTION.q[:20], "at least 30 samples"),
        (np.full((200, 2), np.nan), "at least 30 samples"),
        (swing(seconds=0.1, fps=1000).q, "too short|No motion"),
    ],
)
def test_data_with_nothing_to_fit_is_refused(q, words):
    with pytest.raises(physics.NotApplicable, match=words):
        physics.fit(GUESS, np.arange(len(q)) / 1000, q)


@pytest.mark.parametrize(
    ("key", "given"),
    [
        ("t", {"t": MOTION.t[::-1]}),
        ("q", {"q": ANGLES.T}),
        ("torque", {"torque": np.full(ANGLES.shape, np.inf)}),
        ("known", {"known": ["mass"]}),
        ("known", {"known": {"m1": 2.0}}),
        ("leave_out", {"leave_out": (2, 1)}),
    ],
)
def test_bad_arguments_are_named(key, given):
    with pytest.raises(physics.InvalidValue) as raised:
        physics.fit(GUESS, **{"t": MOTION.t, "q": ANGLES} | given)
    assert raised.value.key == key


def test_progress_only_rises_and_the_result_repeats():
    shares = [each.share for each in fitting(GUESS, desk_fit().measurement)]
    assert shares == sorted(shares)
    assert shares[-1] < 1
    assert fitted(GUESS, MOTION.t, ANGLES, tilt=True).combinations == desk_fit().combinations
