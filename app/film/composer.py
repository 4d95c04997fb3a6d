"""Composing a film's frames: the stage or a map, and then the margins."""

from collections.abc import Callable
from dataclasses import replace

from app.film.captions import map_caption, map_readout, stage_readout
from app.film.instants import Move, blurred_instants, sharp_instants
from app.film.map_film import MapFilm
from app.film.margins import Margins
from app.film.motion_blur import MotionBlur
from app.film.tracking_canvas import TrackingCanvas
from app.film.typeface import typeface_named
from app.instruments.angle_map import AngleMap
from app.run.build import SceneDynamics
from app.scene.caption import caption_of
from app.scene.scene import Scene
from app.scene.view import View
from app.view.blackboard.drawing import draw_blackboard
from app.view.blackboard.store import load_board
from app.view.equations.store import load_page
from app.view.frame import DESIGN_SIDE
from app.view.light.light import LightDrawer
from app.view.maps import angle_picture, patch_seen
from app.view.missing_font import font_warning, own_words
from app.view.stage.camera import Camera
from app.view.stage.grid import has_cells
from app.view.stage.lighting import LIVE, MOST_LIVE_STREAKS, Lighting
from app.view.stage.persistence import Persistence
from app.view.stage.stage import Shutter, draw_stage
from app.view.theme import Theme, theme_named
from app.view.ui_state import UiState
from app.view.widgets.notes import note
from app.view.widgets.ui import Ui
from app.world.world import World
from physics.chaos.dynamics import finished
from physics.errors import NotApplicable
from swinglab_language import tr


class Composer:
    """A `draft` has no motion blur, and only the sample of rods that the window draws.

    `warn` is called with each warning about the caption or the map. Raises SceneError for a film that has no
    font or no map.
    """

    def __init__(
        self,
        size: tuple[int, int],
        scene: Scene,
        draft: bool,
        warn: Callable[[str], None],
        drawer: LightDrawer,
    ) -> None:
        self.canvas = TrackingCanvas(size, min(size) / DESIGN_SIDE)
        self._film = scene.film
        self._draft = draft
        self._warn = warn
        persistence = Persistence(MOST_LIVE_STREAKS) if draft else Persistence()
        self._lighting = (LIVE if draft else Lighting())._replace(drawer=drawer, persistence=persistence)
        self._motion_blur = MotionBlur(self.canvas)
        self._map: AngleMap | None = None
        typeface_named(scene.film.font)  # so that it is refused before any work
        self._map_film = MapFilm(scene, size, draft, warn) if scene.film.map else None

    def prepare(self, view: View, reached: Callable[[float], None]) -> None:
        """Do the slow part of a first picture, and tell `reached` which share of it is done."""
        if self._map_film:
            self._map_film.prepare(view, reached)

    def draw(self, world: World, view: View, speed: float, span: float, move: Move) -> None:
        """The world stands where the shutter opens, `span` simulated seconds before it closes.

        `move` takes it to a share of the way there. `view` aims the camera, and `speed` is for the readout.
        """
        self.load_equations(world)
        if warning := self._font_warning(world):
            self._warn(warning)
        if world.view.blackboard and not self._map_film:
            draw_blackboard(self.canvas, self.canvas.rect, world)
            self.canvas.take_bounds()  # which no motion blur will ask for
            move(1.0, False)
            return
        ui = Ui(self.canvas, world, UiState(details=True))
        margins = self._margins(ui, view, speed)
        for warning in margins.warnings:
            self._warn(tr(warning))
        if self._map_film:
            move(1.0, False)
            self.canvas.paste(self._map_film.picture(view), self.canvas.rect)
        elif view.draw == "map":
            move(1.0, True)
            self._draw_animated_map(ui, view)
        else:
            area = margins.uncovered if has_cells(world) else margins.stage
            camera = Camera.framing(world.compared.widest, view, area.scaled(self.canvas.unit))
            self._draw_stage(camera, world, span, move)
        # They are laid out again, since the world has moved on.
        self._margins(ui, view, speed).draw()

    def load_equations(self, world: World) -> None:
        if "equations" in self._film.panels:
            load_page(world.mechanism)
        if world.view.blackboard:
            load_board(world.simulation.scene)

    def _font_warning(self, world: World) -> str:
        """About the program's own words. Only the caption and the readout use the film's font."""
        film = self._film
        if world.view.blackboard:
            return font_warning(own_words() + world.scene.title)
        if film.panels or film.shows_labels:
            return font_warning(own_words())
        if film.readout:
            return font_warning(
                own_words(), lambda text: typeface_named(film.font).can_draw(text, bold=False)
            )
        return ""

    def _margins(self, ui: Ui, view: View, speed: float) -> Margins:
        scene = ui.world.scene
        if self._map_film:
            return Margins(ui, self._film, _map_theme(), map_caption(scene), map_readout(view))
        theme = _map_theme() if view.draw == "map" else ui.theme
        return Margins(ui, self._film, theme, caption_of(scene), stage_readout(ui.world, speed))

    def _draw_stage(self, camera: Camera, world: World, span: float, move: Move) -> None:
        if span and not self._draft:
            instants = blurred_instants(camera, world, span, move)
        else:
            instants = sharp_instants(move)
        shutter = Shutter(instants.each, self._motion_blur.draw, instants.blur)
        draw_stage(
            self.canvas, camera, world, shutter=shutter,
            pointer=self._film.pointer, lighting=self._lighting, labels=self._film.shows_labels,
        )  # fmt: skip

    def _draw_animated_map(self, ui: Ui, view: View) -> None:
        """A camera that moves shows other starts, and those have to be followed from their release."""
        scene = ui.world.scene
        area = self.canvas.rect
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


def _map_theme() -> Theme:
    """For words over a map, which is dark in any theme, and too busy for grey text."""
    dark = theme_named("dark")
    return replace(dark, muted=dark.text)
