"""The kinds of file that a shoot can become."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np

from app.export.video import Encoder, Pixels, film_mp4, film_webm
from app.film.gif import GifEncoder, palette_of
from app.film.renderer import Plan, Renderer
from app.scene.view import View
from app.view.palette import palette_named
from app.view.theme import theme_named
from physics.arrays import even_sample

PALETTE_FRAMES, SWATCHES = 24, 4
PALETTE_SECONDS = 20.0  # of a scene that are sampled, so that a long film is soon under way

Counted = Callable[[str, Iterable[int], int], Iterable[int]]  # shows progress through frames, under a label


def open_encoder(
    shoot: Renderer, path: Path, suffix: str, quality: int, counted: Counted
) -> Encoder | GifEncoder:
    """Quality runs from 0 to 100."""
    plan = shoot.plan
    if suffix != ".gif":
        kind = (film_mp4 if suffix == ".mp4" else film_webm)(quality, plan.draft)
        return Encoder(path, plan.size, plan.fps, shoot.comment, kind)
    try:
        palette = palette_of(_sample(plan, counted), colours=min(256, round(16 * 2 ** (quality / 20))))
    except BaseException as error:
        error.add_note("Nothing was kept: the GIF's colours were still being chosen.")
        raise
    return GifEncoder(path, plan.size, plan.fps, shoot.comment, palette)


def _sample(plan: Plan, counted: Counted) -> Iterator[Pixels]:
    """A scene keeps its theme and palette, so swatches can stand for its later part. A take may not."""
    count = plan.frames
    if not plan.take.records:
        count = max(1, bisect_right(range(count), plan.start + PALETTE_SECONDS, key=plan.moment))
    frames = even_sample(count, PALETTE_FRAMES).tolist()
    yield from Renderer(plan).pictures(counted("Choosing colours", frames, len(frames)))
    if count < plan.frames:
        yield from [_swatch(plan.take.scene.view)] * SWATCHES


def _swatch(view: View) -> Pixels:
    """Every shade of the palette, fading into the background."""
    theme = theme_named(view.theme)
    shades, background = palette_named(view.palette, theme.ink)[:, :3], np.array(theme.background)
    blends = background + np.linspace(0, 1, 32)[:, None, None] ** 2 * (shades - background)
    return np.dstack([blends[..., ::-1], np.full(blends.shape[:2], 255)]).astype(np.uint8, order="C")
