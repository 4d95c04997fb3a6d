import numpy as np
import pytest

import physics
from app.scene.caption import captioned
from app.scene.document import from_document, to_document
from app.scene.errors import SceneError
from app.scene.storage import load_scene

LINKS = [{"Joint": "Revolute", "L": "50 cm"}, {"joint": "prismatic", "m": "900 g", "b": "2 N s/m"}]


def chain(links=LINKS, **tables):
    return from_document({"system": "chain", "links": links, **tables})


def test_a_chain_is_read_with_units_and_written_back_without_its_defaults():
    scene = chain(parameters={"g": 0, "i1": 0.1})
    links = [physics.Link(l=0.5, i=0.1), physics.Link("prismatic", m=0.9, b=2.0)]
    assert scene.mechanism == physics.Chain(links, g=0.0)
    assert to_document(scene)["links"][0] == {"joint": "revolute", "l": 0.5, "i": 0.1}
    assert from_document(to_document(scene)) == captioned(scene)


def test_a_links_value_is_edited_and_reset_as_a_parameter():
    assert chain().edited("parameters.l1", 2).mechanism.lg1 == 2
    assert chain().edited("parameters.m2", None).mechanism.m2 == 1


def test_every_control_setting_survives_saving():
    settings = ["control.kp=[10, 20]", "control.limit=5 Nm", "control.model_mass=0.8", "control.delay=2"]
    scene = load_scene("circle", [*settings, "control.law=none", "control.torque2=1"])
    assert (scene.control.kp, scene.control.limit) == ((10, 20), 5)
    assert from_document(to_document(scene)) == captioned(scene)


@pytest.mark.parametrize(
    "links, tables, message",
    [
        (None, {}, "[[links]]"),
        ([{}] * 21, {}, "at most 20"),
        ([{}, {"joint": "spherical"}], {}, "link 2.joint"),
        ([{}, {"mass": 1}], {}, "link 2.mass"),
        ([{}, {"m": -1}], {}, "link 2.m = -1"),
        ([{}, {"l": 0}], {}, "link 2 then has no inertia"),
        ([{}], {"parameters": {"m2": 1}}, "parameters.m2"),
        ([{}] * 3, {"control": {"law": "pd", "kp": [1, 2]}}, "control.kp"),
        ([{}] * 3, {"control": {"kd": -1}}, "control.kd"),
        ([{}] * 2, {"control": {"path": "circle", "radius": 3}}, "control.radius"),
    ],
)
def test_a_refusal_names_the_link_or_key(links, tables, message):
    with pytest.raises(SceneError) as refusal:
        chain(links, **tables)
    assert message in str(refusal.value)


def test_a_singular_start_is_refused():
    with pytest.raises(SceneError, match=r"start\.q.*link 1"):
        load_scene("telescopic", ["parameters.lg1=0", "parameters.i1=0", "parameters.i2=0", "start.q2=0"])


def test_a_target_that_looks_like_degrees_is_queried():
    warnings = []
    load_scene("reach", ["control.target=[45, 30 rad]"], warnings.append)
    assert len(warnings) == 1 and "control.target1" in warnings[0] and "45deg" in warnings[0]


def test_gains_and_rates_take_the_units_of_a_data_sheet():
    gains = ["control.kp=[2 Nm/deg, 5 N/mm]", "control.kd=[3 Nms/rad, 4 Ns/m]", "control.ki=[1 Nm/rad/s, 2]"]
    control = load_scene("telescopic", ["control.law=pid", "control.rate=1 kHz", *gains]).control
    assert control.kp == pytest.approx((360 / np.pi, 5000))
    assert (control.kd, control.ki, control.rate) == ((3, 4), (1, 2), 1000)
    for law in ("impedance", "none"):
        assert load_scene("reach", [f"control.law={law}", "control.kp=4 N/cm"]).control.kp == 400
    for law in ("pd", "computed-torque"):
        with pytest.raises(SceneError, match="N/cm measures a stiffness"):
            load_scene("reach", [f"control.law={law}", "control.kp=4 N/cm"])


@pytest.mark.parametrize(("name", "key"), [("Q", "state_weights"), ("R", "torque_weights")])
def test_the_textbook_names_of_the_weights_lead_to_their_keys(name, key):
    with pytest.raises(SceneError, match=key):
        load_scene("reach", [f"control.{name}=1"])


def test_gains_that_suit_another_law_are_refused_with_what_this_one_needs():
    with pytest.raises(SceneError, match="two for x and y"):
        load_scene("triple", ["control.law=pd", "control.kp=[3, 2, 1]"]).edited("control.law", "impedance")
    with pytest.raises(SceneError, match="each of the 3 joints"):
        load_scene("triple", ["control.law=impedance", "control.kd=[3, 2]"]).edited("control.law", "pid")
