"""What a worker process does: it follows the take by itself, and draws the frames that it is asked for."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from app.export.pictures import Pixels
from app.film.plan import FilmPlan
from app.film.renderer import Renderer
from app.run.ensemble import EnsembleState

T = TypeVar("T")


class DrawnFrame(NamedTuple, Generic[T]):
    converted: T
    warnings: list[str]


class FrameDrawer(Generic[T]):
    """It starts at `first_frame`, and is asked for later frames only."""

    def __init__(self, plan: FilmPlan, first_frame: int, convert: Callable[[Pixels], T]) -> None:
        self._convert = convert
        self._warnings: list[str] = []
        self._renderer = Renderer(plan, self._warnings.append, keeps_checkpoints=False)
        self._renderer.warm_up(first_frame)

    def __call__(self, frame: int, ensemble: EnsembleState | None) -> DrawnFrame[T]:
        pixels = self._renderer.take_over(frame, ensemble)
        return DrawnFrame(self._convert(pixels), self._warnings)
