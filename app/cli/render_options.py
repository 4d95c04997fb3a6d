"""The options of `swinglab render` that depend on the kind of output."""

import os
from fractions import Fraction
from pathlib import Path

from app.cli.options import Size, read_size, reading_option
from app.cli.status import say, warn
from app.export.audio import Soundtrack, UnusableAudio
from app.export.video import even_size
from app.film import gif
from app.film.plan import FilmPlan
from app.scene.errors import SceneError
from app.scene.readers import quantity

VIDEO_SUFFIXES = (".mp4", ".mov", ".webm")
MOST_FPS = 240
NTSC_RATES = [Fraction(1000 * whole, 1001) for whole in (24, 30, 48, 60, 120, 240)]


def read_film_size(text: str, suffix: str) -> Size:
    size = read_size(text, "--size")
    if suffix in VIDEO_SUFFIXES and size != even_size(*size):
        size = even_size(*size)
        say(f"Using --size {size[0]}x{size[1]}, since the width and height of {suffix} video must be even.")
    return size


def read_fps(text: str, suffix: str) -> Fraction:
    """A rate that agrees with one of NTSC's to two decimals, such as 29.97, is exactly that one."""
    with reading_option("--fps"):
        rate = quantity("", 1, MOST_FPS)(text)
    if suffix == ".gif" and rate > gif.MOST_FPS:
        say(f"Using --fps {gif.MOST_FPS}, since browsers slow down a GIF that has more frames a second.")
        return Fraction(gif.MOST_FPS)
    as_typed = Fraction(rate).limit_denominator(1001)
    return next((each for each in NTSC_RATES if abs(each - rate) < 0.005), as_typed)


def open_audio(name: str, suffix: str, plan: FilmPlan) -> Soundtrack:
    if suffix not in VIDEO_SUFFIXES:
        raise SceneError("--audio", f"a {suffix} holds no sound; use {' or '.join(VIDEO_SUFFIXES)}", name)
    seconds = plan.frames / plan.fps
    try:
        sound = Soundtrack(Path(os.path.expanduser(name)), seconds)  # noqa: PTH111 - which never raises
    except UnusableAudio as reason:
        raise SceneError("--audio", str(reason), name) from None
    if seconds - sound.seconds > 0.1:
        length = f"{sound.seconds:.1f} s of the film's {float(seconds):.1f} s"
        warn(f"the audio ends after {length}. The rest is silent.")
    return sound
