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
from app.world.bindings import toggled
from app.world.commands import Set
from app.world.intents import Intent
from swinglab_language import N_, tr, tr_in

PANELS_PER_ROW = 3
SPANS = Scale(0.5, 20, logarithmic=True)
TRAILS = Scale(0.1, 20, logarithmic=True)
FADES = Scale(0.1, 60, logarithmic=True)
ZOOMS = Scale(0.2, 20, logarithmic=True)
LIGHTS = Scale(0.1, 10, logarithmic=True)
BLOOMS = Scale(0, 5)
SIZES = {str(scale): f"{scale:.0%}" for scale in (0.85, 1.0, 1.15, 1.5, 2.0)}
VALUE_LABELS = {
    "dark": N_("Dark"),
    "light": N_("Light"),
    "aurora": N_("Aurora"),
    "ember": N_("Ember"),
    "ice": N_("Ice"),
    "spectrum": N_("Spectrum"),
    "both": N_("Both"),
    "rods": N_("Rods"),
    "tips": N_("Tips"),
    "index": N_("Index"),
    "speed": N_("Speed"),
    "angle": N_("Angle"),
    "energy": N_("Energy"),
    "flips": N_("Flips"),
    "overlay": N_("Overlay"),
    "grid": N_("Grid"),
}


def view_tab(form: Form) -> None:
    language_row(form)
    _panels(form)
    _stage(form)
    _copies(form)
    _colours(form)
    _look(form)
    form.heading(tr("Save"))
    form.keys(
        KeyLabel("Ctrl+S", tr("Scene")),
        KeyLabel("S", tr("Picture")),
        KeyLabel("Ctrl+E", tr_in("to save", "Figures")),
    )


def _panels(form: Form) -> None:
    world = form.ui.world

    def toggle(name: str) -> Intent:
        return toggled("panels", name)(world)

    form.heading(tr("Panels"))
    small = [name for name in PANELS if name not in (*LARGE_PANELS, "controls")]
    rows = [small[first : first + PANELS_PER_ROW] for first in range(0, len(small), PANELS_PER_ROW)]
    for names in (*rows, LARGE_PANELS):
        labels = {name: tr(PANELS[name].label) for name in names}
        choices(form.ui, "view.panels", form.row(), labels, world.view.panels, toggle, tr("Show or hide"))
    form.keys(KeyLabel("D", tr("Blackboard"), bool(world.view.blackboard)))
    tip = tr("How far back the plots reach")
    form.quantity("view.plot_seconds", tr("Plots show"), world.view.plot_seconds, "s", SPANS, tip)


def _stage(form: Form) -> None:
    view = form.ui.world.view
    form.heading(tr("Stage"))
    form.keys(
        KeyLabel("T", tr("Trails"), view.trails),
        KeyLabel("A", tr("Angle arcs"), view.arcs),
        KeyLabel("I", tr_in("ellipse", "Inertia"), view.ellipse),
    )
    form.keys(
        KeyLabel("W", tr("Velocities"), "velocity" in view.arrows),
        KeyLabel("F", tr("Forces"), "force" in view.arrows),
    )
    form.keys(
        KeyLabel("0", tr("Trust horizon"), view.trust),
        KeyLabel("Shift+8", tr("Animated map"), view.draw == "map"),
    )
    form.quantity(
        "view.trail_seconds", tr("Trail length"), view.trail_seconds, "s", TRAILS, tr("The length of trails")
    )
    _persistence(form)
    form.quantity("view.zoom", tr("Zoom"), view.zoom, "×", ZOOMS, tr("Magnification"))


def _copies(form: Form) -> None:
    view = form.ui.world.view
    form.heading(tr("Copies"))
    layouts, lead = form.row().cut_left(2 * (form.rect.width - 2 * GAP) / 3 + GAP, GAP)
    tip = tr("All on one pivot, or each on its own")
    choices(
        form.ui, "view.layout", layouts, _labels(LAYOUTS), [view.layout], partial(Set, "view.layout"), tip
    )
    tip = tr("Show the outline and the trail of the lead, which is the first pendulum")
    form.ui.add(Button("view.lead", lead, tr("Lead"), Set("view.lead", not view.lead), view.lead, tip=tip))
    form.choice("view.draw", "", _labels(DRAWN), view.draw, tr("What is drawn of the copies"))
    form.quantity(
        "view.exposure", tr("Brightness"), view.exposure, "×", LIGHTS, tr("The brightness of the copies")
    )
    form.quantity("view.bloom", tr("Glow"), view.bloom, "×", BLOOMS, tr("The glow round their tips"))


def _colours(form: Form) -> None:
    view = form.ui.world.view
    form.heading(tr("Colour the copies by"))
    tip = tr("What the colours mean, when there are more than eight copies")
    form.choice("view.colour_by", "", _labels(COLOUR_BY), view.colour_by, tip)
    legend = colour_legend(form.ui.world) or ColourLegend("", tr("first"), tr("last"))
    draw_gradient(form.ui, form.row(14), legend.low, legend.high)
    form.choice("view.palette", "", _labels(PALETTES), view.gradient, tr("The colours of the copies"))
    tip = tr("Type two or more colours, such as #ff0044 gold white")
    form.ui.add(_colour_field("view.colours", form.labelled(tr("Own colours")), " ".join(view.colours), tip))


def _look(form: Form) -> None:
    ui = form.ui
    view = ui.world.view
    form.heading(tr("Look"))
    tip = tr("Light suits a bright room. If you set a background, the theme follows it")
    form.choice("view.theme", "", _labels(THEMES), "light" if ui.theme.ink else "dark", tip)
    field, button = form.labelled(tr("Background")).columns(2, 4)
    tip = tr("Type a colour, such as #102040 or navy")
    ui.add(_colour_field("view.background", field, "" if view.transparent else view.background or "", tip))
    toggle = Set("view.background", None if view.transparent else TRANSPARENT)
    tip = tr("Leave out the background, so that pictures and films can be laid over others")
    ui.add(Button("view.transparent", button, tr("Transparent"), toggle, view.transparent, tip=tip))
    form.choice("view.ui_scale", "", SIZES, str(view.ui_scale), tr("The size of text and panels"))


def _colour_field(key: str, rect: Rect, text: str, tip: str) -> Field:
    """An emptied one gives the default."""
    return Field(key, rect, text, lambda typed: Set(key, typed.strip() or None), tip=tip)


def _persistence(form: Form) -> None:
    seconds = form.ui.world.view.persistence
    fades = 0 < seconds < inf
    usual = "2" if drawn_as_light(form.ui.world) else "20"  # a short streak would lie hidden under a trail
    chosen = usual if fades else f"{seconds:g}"
    options = {"0": tr("Off"), usual: tr("Fades"), "inf": tr("Stays")}
    tip = tr("Let every tip leave a streak of light. If it stays, that is a long exposure")
    form.choice("view.persistence", tr("Lingering light"), options, chosen, tip)
    if fades:
        form.quantity(
            "view.persistence", tr("Fades in"), seconds, "s", FADES, tr("How long the light lingers")
        )


def _labels(names: tuple[str, ...]) -> dict[str, str]:
    return {name: tr(VALUE_LABELS[name]) for name in names}
