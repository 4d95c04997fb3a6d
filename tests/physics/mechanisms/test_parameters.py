"""What every mechanism must do with its parameters."""

import pickle
from typing import get_type_hints

import pytest

import physics
from physics.mechanisms.catalogue import CATALOGUE
from physics.mechanisms.telescopic_arm import TelescopicArmKeywords
from physics.mechanisms.two_links import TwoLinksKeywords
from tests.physics.specimens import SPECIMENS

KEYWORDS = {
    physics.DoublePendulum: TwoLinksKeywords,
    physics.TwoLinkArm: TwoLinksKeywords,
    physics.TelescopicArm: TelescopicArmKeywords,
}


@pytest.fixture(params=SPECIMENS)
def mechanism(request):
    return SPECIMENS[request.param]


@pytest.mark.parametrize("kind", [each for each in CATALOGUE.values() if each is not physics.Chain])
def test_the_names_declared_for_the_type_checker_are_the_parameters(kind):
    names = {parameter.name for parameter in kind.parameters}
    attributes = {name for name, hint in get_type_hints(kind).items() if hint is float}
    assert attributes == names
    assert get_type_hints(KEYWORDS[kind]) == dict.fromkeys(names, float | None)


def test_every_mechanism_has_gravity(mechanism):
    assert mechanism.g == 7.0


def test_a_custom_parameter_named_like_an_attribute_does_not_hide_it():
    bob = physics.Body(mass="size", x="reach * sin(a)", y="-reach * cos(a)")
    system = physics.Custom(["a"], [bob], {"size": 3.0, "reach": 2.0}).replace(size=4.0)
    assert system.size == 1
    assert system.values["size"] == 4.0
    assert system.g == 9.81


def test_a_mechanism_is_an_immutable_value(mechanism):
    heavier = mechanism.replace(m1=3.0)
    assert (heavier.m1, heavier.m2) == (3.0, mechanism.m2)
    assert heavier != mechanism
    assert len({heavier.replace(m1=mechanism.m1), mechanism, pickle.loads(pickle.dumps(mechanism))}) == 1
    with pytest.raises(AttributeError, match="immutable"):
        mechanism.m1 = 3.0


@pytest.mark.parametrize("value", [float("nan"), float("inf"), 10**400, "1", True, [1.0], 1j])
def test_every_parameter_refuses_what_is_not_a_finite_number(mechanism, value):
    for name in [*mechanism.values, "mass"]:
        with pytest.raises(physics.InvalidValue) as refusal:
            mechanism.replace(**{name: value})
        assert refusal.value.key == name
        assert str(refusal.value).startswith(name)


@pytest.mark.parametrize(("name", "value"), [("m2", 0), ("m1", -1), ("l1", -1), ("i2", -1), ("b1", -0.1)])
def test_unphysical_parameters_are_refused(mechanism, name, value):
    with pytest.raises(physics.InvalidValue, match=f"^{name} = {value}"):
        mechanism.replace(**{name: value})
