from math import isfinite, pi, sqrt

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.scene.errors import SceneError
from app.scene.text.quantities import looks_like_degrees, read_quantity

MEANINGS = {
    "rad": {
        2 * pi / 3: ["120deg", "120 °", "120º", "１２０°", "120 Degrees", "2*pi/3", "2π/3", "2 PI / 3",
                     "2/3 pi", "⅔π", "2pi/3 rad", "pi/2 + 30deg", "1/3 turn", "2×π÷3", "١٢٠°"],
        -pi / 4: ["-π/4", "−45°", "– 45 deg", "－45deg", "-(pi/4)"],
        pi - 0.1: ["pi - 0.1"],
        1e-8: ["1e-8", "1E−8", "10^-8", "10**-8", "10⁻⁸", "1×10⁻⁸ rad", "1 x 10^-8", "0.01 µrad"],
    },
    "": {
        1.5: ["1,5", "1½", "1 ½", "3/2", " +1.5 ", "(1+0.5)", 1.5],
        0.001: ["0,001", ".001", ",001"],
        1e6: ["1,000,000", "1.000.000", "1 000 000", "1\u202f000\u202f000", "1'000'000", "1_000_000", "10⁶"],
        1234.5: ["1,234.5", "1.234,5", "1 234,5", "1234,500"],
        -4: ["-2^2"],
        sqrt(2) / 2: ["sqrt(2)/2", "√2/2"],
    },
    "kg": {0.5: ["500 g", "0,5 Kg", "500grams", "1/2 kg"]},
    "m": {0.3: ["30 cm", "300MM", "0.3 metres"], 0.0254: ["1 in"]},
    "s": {120: ["2 min", "2mins", "120 sec"], 1 / 240: ["1/240", "1/240 s", "1/240s"], 0.005: ["5ms"]},
    "rad/s": {pi: ["180 deg/s", "180°/s", "30 rpm", "pi rad s⁻¹", "180 degrees per second"]},
    "m/s": {10: ["36 km/h", "10 ms^-1"]},
    "m/s²": {9.81: ["9.81 m/s²", "9,81 m/s^2", "981 cm/s2", "9.81 m/s/s",
                    "9.81 m s-2", "9.81 ms⁻²", "9.81 N/kg"]},
    "kg·m²": {0.002: ["0.002 kg·m²", "20 kg cm^2", "2 g*m2", "0.002 kgm2"]},
    "N": {1500: ["1.5 kN"]},
    "N/m": {200: ["2 N/cm"]},
    "N·m": {0.2: ["0.2 Nm", "200 mNm", "20 N·cm", "0.2 N-m", "0.2 N.m"]},
    "N·m·s": {0.1: ["0.1 N·m·s", "0.1 Nms/rad", "0.1 kg m^2/s"], 180 / pi: ["1 N m s/deg"]},
    "N·s/m": {3: ["3 Ns/m", "3 kg/s"]},
}  # fmt: skip

REFUSALS = [
    ("1,000", "", "1000 or 1"), ("12,500 g", "kg", "12500 or 12.5"), ("1,2,3", "", "not one number"),
    ("1.2.3", "", "not one number"), ("1 1/2", "", "cannot read"), ("1/2pi", "s", "ambiguous"),
    ("90+5deg", "rad", "each term"), ("10-8", "rad", "1e-8"), ("1m50", "m", "cannot read"),
    ("1:30", "s", "cannot read"), ("30°15'", "rad", "cannot read"), ("1₂", "", "not a known unit"),
    ("2 kg", "m", "a mass, but this is a length"), ("1 g", "m/s²", "a mass"), ("2 Hz", "rad/s", "frequency"),
    ("5 deg", "", "no unit"), ("1 Mm", "m", "not a known unit"), ("1 nm", "N·m", "a length"),
    ("1/0", "", "zero"), ("1e999", "", "finite"), ("1e-999", "", "too small"), ("9^9^9", "", "finite"),
    ("(-1)^0.5", "", "real"), ("1e999 cm", "m", "finite"), (10**400, "", "finite"),
    (float("nan"), "", "finite"), ("nan", "", "a number"), ("", "", "a number"),
    (True, "", "a number"), ([1], "", "a number"),
    ("(1", "", "bracket"), ("(" * 5000, "", "longer"), ("__import__('os')", "", "a number"),
]  # fmt: skip


def test_every_spelling_has_its_meaning():
    for unit, meanings in MEANINGS.items():
        for value, spellings in meanings.items():
            for text in spellings:
                assert read_quantity(text, unit) == pytest.approx(value, rel=1e-15, abs=0), text


def test_metric_prefixes_add_no_rounding():
    assert [read_quantity(text, "m") for text in ("1.1 cm", "35 cm", "9 mm")] == [0.011, 0.35, 0.009]


@pytest.mark.parametrize(("text", "unit", "message"), REFUSALS, ids=range(len(REFUSALS)))
def test_what_is_wrong_or_ambiguous_is_refused(text, unit, message):
    with pytest.raises(SceneError) as caught:
        read_quantity(text, unit)
    assert message in caught.value.reason


def test_only_bare_round_angles_beyond_a_turn_look_like_degrees():
    assert all(map(looks_like_degrees, [120, -45.0, "90", "22,5"]))
    assert not any(map(looks_like_degrees, [6.28, "120 rad", "120deg", "4*pi", 17.0283746]))


@settings(derandomize=True, database=None, deadline=None)
@given(st.floats(allow_nan=False, allow_infinity=False))
def test_any_float_reads_back_to_the_bit(number):
    assert read_quantity(repr(number), "m").hex() == number.hex()


PIECES = [*"0123456789.,+-*/^()e °²⁻½π√'_", "pi", "deg", "rad", "m", "s", "sqrt", "1e308"]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join) | st.text(max_size=6))
def test_any_text_gives_a_number_or_one_line_of_refusal(text):
    try:
        assert isfinite(read_quantity(text, "rad"))
    except SceneError as error:
        assert str(error).isprintable()
