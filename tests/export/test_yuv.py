import numpy as np

from app.export.yuv import yuv420p, yuv444p10, yuva420p


def random_pixels():
    pixels = np.random.default_rng(0).integers(0, 256, (10, 70, 4), np.uint8)
    pixels[:2, :2] = 0
    pixels[:2, 2:4] = 255
    return pixels


def exact_levels(pixels):
    blue, green, red = pixels[..., :3].transpose(2, 0, 1) / 255
    luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    differences = np.array([(blue - luma) / 1.8556, (red - luma) / 1.5748])
    return 16 + 219 * luma, 128 + 224 * differences


def test_the_levels_are_those_of_bt709():
    pixels = random_pixels()
    luma, chroma = exact_levels(pixels)
    exact = np.append(luma, chroma.reshape(2, 5, 2, 35, 2).mean(axis=(2, 4)))
    assert np.abs(yuv420p(pixels).ravel() - exact).max() < 0.51


def test_ten_bits_are_four_times_as_fine():
    pixels = random_pixels()
    exact = 4 * np.append(*exact_levels(pixels))
    assert np.abs(yuv444p10(pixels, alpha=False).ravel() - exact).max() < 0.53
    assert yuv444p10(pixels, alpha=True)[3, 0, 1:3].tolist() == [0, 1023]


def test_a_lone_pixel_among_clear_ones_keeps_its_colour():
    pixels = np.zeros((2, 2, 4), np.uint8)
    pixels[0, 0] = 0, 0, 51, 51  # red
    assert yuva420p(pixels).tolist() == [63, 16, 16, 16, 102, 240, 51, 0, 0, 0]
