"""Angles, rates, torques and positions come out in the mechanism's own coordinates."""

from itertools import product

import numpy as np
import pytest
from scipy.integrate import solve_ivp

from app.measurement.loading import load_measurement
from app.scene.document import from_document, to_document
from app.scene.errors import SceneError
from app.scene.storage import load_scene
from tests.made_up import measured_angles, measured_points, swing
from tests.measurement.saved import SWING, TABLE, Q, T, assert_is_swing, read, text_of, wrapped

ZEROS = {"down": 0, "right": np.pi / 2, "up": np.pi}
RELATIVE = np.diff(Q, prepend=0)
ARM = np.column_stack([Q[:, 0] - np.pi / 2, Q[:, 1] - Q[:, 0]])


def written(q, unit, zero, relative):
    angles = q - ZEROS[zero]
    angles = wrapped(np.diff(angles, prepend=0) if relative else angles)
    return np.degrees(angles) if unit == "deg" else angles


@pytest.mark.parametrize(("unit", "zero", "relative"), list(product(["deg", "rad"], ZEROS, [False, True])))
def test_keys_or_the_motion_settle_how_angles_were_measured(tmp_path, unit, zero, relative):
    noisy = measured_angles(SWING, gaps=2)
    content = text_of(np.column_stack([T, written(noisy, unit, zero, relative)]))
    if relative:
        noisy[np.isnan(noisy[:, 0]), 1] = np.nan
    keys = [f"data.unit={unit}", f"data.zero={zero}", f"data.relative={relative}"]
    for loaded in (read(tmp_path, content, *keys), read(tmp_path, content)):
        whole = np.isfinite(noisy).all(axis=1)
        np.testing.assert_allclose(loaded.measurement.q[whole], noisy[whole], atol=1e-6)
        assert loaded.warnings == ()
        assert loaded.measurement.offsets


def test_radians_of_many_turns_are_not_taken_for_degrees(tmp_path):
    motion = swing(seconds=3, fps=200, q=(3, 3), v=(12, 12))
    assert np.abs(motion.q).max() > 30
    assert_is_swing(read(tmp_path, text_of(np.column_stack([motion.t, motion.q]))), motion.q, motion.t)


def test_a_small_swing_does_not_show_whether_q2_is_relative(tmp_path):
    motion = swing(seconds=5, q=(0.05, 0.07))
    content = text_of(np.column_stack([motion.t, np.degrees(motion.q) + 180]))
    loaded = read(tmp_path, content, "data.relative=false")
    assert_is_swing(loaded, motion.q)
    assert "degrees" in loaded.summary and "straight up" in loaded.summary
    relative = np.diff(motion.q, prepend=0)
    loaded = read(tmp_path, text_of(np.column_stack([motion.t, relative]), "t,theta1,theta2"))
    assert (
        np.allclose(loaded.measurement.q, motion.q, atol=1e-6) or "data.relative=true" in loaded.warnings[0]
    )


@pytest.mark.parametrize("start", [(0.06, 0.02), (0.3, 0.42)])
def test_slips_in_a_small_swing_do_not_change_how_it_is_read(tmp_path, start):
    motion = swing(seconds=10, q=start)
    q = measured_angles(motion, noise=0.002, slips=3)
    loaded = read(tmp_path, text_of(np.column_stack([motion.t, q])))
    assert np.abs(wrapped(loaded.measurement.q - q)).max() < 1e-6
    assert all("data.relative=true" in each for each in loaded.warnings)


@pytest.mark.parametrize("size", [0.03, 0.1, 0.25, 0.5, 1.0])
def test_a_relative_q2_is_found_or_warned_of(tmp_path, size):
    motion = swing(seconds=8, q=(size, -size / 2))
    q = measured_angles(motion, noise=0.002)
    content = text_of(np.column_stack([motion.t, np.diff(q, prepend=0)]))
    loaded = read(tmp_path, content)
    if not np.allclose(loaded.measurement.q, q, atol=1e-6):
        assert "data.relative" in loaded.warnings[0]
    assert_is_swing(read(tmp_path, content, "data.relative=true"), q, motion.t)


