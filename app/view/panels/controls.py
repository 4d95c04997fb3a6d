"""The panel of controls. Its tabs are in app/view/controls."""

from dataclasses import dataclass, field

from app.view.controls.model import model_tab
from app.view.controls.motors import motors_tab
from app.view.controls.run import run_tab
from app.view.controls.view import view_tab
from app.view.panels.panel import FILL, Panel
from app.view.rect import Rect
from app.view.stage.colouring import colour_legend
from app.view.theme import PADDING
from app.view.widgets.button import tabs
from app.view.widgets.card import blank_card
from app.view.widgets.form import Form
from app.view.widgets.scroller import scrolling
from app.view.widgets.ui import Ui
from swinglab_language import tr

TABS = {"model": model_tab, "run": run_tab, "motors": motors_tab, "view": view_tab}


@dataclass
class FormHeights:
    """A form's height is known only once it is laid out, so the last frame's serves."""

    by_tab: dict[str, float] = field(default_factory=dict)


def _draw(ui: Ui, rect: Rect) -> None:
    blank_card(ui, rect)
    strip, room = rect.inset(PADDING, PADDING - 2).cut_top(26, 10)
    labels = {"model": tr("Model"), "run": tr("Run"), "motors": tr("Motors"), "view": tr("View")}
    tab = tabs(ui, "controls", strip, labels)
    heights = ui.state.own(FormHeights).by_tab
    with scrolling(ui, f"controls.{tab}.scroll", room, heights.get(tab, 2 * room.height)) as content:
        form = Form(ui, content, room.height)
        TABS[tab](form)
    heights[tab] = form.height


def _redraw_key(ui: Ui) -> object:
    world = ui.world
    state = ui.state
    run = (
        world.simulation.scene,
        world.simulation.solver.latest_dt,
        world.next_ensemble,
        colour_legend(world),
        world.speed,
        world.stop_at,
    )
    motors = world.joint, world.twist
    typing = repr(state.editor), state.tooltip
    place = dict(state.tabs), dict(state.scroll), dict(state.own(FormHeights).by_tab)
    return run, motors, typing, place


PANEL = Panel(_draw, least_height=300, stretch=FILL, least_width=312, redraw_key=_redraw_key)
