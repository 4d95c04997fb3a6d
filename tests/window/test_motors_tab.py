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
    return {each.split(".")[1].rstrip("12") for each in ids if each.startswith("control.")}


@pytest.mark.parametrize("law", [law for law in LAWS if law != "swing-up"])
def test_the_tab_shows_what_the_law_uses_and_fits_with_large_text(desk, law):
    d = motors_tab(desk, "reach", f"control.law={law}", "view.ui_scale=1.5")
    shown = shown_keys(d)
    for section in ("motors.target", "motors.joints", "motors.gains"):
        if d.frame.ui.find(section):
            d.click(section)
        assert not d.frame.ui.find("controls.motors.scroll")
        shown |= shown_keys(d)
    used = set(SETTINGS_USED[law])
    assert shown - {"law", "elbow"} <= used
    assert used & {"kp", "ki", "kd", "limit", "passive", "model_mass", "target", "point", "path"} <= shown


def test_a_joint_loses_its_motor_and_gets_it_back(desk):
    d = motors_tab(desk, "reach")
    d.click("control.passive.1")
    assert d.world.scene.control.passive == (1,)
    d.click("control.passive.1")
    assert d.world.scene.control.passive == ()
