"""What is shown, and how."""

from functools import partial
from math import inf

from app.scene.colours import TRANSPARENT
from app.scene.panels import LARGE_PANELS, PANELS
from app.scene.view import COLOUR_BY, DRAWN, LAYOUTS, PALETTES, THEMES
from app.view.rect import Rect
from app.view.stage.colouring import ColourLegend, colour_legend
from app.view.stage.members import drawn_as_light
from app.view.widgets.button import Button, choices
from app.view.widgets.field import Field
from app.view.widgets.form import GAP, Form, KeyLabel
from app.view.widgets.gradient import draw_gradient
from app.view.widgets.language_row import language_row
from app.view.widgets.slider import Scale
from app.world.bindings import Intent, toggled
from app.world.commands import Set

PANELS_PER_ROW = 3
SPANS = Scale(0.5, 20, logarithmic=True)
TRAILS = Scale(0.1, 20, logarithmic=True)
FADES = Scale(0.1, 60, logarithmic=True)
ZOOMS = Scale(0.2, 20, logarithmic=True)
LIGHTS = Scale(0.1, 10, logarithmic=True)
BLOOMS = Scale(0, 5)
SIZES = {str(scale): f"{scale:.0%}" for scale in (0.85, 1.0, 1.15, 1.5, 2.0)}


def view_tab(form: Form) -> None:
    language_row(form)
    _panels(form)
    _stage(form)
    _copies(form)
    _colours(form)
    _look(form)
    form.heading("Save")
    form.keys(KeyLabel("Ctrl+S", "Scene"), KeyLabel("S", "Picture"), KeyLabel("Ctrl+E", "Figures"))


def _panels(form: Form) -> None:
    world = form.ui.world

    def toggle(name: str) -> Intent:
        return toggled("panels", name)(world)

    form.heading("Panels")
    small = [name for name in PANELS if name not in (*LARGE_PANELS, "controls")]
    rows = [small[first : first + PANELS_PER_ROW] for first in range(0, len(small), PANELS_PER_ROW)]
    for names in (*rows, LARGE_PANELS):
        labels = {name: PANELS[name].label for name in names}
        choices(form.ui, "view.panels", form.row(), labels, world.view.panels, toggle, "Show or hide")
    form.keys(KeyLabel("D", "Blackboard", bool(world.view.blackboard)))
    tip = "How far back the plots reach"
    form.quantity("view.plot_seconds", "Plots show", world.view.plot_seconds, "s", SPANS, tip)


def _stage(form: Form) -> None:
    view = form.ui.world.view
    form.heading("Stage")
    form.keys(
        KeyLabel("T", "Trails", view.trails),
        KeyLabel("A", "Angle arcs", view.arcs),
        KeyLabel("I", "Inertia", view.ellipse),
    )
    form.keys(
        KeyLabel("W", "Velocities", "velocity" in view.arrows),
        KeyLabel("F", "Forces", "force" in view.arrows),
    )
    form.keys(
        KeyLabel("0", "Trust horizon", view.trust), KeyLabel("Shift+8", "Animated map", view.draw == "map")
    )
    form.quantity(
        "view.trail_seconds", "Trail length", view.trail_seconds, "s", TRAILS, "The length of trails"
    )
    _persistence(form)
    form.quantity("view.zoom", "Zoom", view.zoom, "×", ZOOMS, "Magnification")


def _copies(form: Form) -> None:
    view = form.ui.world.view
    form.heading("Copies")
    layouts, lead = form.row().cut_left(2 * (form.rect.width - 2 * GAP) / 3 + GAP, GAP)
    tip = "All on one pivot, or each on its own"
    choices(
        form.ui, "view.layout", layouts, _titled(LAYOUTS), [view.layout], partial(Set, "view.layout"), tip
    )
    tip = "Show the outline and the trail of the first pendulum"
    form.ui.add(Button("view.lead", lead, "Lead", Set("view.lead", not view.lead), view.lead, tip=tip))
    form.choice("view.draw", "", _titled(DRAWN), view.draw, "What is drawn of the copies")
    form.quantity("view.exposure", "Brightness", view.exposure, "×", LIGHTS, "The brightness of the copies")
    form.quantity("view.bloom", "Glow", view.bloom, "×", BLOOMS, "The glow round their tips")


def _colours(form: Form) -> None:
    view = form.ui.world.view
    form.heading("Colour the copies by")
    tip = "What the colours mean, when there are more than eight copies"
    form.choice("view.colour_by", "", _titled(COLOUR_BY), view.colour_by, tip)
    legend = colour_legend(form.ui.world) or ColourLegend("index", "first", "last")
    draw_gradient(form.ui, form.row(14), legend.low, legend.high)
    form.choice("view.palette", "", _titled(PALETTES), view.gradient, "The colours of the copies")
    tip = "Type two or more colours, such as #ff0044 gold white"
    form.ui.add(_colour_field("view.colours", form.labelled("Own colours"), " ".join(view.colours), tip))


def _look(form: Form) -> None:
    ui = form.ui
    view = ui.world.view
    form.heading("Look")
    tip = "Light suits a bright room. A background of your own chooses for you"
    form.choice("view.theme", "", _titled(THEMES), "light" if ui.theme.ink else "dark", tip)
    field, button = form.labelled("Background").columns(2, 4)
    tip = "Type a colour, such as #102040 or navy"
    ui.add(_colour_field("view.background", field, "" if view.transparent else view.background or "", tip))
    toggle = Set("view.background", None if view.transparent else TRANSPARENT)
    tip = "For laying pictures and films over others"
    ui.add(Button("view.transparent", button, "Transparent", toggle, view.transparent, tip=tip))
    form.choice("view.ui_scale", "", SIZES, str(view.ui_scale), "The size of text and panels")


def _colour_field(key: str, rect: Rect, text: str, tip: str) -> Field:
    """An emptied one gives the default."""
    return Field(key, rect, text, lambda typed: Set(key, typed.strip() or None), tip=tip)


def _persistence(form: Form) -> None:
    seconds = form.ui.world.view.persistence
    fades = 0 < seconds < inf
    usual = "2" if drawn_as_light(form.ui.world) else "20"  # a short streak would lie hidden under a trail
    chosen = usual if fades else f"{seconds:g}"
    options = {"0": "Off", usual: "Fades", "inf": "Stays"}
    tip = "Let every tip leave a streak of light. If it stays, that is a long exposure"
    form.choice("view.persistence", "Lingering light", options, chosen, tip)
    if fades:
        form.quantity("view.persistence", "Fades in", seconds, "s", FADES, "How long the light lingers")


def _titled(names: tuple[str, ...]) -> dict[str, str]:
    return {name: name.title() for name in names}
