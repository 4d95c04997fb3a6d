"""The kinds of file that a shoot can become."""

from collections.abc import Callable, Iterable
from pathlib import Path

from app.export.film.gif import GifEncoder, palette_of
from app.export.film.shoot import Shoot
from app.export.video import Encoder, film_mp4, film_webm
from physics.arrays import even_sample

PALETTE_FRAMES = 24

Counted = Callable[[str, Iterable[int], int], Iterable[int]]  # shows progress through frames, under a label


def open_encoder(
    shoot: Shoot, path: Path, suffix: str, quality: int, counted: Counted
) -> Encoder | GifEncoder:
    """Quality runs from 0 to 100."""
    plan = shoot.plan
    if suffix != ".gif":
        kind = (film_mp4 if suffix == ".mp4" else film_webm)(quality, plan.draft)
        return Encoder(path, plan.size, plan.fps, shoot.comment, kind)
    frames = even_sample(plan.frames, PALETTE_FRAMES).tolist()
    sample = Shoot(plan).pictures(counted("Choosing colours", frames, len(frames)))
    palette = palette_of(sample, colours=min(256, round(16 * 2 ** (quality / 20))))
    return GifEncoder(path, plan.size, plan.fps, shoot.comment, palette)
