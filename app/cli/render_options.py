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
from swinglab_language import alternatives, tr

VIDEO_SUFFIXES = (".mp4", ".mov", ".webm")
MOST_FPS = 240
NTSC_RATES = [Fraction(1000 * whole, 1001) for whole in (24, 30, 48, 60, 120, 240)]


def read_film_size(text: str, suffix: str) -> Size:
    size = read_size(text, "--size")
    if suffix in VIDEO_SUFFIXES and size != even_size(*size):
        size = even_size(*size)
        say(
            tr(
                "Using --size {width}x{height}, since the width and height of {suffix} video must be even.",
                width=size[0],
                height=size[1],
                suffix=suffix,
            )
        )
    return size


def read_fps(text: str, suffix: str) -> Fraction:
    """A rate that agrees with one of NTSC's to two decimals, such as 29.97, is exactly that one."""
    with reading_option("--fps"):
        rate = quantity("", 1, MOST_FPS)(text)
    if suffix == ".gif" and rate > gif.MOST_FPS:
        say(
            tr(
                "Using --fps {fps}, since browsers slow down a GIF that has more frames a second.",
                fps=gif.MOST_FPS,
            )
        )
        return Fraction(gif.MOST_FPS)
    as_typed = Fraction(rate).limit_denominator(1001)
    return next((each for each in NTSC_RATES if abs(each - rate) < 0.005), as_typed)


def open_audio(name: str, suffix: str, plan: FilmPlan) -> Soundtrack:
    if suffix not in VIDEO_SUFFIXES:
        reason = tr(
            "a {suffix} holds no sound; use {others}", suffix=suffix, others=alternatives(VIDEO_SUFFIXES)
        )
        raise SceneError("--audio", reason, name)
    seconds = plan.frames / plan.fps
    try:
        sound = Soundtrack(Path(os.path.expanduser(name)), seconds)  # noqa: PTH111 - which never raises
    except UnusableAudio as error:
        raise SceneError("--audio", str(error), name) from None
    if seconds - sound.seconds > 0.1:
        message = tr(
            "the audio ends after {audio:.1f} s of the film's {film:.1f} s. The rest is silent.",
            audio=sound.seconds,
            film=float(seconds),
        )
        warn(message)
    return sound
