"""A frame of the window: the stage and panels, then the chrome over them."""

from app.view import canvas as shapes
from app.view.canvas import Canvas
from app.view.chrome import notices, toolbar
from app.view.chrome.dialogs import draw_gallery, draw_help
from app.view.layout import lay_out
from app.view.overlay import Overlay
from app.view.panels.chaos.animated import draw_animated_map
from app.view.stage import exposure
from app.view.stage.camera import Camera
from app.view.stage.stage import draw_stage
from app.view.widgets.ui import Ui
from app.world.world import World
from physics.chaos.patch import Patch

KERNELS = (*shapes.KERNELS, *exposure.KERNELS)

DESIGN_SIDE = 720  # the window's shorter side, in design units
UPRIGHT_SIDE = 840  # which holds three columns of panels
LEAST_SIDE = 400  # however large the text is set
LEAST_UNIT = 0.85  # smaller text would be unreadable


class Frame:
    """Drawn on construction, as far as a video should show it."""

    def __init__(self, canvas: Canvas, world: World, overlay: Overlay) -> None:
        side = min(canvas.size)
        upright = canvas.size[1] > canvas.size[0]
        unit = min(
            max(side / (UPRIGHT_SIDE if upright else DESIGN_SIDE), LEAST_UNIT) * world.view.ui_scale,
            side / LEAST_SIDE,
        )
        self.ui = ui = Ui(canvas.in_units_of(unit), world, overlay)
        self.view, window = world.view, ui.canvas.rect
        self._toolbar, self._above = window.cut_bottom(0 if overlay.panels_hidden else toolbar.HEIGHT)
        self._status, area = self._above.cut_bottom(notices.LINE_HEIGHT)
        stage, columns = (window, []) if overlay.panels_hidden else lay_out(ui, area, world.view.panels)
        self.patch: Patch | None = None  # the starts on the stage, while it is a map
        if world.view.draw == "map":
            self.camera, self.patch = draw_animated_map(ui, stage)
        else:
            self.camera = Camera.framing(world.mechanism, world.view, stage.scaled(unit))
            draw_stage(canvas, self.camera, world, overlay.lit_part)
        for k, column in enumerate(columns):
            column.draw(ui, f"column.{k}")
        overlay.on_show = frozenset(panel.title for column in columns for panel in column.panels)

    def add_chrome(self) -> None:
        ui, overlay = self.ui, self.ui.overlay
        if overlay.dialog:
            (draw_help if overlay.dialog == "help" else draw_gallery)(ui, self._above)
        if not overlay.panels_hidden:
            toolbar.draw_toolbar(ui, self._toolbar)
        notices.draw_status(ui, self._status, hints=not (overlay.panels_hidden or overlay.dialog))
        notices.draw_tooltip(ui)
