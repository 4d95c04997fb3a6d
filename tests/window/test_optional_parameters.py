"""The Model tab's rows for a payload, dry friction and limits."""

from math import radians

import pytest


def test_the_rows_wait_behind_a_button_and_take_degrees(desk):
    d = desk("arm", "view.panels=controls", paused=True, size=(1280, 720))
    assert d.frame.ui.find("parameters.payload") is None
    d.click("model.optional")
    d.state.scroll["controls.model.scroll"] = 1000
    d.run(0)
    d.fill("parameters.travel2", "200")
    d.run_until(lambda: d.world.mechanism.travel2)
    assert d.world.mechanism.limits[:, 1] == pytest.approx([radians(-100), radians(100)])
    d.click("parameters.travel2:slider", across=0.999)
    assert not d.world.mechanism.given
    assert d.frame.ui.find("parameters.payload")
