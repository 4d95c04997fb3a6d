"""The kinds of file that a film can be written as."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np

from app.export.audio import Soundtrack
from app.export.pictures import Pixels
from app.export.video import Encoder
from app.export.video_formats import film_mov, film_mp4, film_webm
from app.film.gif import GifEncoder, palette_of
from app.film.plan import FilmPlan
from app.film.renderer import Renderer
from app.interruptions import each_interruptibly
from app.scene.view import View
from app.view.light.gpu import Gpu
from app.view.palette import gilded, palette_on_stage
from app.view.theme import theme_of
from physics.arrays import even_sample
from swinglab_language import tr

PALETTE_FRAMES = 24
SWATCHES = 4
PALETTE_SECONDS = 20.0  # of a scene that are sampled, so that a long film is soon under way

# Given a label, the frames and their count, it yields the frames while it shows progress through them.
FrameProgress = Callable[[str, Iterable[int], int], Iterable[int]]


def prepare_encoder(
    renderer: Renderer, suffix: str, quality: int, sound: Soundtrack | None, progress: FrameProgress
) -> Callable[[Path], Encoder | GifEncoder]:
    """Does what comes before the file, and returns a function that opens it. Quality runs from 0 to 100."""
    plan = renderer.plan
    if suffix != ".gif":
        kind = {
            ".mp4": film_mp4(quality, plan.draft),
            ".webm": film_webm(quality, plan.draft, renderer.transparent),
            ".mov": film_mov(quality, renderer.transparent),
        }[suffix]
        return lambda path: Encoder(path, plan.size, plan.fps, renderer.comment, kind, sound)
    colours = min(256, round(16 * 2 ** (quality / 20)))
    try:
        palette = palette_of(each_interruptibly(_palette_pictures(plan, renderer.gpu, progress)), colours)
    except BaseException as error:
        error.add_note(tr("Nothing was kept: the GIF's colours were still being chosen."))
        raise
    return lambda path: GifEncoder(path, plan.size, plan.fps, renderer.comment, palette)


def _palette_pictures(plan: FilmPlan, gpu: Gpu | None, progress: FrameProgress) -> Iterator[Pixels]:
    """A scene keeps its theme and palette, so swatches can stand for its later part. A take may not."""
    count = plan.frames
    if not plan.take.records:
        count = max(1, bisect_right(range(count), plan.start + PALETTE_SECONDS, key=plan.moment))
    frames = even_sample(count, PALETTE_FRAMES).tolist()
    yield from map(Renderer(plan, gpu=gpu).picture, progress(tr("Choosing colours"), frames, len(frames)))
    if count < plan.frames:
        yield from [_swatch(plan.take.scene.view)] * SWATCHES


def _swatch(view: View) -> Pixels:
    """Every shade of the palette, fading into the background."""
    theme = theme_of(view)
    shades = palette_on_stage(view)[:, :3]
    background = np.array(theme.background)
    strengths = np.linspace(0, 1, 32)[:, None] ** 2
    blends = background + strengths[..., None] * (gilded(shades, strengths) - background)
    alpha = np.full(blends.shape[:2], 255)
    return np.dstack([blends[..., ::-1], alpha]).astype(np.uint8, order="C")
