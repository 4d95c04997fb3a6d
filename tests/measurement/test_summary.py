import pytest

from app.measurement.summary import with_error


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [
        (58.90412, 0.0234, "58.904 ± 0.023"),
        (58.90412, 0.0996, "58.90 ± 0.10"),
        (-0.00004, 0.013, "0.000 ± 0.013"),
        (12345.6, 234, "12350 ± 230"),
        (2.3712e-4, 1.23e-5, "2.37e-4 ± 0.12e-4"),
        (1.5, 0, "1.5 ± 0"),
        (1.5, float("inf"), "1.5 ± inf"),
    ],
)
def test_a_value_is_rounded_to_match_its_error(value, error, text):
    assert with_error(value, error) == text
