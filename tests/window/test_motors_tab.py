import pytest

from physics.control.settings import LAWS, SETTINGS_USED

SMALL = {"size": (1366, 768), "paused": True}


def motors_tab(desk, scene, *overrides):
    d = desk(scene, "view.panels=controls", *overrides, **SMALL)
    d.click("controls.motors")
    d.run(0)
    return d


def shown_keys(d):
    ids = [widget.id.split(":")[0] for widget in d.frame.ui.widgets]
    return {each.split(".")[1].rstrip("1234") for each in ids if each.startswith("control.")}


@pytest.mark.parametrize("law", [law for law in LAWS if law != "swing-up"])
def test_the_tab_shows_what_the_law_uses_and_fits_with_large_text(desk, law):
    d = motors_tab(desk, "reach", f"control.law={law}", "control.rate=500", "view.ui_scale=1.5")
    shown = shown_keys(d)
    for section in ("motors.target", "motors.joints", "motors.tuning"):
        if d.frame.ui.find(section):
            d.click(section)
        assert not d.frame.ui.find("controls.motors.scroll")
        shown |= shown_keys(d)
    used = set(SETTINGS_USED[law])
    assert shown - {"law", "elbow"} <= used
    assert (
        used & {"kp", "ki", "kd", "limit", "passive", "model_mass", "target", "point", "path", "noise"}
        <= shown
    )


def test_a_joint_loses_its_motor_and_gets_it_back(desk):
    d = motors_tab(desk, "reach")
    d.click("control.passive.1")
    assert d.world.scene.control.passive == (1,)
    d.click("control.passive.1")
    assert d.world.scene.control.passive == ()


def test_waypoints_begin_as_a_square_and_are_dragged_added_and_typed(desk):
    d = motors_tab(desk, "reach")
    d.click("control.path.waypoints")
    pixels = d.frame.camera.pixels
    d.drag(*(tuple(map(float, pixels(*each))) for each in [(0.9, -0.3), (0.7, -0.6)]))
    points = d.world.scene.control.points
    assert points[0] == points[-1] == pytest.approx((0.7, -0.6), abs=0.01)
    d.click("control.points.add")
    assert len(d.world.scene.control.points) == 6
    d.fill("control.points", "[1, 0], [1, 50 cm]")
    assert d.world.scene.control.points == ((1, 0), (1, 0.5))


def test_the_point_of_impedance_is_dragged_out_of_reach(desk):
    d = motors_tab(desk, "reach", "control.law=impedance", "control.point=[1, 0]")
    pixels = d.frame.camera.pixels
    d.drag(*(tuple(map(float, pixels(*each))) for each in [(1, 0), (2, 1.5)]))
    assert d.world.scene.control.point == pytest.approx((2, 1.5), abs=0.01)
    d.fill("control.point2", "25 cm")
    assert d.world.scene.control.point == pytest.approx((2, 0.25), abs=0.01)


@pytest.mark.parametrize(
    ("law", "key", "slider"),
    [
        ("pid", "kp", "kp"),
        ("lqr", "torque_weights", "torque_weights"),
        ("lqr", "state_weights", "state_weights1"),
    ],
)
def test_a_slider_keeps_the_ratios_of_a_list(desk, law, key, slider):
    given = [8, 4, 1] * (2 if key == "state_weights" else 1)
    d = motors_tab(desk, "triple", f"control.law={law}", f"control.{key}={given}")
    d.click(f"control.{slider}:slider", across=0.8)
    first, second, third, *rest = getattr(d.world.scene.control, key)
    assert first > 8 and [second, third] == pytest.approx([first / 2, first / 8])
    assert rest == given[3:]
