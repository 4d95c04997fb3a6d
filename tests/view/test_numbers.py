from app.view.numbers import fixed


def test_noise_never_makes_a_digit_flicker_or_a_zero_negative():
    assert len({fixed(14.715 + noise, 2) for noise in (-1e-10, 0, 1e-10)}) == 1
    assert fixed(-1e-9, 2) == "0.00"
    assert fixed(-1.5, 2) == "−1.50"