@pytest.mark.parametrize("mixed", [Q * [1, -1], RELATIVE * [1, -1], RELATIVE[:, ::-1]])
def test_the_warning_of_a_mixup_gives_the_key_that_mends_it(tmp_path, mixed):
    content = text_of(np.column_stack([T, mixed]), "t,angle 1 (rad),angle 2 (rad)")
    key = read(tmp_path, content).warnings[0].split('"')[-2]
    loaded = read(tmp_path, content, key)
    assert_is_swing(loaded)
    assert loaded.warnings == ()


def test_a_unit_that_nothing_settles_is_asked_for(tmp_path):
    content = text_of(np.column_stack([T, 4 * T, 3 * T]), "t,angle 1,angle 2")
    with pytest.raises(SceneError, match=r"data\.unit=deg"):
        read(tmp_path, content)
    assert_is_swing(read(tmp_path, content, "data.unit=deg"), np.radians(np.column_stack([4 * T, 3 * T])))


def test_a_sensor_that_was_not_zeroed_is_warned_of(tmp_path):
    q = swing(seconds=8, q=(0.4, 0.5)).q + 0.7
    loaded = read(tmp_path, text_of(np.column_stack([np.arange(len(q)) / 60, q])), "data.zero=down")
    assert "° from straight down" in loaded.warnings[-1]


@pytest.mark.parametrize("keys", [(), ("data.zero=down", "data.relative=false")])
def test_the_arm_gets_its_own_angles_and_rates(tmp_path, keys):
    table = np.column_stack([T, np.degrees(Q), SWING.v])
    content = text_of(table, "t,theta1,theta2,omega1,omega2")
    loaded = read(tmp_path, content, "control.law=none", *keys, scene="arm")
    assert_is_swing(loaded, ARM)
    np.testing.assert_allclose(loaded.measurement.v, np.diff(SWING.v, prepend=0), atol=1e-6)


def test_rates_that_contradict_the_angles_are_not_used(tmp_path):
    loaded = read(tmp_path, text_of(np.column_stack([TABLE, -SWING.v]), "t,q1,q2,v1,v2"))
    assert loaded.measurement.v is None
    assert "do not agree" in loaded.warnings[0]


def test_torques(tmp_path):
    content = text_of(np.column_stack([T, ARM, 500 * np.sin(T)]), "t,q1,q2,Torque 2 (mN·m)")
    loaded = read(tmp_path, content, scene="arm")
    assert_is_swing(loaded, ARM)
    assert "data.unit=deg" in loaded.warnings[0]
    np.testing.assert_allclose(loaded.measurement.torque, np.outer(np.sin(T), [0, 0.5]), atol=1e-6)


def test_a_single_pendulum(tmp_path):
    solved = solve_ivp(lambda t, s: (s[1], -30 * np.sin(s[0])), (0, 5), (0.6, 0), t_eval=T, rtol=1e-8)
    q = solved.y[0]
    scene = tmp_path / "single.toml"
    scene.write_text('system = "chain"\n[[links]]\nl = 0.3\n')
    expected = q[:, None] - np.pi / 2
    angles = text_of(np.column_stack([T, q]), "Time (s) Run #1,Angle (rad) Run #1")
    assert_is_swing(read(tmp_path, angles, scene=scene), expected)
    x, y = 0.3 * np.sin(q) + 1, 2 - 0.3 * np.cos(q)
    tracker = text_of(
        np.column_stack([T, x, y, np.degrees(np.arctan2(y, x))]), "mass A\nt\tx\ty\tθ_{r}", "\t"
    )
    assert_is_swing(read(tmp_path, tracker, scene=scene), expected, within=0.03)


def test_a_custom_system_by_its_own_names(tmp_path):
    cart, pole = (each.name for each in load_scene("cart-pole").mechanism.coordinates)
    q = np.column_stack([0.3 * np.sin(T), np.cos(T)])
    table = np.column_stack([T, np.degrees(q[:, 1]), 100 * q[:, 0]])
    assert_is_swing(read(tmp_path, text_of(table, f"t,{pole} (deg),{cart} (cm)"), scene="cart-pole"), q)
    plain = text_of(np.column_stack([T, q]), "")
    assert_is_swing(read(tmp_path, plain, f"data.columns=t,{cart},q2", scene="cart-pole"), q)
    with pytest.raises(SceneError, match="custom system"):
        read(tmp_path, plain, "data.columns=t,q1,q2", "data.zero=up", scene="cart-pole")


