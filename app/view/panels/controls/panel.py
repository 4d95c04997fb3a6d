"""The card that holds the tabs."""

from app.view.panels.controls.model import model_tab
from app.view.panels.controls.motors import motors_tab
from app.view.panels.controls.run import run_tab
from app.view.panels.controls.view import view_tab
from app.view.panels.panel import Panel
from app.view.rect import Rect
from app.view.theme import PADDING
from app.view.widgets.button import tabs
from app.view.widgets.form import Form
from app.view.widgets.scroller import scrolling
from app.view.widgets.ui import Backdrop, Ui

TABS = {"Model": model_tab, "Run": run_tab, "Motors": motors_tab, "View": view_tab}


def _draw(ui: Ui, rect: Rect) -> None:
    ui.add(Backdrop("card.controls", rect))
    ui.canvas.box(rect, ui.theme.card, 10)
    strip, room = rect.inset(PADDING, PADDING - 2).cut_top(26, 10)
    tab = tabs(ui, "controls", strip, list(TABS))
    # A form's height is known only once it is laid out, so the last frame's serves.
    heights, name = ui.overlay.scroll, f"controls.{tab}"
    with scrolling(ui, f"{name}.scroll", room, heights.get(f"{name}.height", 2 * room.height)) as content:
        TABS[tab](form := Form(ui, content))
    heights[f"{name}.height"] = form.height


def _stamp(ui: Ui) -> object:
    world, overlay = ui.world, ui.overlay
    run = world.simulation.scene, world.simulation.dt, world.next_ensemble, world.speed, world.stop_at
    typing = repr(overlay.editor), overlay.tooltip
    return run, world.joint, world.twist, typing, dict(overlay.tabs), dict(overlay.scroll)


CONTROLS = Panel("Controls", _draw, 200, 99, _stamp)
