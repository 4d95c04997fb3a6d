"""A still picture of a mechanism that fills a small area, for a diagram or a button."""

import numpy as np

from app.run.outline import block_ends
from app.view.canvas import Canvas
from app.view.rect import Rect
from app.view.stage.camera import Camera
from app.view.stage.guides import draw_wire, wire_of
from app.view.stage.solids import bodies_of, draw_member
from app.view.theme import Theme
from physics.arrays import Array, ensemble_of
from physics.custom.system import Custom
from physics.mechanisms.mechanism import Mechanism

LEAST_SPAN = 0.3  # of the reach


def can_draw(mechanism: Mechanism, poses: Array, t: float) -> bool:
    return mechanism.has_bodies and bool(np.isfinite(mechanism.points(ensemble_of(poses), t)).all())


class SmallPicture:
    """`area` is in the canvas's units. `bodies` has those of each pose, and `size` scales their widths."""

    def __init__(
        self, canvas: Canvas, area: Rect, mechanism: Mechanism, poses: Array, t: float, size: float = 1.0
    ) -> None:
        self._canvas = canvas
        self._wire = wire_of(mechanism, ensemble_of(mechanism.hanging), t)
        points = mechanism.points(ensemble_of(poses), t).transpose(2, 0, 1)
        ties = mechanism.ties if isinstance(mechanism, Custom) else ()
        ends = [(part.start, part.end) for part in mechanism.parts] + [(tie.start, tie.end) for tie in ties]
        shown = np.vstack([points[:, ends].reshape(-1, 2), block_ends(mechanism, points), self._wire])
        low, high = np.nanmin(shown, axis=0), np.nanmax(shown, axis=0)
        width, height = np.maximum(high - low, LEAST_SPAN * mechanism.reach)
        pixels = area.scaled(canvas.unit)
        scale = float(min(pixels.width / width, pixels.height / height))
        x, y = pixels.centre + scale * (low + high) / 2 * (-1, 1)
        self._camera = Camera(x, y, scale, canvas.unit, zoom=1.0, size=size, area=pixels, text_size=1.0)
        self.bodies = [bodies_of(mechanism, each, self._camera) for each in points]
        # Every rod, tie and wire in the last pose, in the canvas's units.
        lines = np.concatenate([points[-1, ends], np.stack([self._wire, self._wire], axis=1)])
        lines = lines[np.isfinite(lines).all(axis=(1, 2))]
        self.lines = self._camera.units(lines[..., 0], lines[..., 1])

    def draw(self, theme: Theme) -> None:
        """All but the last pose are faint."""
        draw_wire(self._canvas, self._camera, theme, self._wire)
        for bodies in self.bodies:
            canvas = self._canvas if bodies is self.bodies[-1] else self._canvas.faded(0.22)
            draw_member(canvas, theme, bodies, None, None)
