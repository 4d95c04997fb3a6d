import json

import numpy as np
import pytest

from tests.cli.invoke import swinglab

# With answers from Pinocchio 4.1.
HOMEWORK = (
    "terms telescopic --set parameters.m1=2 --set parameters.i1=0.1 --set parameters.i2=0.05 "
    "--set parameters.k=0 --set start.q=[30deg,0.8] --set start.v=[2,0.5]"
)
ACCELERATION = [-13.094788046531487, -1.705]


def test_json_has_the_terms():
    found = json.loads(swinglab(f"{HOMEWORK} --json").stdout)
    assert np.array(found["M"]) == pytest.approx(np.diag([1.29, 1]), abs=1e-12)
    assert found["h"] + found["g"] == pytest.approx([1.6, -3.2, 15.292276580025622, 4.905], abs=1e-12)
    assert found["acceleration"] == pytest.approx(ACCELERATION, abs=1e-12)


def test_inverse_and_forward_dynamics_undo_each_other():
    torque = json.loads(swinglab(f"{HOMEWORK} --acceleration [1,-2] --json").stdout)["torque"]
    assert torque == pytest.approx([1.29 + 1.6 + 15.292276580025622, -2 - 3.2 + 4.905])
    found = json.loads(swinglab(f"{HOMEWORK} --torque '{torque}' --json").stdout)
    assert found["acceleration"] == pytest.approx([1, -2])


def test_the_scenes_own_motors_act():
    found = json.loads(swinglab("terms arm --set control.law=gravity --json").stdout)
    assert found["torque"] == pytest.approx(found["g"])
    assert found["acceleration"] == pytest.approx([0, 0])


def test_text_has_formulas_numbers_and_units():
    text = swinglab(HOMEWORK).stdout
    assert all(part in text for part in ("m₂ q₂²", "1.29", "kg·m²", "-13.0948"))


def test_a_list_of_the_wrong_length_is_refused():
    result = swinglab(f"{HOMEWORK} --torque [1,2,3]")
    assert result.exit_code == 2
    assert "--torque" in result.stderr
