import numpy as np

from app.export.yuv import yuv420p


def test_the_levels_are_those_of_bt709():
    pixels = np.random.default_rng(0).integers(0, 256, (10, 70, 4), np.uint8)
    pixels[:2, :2] = 0
    pixels[:2, 2:4] = 255
    blue, green, red = pixels[..., :3].transpose(2, 0, 1) / 255
    luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    differences = np.array([(blue - luma) / 1.8556, (red - luma) / 1.5748])
    chroma = differences.reshape(2, 5, 2, 35, 2).mean(axis=(2, 4))
    exact = np.append(16 + 219 * luma, 128 + 224 * chroma)
    assert np.abs(yuv420p(pixels).ravel() - exact).max() < 0.51
