"""Colour and alpha in each kind of file, from a picture whose right values are known."""

import av
import numpy as np
import pytest

from app.film.renderer import Renderer
from tests.cli.rendering import picture, render

COLOURS = [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 200, 0), (255, 255, 255), (90, 120, 160)]
ALPHAS = [255, 192, 96, 0]
PATCH = 16  # pixels a side

STRAIGHT = np.array([[(*colour, alpha) if alpha else (0, 0, 0, 0) for colour in COLOURS] for alpha in ALPHAS])
OVER_BLACK = STRAIGHT[..., :3] * STRAIGHT[..., 3:] / 255
LINE = "classic --size 96x64 --until 0.1 --fps 20 --quality 100 --set view.background=transparent"


@pytest.fixture(autouse=True)
def patches(monkeypatch):
    premultiplied = np.dstack([OVER_BLACK[..., ::-1].round(), STRAIGHT[..., 3]]).astype(np.uint8)
    pixels = premultiplied.repeat(PATCH, axis=0).repeat(PATCH, axis=1)
    monkeypatch.setattr(Renderer, "_picture", lambda *_: pixels)


def centres(image):
    return image[PATCH // 2 :: PATCH, PATCH // 2 :: PATCH].astype(float)


def first_picture(name):
    if name.endswith(".png"):
        return picture(name.replace("%d", "1"))
    with av.open(name) as film:
        packet = next(film.demux(video=0))
        if name.endswith(".webm"):  # FFmpeg's own decoder drops the alpha
            (frame,) = av.CodecContext.create("libvpx-vp9", "r").decode(packet)
        else:
            frame = next(iter(packet.decode()))
        assert frame.colorspace == 1 or name.endswith(".gif")
        # Old releases of av heed a frame's matrix only when they are asked for another.
        return frame.to_ndarray(format="rgba", dst_colorspace="itu601")


@pytest.mark.parametrize("name", ["a.mov", "a.webm", "a.png", "a%d.png"])
def test_a_format_with_alpha_holds_it_straight(name):
    assert "black" not in render(f"{LINE} -o {name}")
    found = centres(first_picture(name))
    assert np.abs(found - STRAIGHT)[..., 3].max() <= 1
    assert np.abs(found - STRAIGHT).max() <= 3


@pytest.mark.parametrize("name", ["a.mp4", "a.gif"])
def test_any_other_is_over_black_and_says_so(name):
    assert "The background is black" in render(f"{LINE} -o {name}")
    assert (first_picture(name)[..., 3] == 255).all()
    assert np.abs(centres(first_picture(name))[..., :3] - OVER_BLACK).max() <= 3
