import numpy as np

from app.export.sampling import SampleTimes


def test_samples_fall_on_round_times_and_end_exactly():
    assert list(SampleTimes(0.36, 0.01))[-2:] == [0.35, 0.36]
    assert list(SampleTimes(1, 0.4)) == [0, 0.4, 0.8, 1]
    assert list(SampleTimes(0, 1)) == [0]
    assert list(SampleTimes(1e-20, 1)) == [0, 1e-20]
    for until in np.random.default_rng(0).uniform(0, 100, 50).tolist():
        assert all(SampleTimes(until, until / parts).count == parts + 1 for parts in range(1, 100))


def test_samples_from_a_later_start_are_as_round_as_it_is():
    assert list(SampleTimes(1000.4, 0.1, start=1000.1)) == [1000.1, 1000.2, 1000.3, 1000.4]
    assert list(SampleTimes(1e7, 1e-9, start=1e7)) == [1e7]
