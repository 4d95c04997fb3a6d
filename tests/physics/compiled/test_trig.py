import numpy as np
import pytest
from numpy.testing import assert_allclose

from physics import DoublePendulum
from physics.arrays import ensemble_of


def sincos(angles):
    """The kernels' sine and cosine, read from where a pendulum of unit length puts its first bob."""
    x, y = DoublePendulum().points(ensemble_of(np.stack([angles, angles], axis=1)), only=1)[0]
    return x, -y


@pytest.mark.parametrize("largest", [1e-8, 4, 1e3, 1e6, 1e8])
def test_sincos_is_accurate_to_rounding(largest):
    angles = np.random.default_rng(0).uniform(-largest, largest, 20_000)
    assert_allclose(sincos(angles), (np.sin(angles), np.cos(angles)), rtol=0, atol=5e-16)


def test_sincos_at_the_quarter_turns():
    angles = np.arange(-4000, 4000) * np.pi / 2
    assert_allclose(sincos(angles), (np.sin(angles), np.cos(angles)), rtol=0, atol=5e-16)


def test_a_tiny_angle_keeps_its_relative_accuracy():
    angles = np.logspace(-300, -1, 300)
    assert_allclose(sincos(angles)[0], np.sin(angles), rtol=3e-16)
