"""A frame of the window. It is laid out, asked for its instruments, and then drawn with their readings."""

from collections.abc import Sequence

from app.instruments.instrument import Readings
from app.view.animated_map import AnimatedMap
from app.view.blackboard.widgets import draw_board_buttons, show_blackboard
from app.view.cache import DrawingCache
from app.view.canvas import Canvas
from app.view.chrome import burst, notices, toolbar, trust
from app.view.chrome.gallery import GalleryItem, draw_gallery
from app.view.chrome.help import draw_help
from app.view.chrome.notices import Status
from app.view.chrome.tooltip import draw_tooltip
from app.view.chrome.waiting import below_waiting, draw_waiting
from app.view.layout import Layout, lay_out
from app.view.panels.panel import Instruments
from app.view.stage.camera import Camera
from app.view.stage.pointer import draw_pointer
from app.view.stage.stage import draw_stage
from app.view.ui_state import UiState
from app.view.widgets.ui import Ui
from app.world.world import World

DESIGN_SIDE = 720  # the window's shorter side, in design units
UPRIGHT_SIDE = 840  # that of an upright window, which holds three columns of panels
LEAST_SIDE = 400  # however large the text is set
LEAST_UNIT = 0.85  # smaller text would be unreadable


class Frame:
    """Making one lays it out, and draws nothing."""

    def __init__(self, canvas: Canvas, world: World, state: UiState, cache: DrawingCache) -> None:
        self._canvas = canvas
        self.view = world.view
        unit = _design_unit(canvas.size, world.view.ui_scale)
        self.ui = ui = Ui(canvas.in_units_of(unit), world, state, cache)
        window = ui.canvas.rect
        self._toolbar, self._above_toolbar = window.cut_bottom(0 if state.panels_hidden else toolbar.HEIGHT)
        self._status_line, area = self._above_toolbar.cut_bottom(notices.LINE_HEIGHT)
        self._layout = Layout(window, [], []) if state.panels_hidden else lay_out(ui, area)
        shows_map = world.view.draw == "map" and not world.view.blackboard
        self.animated_map = AnimatedMap(ui, self._layout.stage) if shows_map else None
        if self.animated_map:
            self.camera = self.animated_map.camera
        else:
            stage = self._layout.stage
            if world.compared.runs:  # their labels stand at the top
                stage = below_waiting(ui, stage, self._layout.waiting)
            self.camera = Camera.framing(world.compared.widest, world.view, stage.scaled(unit), unit)

    def instruments(self) -> Instruments:
        """Those whose readings it would show."""
        if self.animated_map:
            yield from self.animated_map.instruments()
        elif not self.ui.state.panels_hidden:
            yield from trust.instruments(self.ui.world, self.camera)
        yield from burst.instruments(self.ui.world)
        for column in self._layout.columns:
            yield from column.instruments(self.ui)

    def draw(self, readings: Readings, pointer: bool = False) -> None:
        """The stage and the panels: all that a video shows. `pointer` shows the performer's, in a replay."""
        ui = self.ui
        ui.readings = readings
        if self.view.blackboard:
            show_blackboard(ui, self._layout.stage)
        elif self.animated_map:
            self.animated_map.draw()
            if pointer:
                draw_pointer(self._canvas.in_units_of(self.camera.unit), self.camera, ui.world)
        else:
            state = ui.state
            draw_stage(
                self._canvas, self.camera, ui.world, state.lit_part,
                pointer=pointer, lighting=state.lighting, draft_plan=state.draft_plan,
            )  # fmt: skip
        self._layout.draw(ui)

    def draw_chrome(self, status: Status, gallery: Sequence[GalleryItem] = ()) -> None:
        ui = self.ui
        status_line = self._status_line
        if ui.state.dialog == "help":
            draw_help(ui, self._above_toolbar)
        elif ui.state.dialog == "gallery":
            draw_gallery(ui, self._above_toolbar, gallery)
        elif self.view.blackboard and not ui.state.panels_hidden:
            status_line = draw_board_buttons(ui, status_line)
        else:
            draw_waiting(ui, self._layout.stage, self._layout.waiting)
        if not ui.state.panels_hidden:
            toolbar.draw_toolbar(ui, self._toolbar, recording=status.recorded is not None)
        notices.draw_status(ui, status_line, status)
        draw_tooltip(ui, ui.canvas.rect if ui.state.dialog else self._layout.stage)
        if self.view.transparent:
            ui.canvas.lay_over_checks(ui.theme)


def _design_unit(size: tuple[int, int], ui_scale: float) -> float:
    """In pixels."""
    width, height = size
    side = min(size)
    unit = max(side / (UPRIGHT_SIDE if height > width else DESIGN_SIDE), LEAST_UNIT)
    return min(unit * ui_scale, side / LEAST_SIDE)
