from math import inf, nan, pi

import numpy as np

from app.instruments.angle_map import angle_cells
from app.instruments.ranks import quantiles_of
from app.view.maps import angle_colours, divergence_colours, flip_colours
from app.view.theme import theme_named

DARK = list(theme_named("dark").background)


def brightness(pixels):
    return pixels @ [0.2126, 0.7152, 0.0722]


def test_sooner_flips_and_faster_parting_are_brighter_at_any_zoom():
    for values in np.geomspace(0.1, 10, 10), 3 + 1e-12 * np.arange(10):
        scale = quantiles_of(values)
        assert (np.diff(brightness(flip_colours(values, scale))) < 0).all()
        assert (np.diff(brightness(divergence_colours(values, scale))) > 0).all()


def test_only_what_never_flips_or_is_not_yet_known_is_dark():
    for times in [inf, nan], [inf, nan, 2.0], [inf, nan, 1.0, 9.0]:
        pixels = flip_colours(np.array(times), quantiles_of(np.array(times))).tolist()
        assert pixels[:2] == [DARK, DARK] and DARK not in pixels[2:]


def test_angles_have_no_seam_and_tell_left_from_right():
    sweep, still = np.linspace(-3 * pi, 3 * pi, 2000), np.ones(2000)
    for pixels in angle_colours(angle_cells(sweep, still)), angle_colours(angle_cells(still, sweep)):
        assert np.abs(np.diff(pixels.astype(int), axis=0)).max() < 8
    corners = angle_colours(
        angle_cells(np.array([1.5, -1.5, 0, 0, 0]), np.array([0, 0, 1.5, -1.5, 0]))
    ).tolist()
    assert len(set(map(tuple, corners))) == 5 and corners[-1] == DARK
