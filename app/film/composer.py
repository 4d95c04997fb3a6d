"""Composing a film's frames: the stage or a map, and then the margins."""

from collections.abc import Callable

from app.film.instants import Move, blurred_instants, sharp_instants
from app.film.margins import Margins
from app.film.motion_blur import MotionBlur
from app.film.tracking_canvas import TrackingCanvas
from app.instruments.angle_map import AngleMap
from app.run.build import SceneDynamics
from app.scene.film import Film
from app.scene.view import View
from app.view.equations.store import load_page
from app.view.frame import DESIGN_SIDE
from app.view.light.light import LightDrawer
from app.view.maps import angle_picture, patch_seen
from app.view.rect import Rect
from app.view.stage.camera import Camera
from app.view.stage.grid import in_grid
from app.view.stage.lighting import LIVE, MOST_LIVE_STREAKS, Lighting
from app.view.stage.persistence import Persistence
from app.view.stage.stage import Shutter, draw_stage
from app.view.ui_state import UiState
from app.view.widgets.notes import note
from app.view.widgets.ui import Ui
from app.world.world import World
from physics.chaos.dynamics import NotApplicable, finished


class Composer:
    """A `draft` has no motion blur, and only the sample of rods that the window draws.

    `warn` is called with each warning about the caption.
    """

    def __init__(
        self,
        size: tuple[int, int],
        film: Film,
        draft: bool,
        warn: Callable[[str], None],
        drawer: LightDrawer,
    ) -> None:
        self.canvas = TrackingCanvas(size, min(size) / DESIGN_SIDE)
        self._film = film
        self._draft = draft
        self._warn = warn
        persistence = Persistence(MOST_LIVE_STREAKS) if draft else Persistence()
        self._lighting = (LIVE if draft else Lighting())._replace(drawer=drawer, persistence=persistence)
        self._motion_blur = MotionBlur(self.canvas)
        self._map: AngleMap | None = None

    def draw(self, world: World, view: View, speed: float, span: float, move: Move) -> None:
        """The world stands where the shutter opens, `span` simulated seconds before it closes.

        `move` takes it to a share of the way there. `view` aims the camera, and `speed` is for the readout.
        """
        self.load_equations(world)
        ui = Ui(self.canvas, world, UiState(details=True))
        margins = Margins(ui, self._film, speed)
        for warning in margins.warnings:
            self._warn(warning)
        if view.draw == "map":
            move(1.0, True)
            self._draw_map(ui, view, margins.uncovered)
        else:
            area = margins.uncovered if in_grid(world) else margins.stage
            camera = Camera.framing(world.mechanism, view, area.scaled(self.canvas.unit))
            self._draw_stage(camera, world, span, move)
        # They are laid out again, since the world has moved on.
        Margins(ui, self._film, speed).draw(fade=view.draw != "map")

    def load_equations(self, world: World) -> None:
        if "equations" in self._film.panels:
            load_page(world.mechanism)

    def _draw_stage(self, camera: Camera, world: World, span: float, move: Move) -> None:
        if span and not self._draft:
            instants = blurred_instants(camera, world, span, move)
        else:
            instants = sharp_instants(move)
        shutter = Shutter(instants.each, self._motion_blur.draw, instants.blur)
        draw_stage(
            self.canvas, camera, world, shutter=shutter, pointer=self._film.pointer, lighting=self._lighting
        )

    def _draw_map(self, ui: Ui, view: View, area: Rect) -> None:
        """A camera that moves shows other starts, and those have to be followed from their release."""
        scene = ui.world.scene
        pixels = area.scaled(self.canvas.unit)
        patch = patch_seen(Camera.framing(scene.mechanism, view, pixels), pixels)
        self.canvas.clear(ui.theme.background)
        dynamics = SceneDynamics.of(scene)
        if not self._map or (self._map.dynamics, self._map.patch) != (dynamics, patch):
            try:
                self._map = AngleMap(dynamics, patch)
            except NotApplicable as refusal:  # as the performer of a take saw it
                note(ui, area, str(refusal))
                return
        finished(self._map.go(ui.world.time))
        self.canvas.paste(angle_picture(self._map.cells, patch.size), area)
