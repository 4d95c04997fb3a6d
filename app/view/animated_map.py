"""The animated map, in the stage's place."""

from app.instruments.angle_map import AngleGrid, MovingMapInstrument, StillMapInstrument
from app.run.build import SceneDynamics
from app.view.maps import angle_picture, patch_seen, reframed
from app.view.numbers import fixed
from app.view.panels.panel import Instruments
from app.view.rect import Rect
from app.view.stage.camera import Camera
from app.view.theme import MARGIN
from app.view.widgets.notes import note
from app.view.widgets.ui import Ui
from swinglab_language import tr

NOTABLE_LAG = 0.5  # simulated seconds


class AnimatedMap:
    """A square, or the whole window while the panels are hidden."""

    def __init__(self, ui: Ui, stage: Rect) -> None:
        self.ui = ui
        self.area = stage
        if not ui.state.panels_hidden:
            side = max(1.0, min(stage.width, stage.height - MARGIN - 4))
            self.area = Rect(stage.centre[0] - side / 2, stage.centre[1] - side / 2 + 4, side, side)
        pixels = self.area.scaled(ui.canvas.unit)
        self.camera = Camera.framing(ui.world.mechanism, ui.world.view, pixels)
        self.patch = patch_seen(self.camera, pixels)

    def instruments(self) -> Instruments:
        world = self.ui.world
        dynamics = SceneDynamics.of(world.scene)
        yield MovingMapInstrument(dynamics, self.patch, world)
        if world.paused:
            yield StillMapInstrument(dynamics, self.patch, world.time)

    def draw(self) -> None:
        ui = self.ui
        moving = ui.readings.of(MovingMapInstrument)
        grid = ui.readings.of(StillMapInstrument).value or moving.value
        ui.canvas.clear(ui.theme.background)
        if moving.refusal or not grid:
            note(ui, self.area, moving.refusal or tr("Preparing…"))
            return
        picture = ui.cache.get("animated-map", grid, lambda: angle_picture(grid.cells, grid.patch.size))
        ui.canvas.paste(reframed(picture, grid.patch, self.patch), self.area)
        if abs(ui.world.time - grid.t) > NOTABLE_LAG:
            self._draw_lag(grid)

    def _draw_lag(self, grid: AngleGrid) -> None:
        ui = self.ui
        text = tr("Catching up: {done} of {now} s", done=fixed(grid.t, 1), now=fixed(ui.world.time, 1))
        box = Rect(self.area.centre[0] - 110, self.area.y + 10, 220, 22)
        ui.canvas.box(box, ui.theme.raised, 11)
        ui.canvas.text(text, *box.centre, ui.theme.text, align="centre", fit=box.width)
