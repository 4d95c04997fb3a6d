import numpy as np

from app.export.alpha import straight_alpha


def test_every_level_is_divided_by_its_alpha_rounded_and_clipped():
    level, alpha = np.meshgrid(np.arange(256), np.arange(1, 256))
    pixels = np.dstack([level, level // 2, level // 3, alpha]).astype(np.uint8)
    straight = straight_alpha(pixels)
    exact = np.minimum(255, pixels[..., :3] * 255.0 / alpha[..., None])
    assert np.abs(straight[..., :3] - exact).max() <= 0.5
    assert np.array_equal(straight[..., 3], alpha)
