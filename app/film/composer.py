"""Composing a film's frames."""

from collections.abc import Callable
from functools import cache, partial
from math import ceil

import numpy as np

from app.film.margins import Margins
from app.film.motion_blur import MotionBlur
from app.run.build import SceneDynamics
from app.scene.film import Film
from app.scene.view import View
from app.view.canvas import Canvas
from app.view.frame import DESIGN_SIDE
from app.view.overlay import Overlay
from app.view.palette import GOLDEN
from app.view.panels.chaos.notes import note
from app.view.rect import Rect
from app.view.stage import stage
from app.view.stage.angle_map import AngleMap, patch_seen
from app.view.stage.camera import Camera
from app.view.stage.exposure import Exposure
from app.view.stage.pointer import draw_pointer
from app.view.widgets.ui import Ui
from app.world.world import World
from physics.arrays import coordinates, rates
from physics.chaos.dynamics import NotApplicable, finished

STRIDE = 1.8  # design units that anything may move from one instant to the next and still blur evenly
MOST_INSTANTS, MOST_LIT_INSTANTS = 24, 9  # of solid bodies; of an ensemble, whose rods are dear

# An ensemble's rods are dealt into hands, which take turns from instant to instant. Every rod is still
# drawn in every frame, and blurring a crowd costs no more rods than a sharp picture of it.
LEAST_HAND, MOST_HANDS = 300, 16


class Composer:
    """A `draft` has no motion blur, and only the sample of rods that the window draws.

    `warn` hears once of each flaw in the caption.
    """

    def __init__(
        self, size: tuple[int, int], film: Film, draft: bool = False,
        warn: Callable[[str], None] = lambda _: None,
    ) -> None:  # fmt: skip
        self._warn = cache(warn)
        self.canvas, self._film, self._draft = Canvas(size, min(size) / DESIGN_SIDE), film, draft
        self._exposure, self._motion_blur = Exposure(size), MotionBlur(size)
        self._map: AngleMap | None = None

    def draw(
        self, world: World, view: View, speed: float, span: float, move: Callable[[float], None]
    ) -> None:
        """The world stands where the shutter opens, `span` simulated seconds before it closes.

        `move` takes it, with every member, to a share of the way there. `view` aims the camera, and
        `speed` is for the readout.
        """
        canvas, ui = self.canvas, Ui(self.canvas, world, Overlay())
        margins = Margins(ui, self._film, speed)
        for flaw in margins.flaws:
            self._warn(flaw)
        if view.draw == "map":
            move(1.0)
            self._draw_map(ui, view, margins.clear)
            Margins(ui, self._film, speed).draw(fade=False)
            return
        camera = Camera.framing(world.mechanism, view, margins.stage.scaled(canvas.unit))
        count, solids = world.simulation.count, []
        hands, instants = 1, 1
        if span and not self._draft:
            hands = min(max(count // LEAST_HAND, 1), MOST_HANDS)
            instants = hands * ceil(_instants_wanted(world, camera, span) / hands)
        # Shuffled, since neighbours taken in order can move in step with the shutter, and show as stripes.
        turns = np.argsort(np.arange(hands) * GOLDEN % 1).tolist()
        for k in range(instants):
            move((k + 1) / instants)
            if count > stage.FEW:
                rods = stage.live_rods(world) if self._draft else slice(turns[k % hands], None, hands)
                stage.expose(self._exposure, camera, world, rods, 1 / instants)
            solids.append(partial(stage.draw_solids, canvas, camera, world, stage.solids_of(camera, world)))

        if count > stage.FEW:
            self._exposure.develop(canvas, camera, ui.theme)
        else:
            canvas.clear(ui.theme.background)
        stage.draw_trails(canvas, camera, world)  # which are long exposures already
        self._motion_blur.draw(canvas, solids)
        stage.draw_lead_marks(canvas, camera, world)
        if self._film.pointer:
            draw_pointer(canvas, camera, world)
        Margins(ui, self._film, speed).draw()

    def _draw_map(self, ui: Ui, view: View, area: Rect) -> None:
        """A camera that moves shows other starts, and those have to be followed from their release."""
        scene, pixels = ui.world.scene, area.scaled(self.canvas.unit)
        patch = patch_seen(Camera.framing(scene.mechanism, view, pixels), pixels)
        self.canvas.clear(ui.theme.background)
        if not self._map or (self._map.laws, self._map.patch) != (SceneDynamics.of(scene), patch):
            try:
                self._map = AngleMap(scene, patch)
            except NotApplicable as refusal:  # as the performer of a take saw it
                note(ui, area, str(refusal))
                return
        finished(self._map.go(ui.world.time))
        self.canvas.paste(self._map.packed_pixels, area)


def _instants_wanted(world: World, camera: Camera, span: float) -> float:
    """As many as the fastest of the scouts calls for."""
    rows, moved = world.timeline.sample_rows, world.timeline.sample_rows.copy()
    coordinates(moved)[:] += span * rates(rows)
    travel = world.mechanism.points(moved, world.time + span) - world.mechanism.points(rows, world.time)
    strides = np.hypot(travel[:, 0], travel[:, 1]).max() * camera.scale / camera.unit / STRIDE
    return max(1, min(MOST_LIT_INSTANTS if world.simulation.count > stage.FEW else MOST_INSTANTS, strides))