POINTS = measured_points(SWING, origin=(0.4, 0.9))
PIVOT, ELBOW, TIP = POINTS.transpose(1, 0, 2)
EXTRA = np.column_stack([np.cos(T), np.sin(T), np.arange(len(T))])
LOGGER_PRO = ["Time (s)", "X (m)", "Y (m)", "X Velocity (m/s)", "Y Velocity (m/s)", "X 2 (m)", "Y 2 (m)"]
TRACKED = {
    "Tracker": text_of(
        np.column_stack([T, TIP, EXTRA, ELBOW, EXTRA]),
        "#multi:\n;mass A;;;;;mass B;;;;;\nt;" + "x;y;θ_{r};v_{x};frame;" * 2, ";", ",", "{:.6E}", ";",
    ),
    "pasted": text_of(np.column_stack([T, ELBOW, T, TIP]), "mass A,,,mass B,,\nt,x,y,t,x,y"),
    "Logger Pro": text_of(
        np.column_stack([T, ELBOW, EXTRA[:, :2], TIP]),
        ",".join(f"VideoAnalysis: {each}" for each in LOGGER_PRO),
    ),
    "script": text_of(np.column_stack([T, TIP, PIVOT, ELBOW]), "time,red_x,red_y,o_x,o_y,blue_x,blue_y"),
    "Japanese": text_of(np.column_stack([T, TIP, ELBOW]), "経過時間(s),先端x,先端y,x座標,y座標"),
    "two units": text_of(np.column_stack([T, ELBOW, 100 * TIP]), "t,x1 (m),y1 (m),x2 (cm),y2 (cm)"),
}  # fmt: skip


@pytest.mark.parametrize("name", TRACKED)
def test_positions(tmp_path, name):
    loaded = read(tmp_path, TRACKED[name])
    assert_is_swing(loaded, within=0.05)
    assert loaded.measurement.tilt
    assert_is_swing(read(tmp_path, TRACKED[name], scene="arm"), ARM, within=0.05)


def test_the_line_names_the_tracks(tmp_path):
    assert 'Link 1 ends at track "mass B"' in read(tmp_path, TRACKED["Tracker"]).summary


def test_pixels_with_no_headings_and_no_time(tmp_path):
    pixels = measured_points(SWING, scale=2000, origin=(1200, 1200), y_down=True)[..., ::-1].reshape(-1, 6)
    content = text_of(pixels, "", form="{:.0f}")
    with pytest.raises(SceneError, match=r"data\.columns=x0,y0,x1,y1,x2,y2"):
        read(tmp_path, content)
    assert_is_swing(read(tmp_path, content, "data.columns=y0,x0,y1,x1,y2,x2", "data.fps=60"), within=0.05)


def test_the_shipped_measurement_is_read_by_its_name():
    measurement = load_measurement("made-up-swing", load_scene("classic")).measurement
    assert np.nanmedian(np.abs(measurement.q - swing(seconds=20).q)) < 0.02


@pytest.mark.parametrize(
    ("columns", "cause"),
    [("t,q1,q3", "q3 is not a role"), ("t,q1,q1", "twice"), ("t,q1", "lacks q2"), ("t,q1,q2,v1", "has 3")],
)
def test_wrong_columns(tmp_path, columns, cause):
    with pytest.raises(SceneError, match=cause):
        read(tmp_path, text_of(TABLE), f"data.columns={columns}")


def test_the_data_table_is_saved_only_when_it_is_set():
    assert "data" not in to_document(load_scene("classic"))
    scene = load_scene("classic", ["data.columns=-,t,q1,q2", "data.relative=false", "data.known=L1,m2"])
    document = to_document(scene)
    assert document["data"] == {"columns": ["-", "t", "q1", "q2"], "relative": False, "known": ["l1", "m2"]}
    assert from_document(document) == scene
    with pytest.raises(SceneError, match="did you mean lg1"):
        load_scene("classic", ["data.known=lgg1"])
