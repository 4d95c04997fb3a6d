"""What is shown, and how."""

from app.scene.view import DRAWN, PALETTES, THEMES
from app.view.widgets.button import choices
from app.view.widgets.form import Form
from app.view.widgets.slider import Scale
from app.world.bindings import Intent, toggled

PANEL_ROWS = (
    {"energy": "Energy", "energy-plot": "Energy plot", "equations": "Equations"},
    {"angles": "Angles", "rates": "Rates", "phase": "Phase"},
    {"terms": "Terms", "torques": "Torques", "tracking": "Tracking"},
    {"divergence": "Divergence", "lyapunov": "Lyapunov"},
    {"section": "Poincaré section", "map": "Flip-time map"},
)
SPANS, TRAILS, ZOOMS = Scale(0.5, 20, True), Scale(0.1, 20, True), Scale(0.2, 20, True)
LIGHTS, BLOOMS = Scale(0.1, 10, True), Scale(0, 5)
SIZES = {str(scale): f"{scale:.0%}" for scale in (0.85, 1.0, 1.15, 1.5, 2.0)}


def view_tab(form: Form) -> None:
    ui, view = form.ui, form.ui.world.view

    def toggle(name: str) -> Intent:
        return toggled("panels", name)(ui.world)

    form.heading("Panels")
    for labels in PANEL_ROWS:
        choices(ui, "view.panels", form.row(), labels, view.panels.__contains__, toggle, "Show or hide")
    form.quantity("view.plot_seconds", "span", view.plot_seconds, "s", SPANS, "How far back the plots reach")
    form.heading("Stage")
    form.keys(("T", "Trails", view.trails), ("A", "Angle arcs", view.arcs), ("I", "Inertia", view.ellipse))
    form.keys(("W", "Velocities", "velocity" in view.arrows), ("F", "Forces", "force" in view.arrows))
    form.keys(("0", "Trust horizon", view.trust), ("Shift+8", "Animated map", view.draw == "map"))
    form.quantity("view.trail_seconds", "trail", view.trail_seconds, "s", TRAILS, "The length of trails")
    form.quantity("view.zoom", "zoom", view.zoom, "×", ZOOMS, "Magnification")
    form.heading("Look")
    form.choice("view.theme", "", _titled(THEMES), view.theme, "Light suits a bright room")
    form.choice("view.palette", "", _titled(PALETTES), view.palette, "Colours members by index")
    form.choice("view.draw", "copies", _titled(DRAWN), view.draw, "What is drawn of an ensemble")
    form.quantity("view.exposure", "light", view.exposure, "×", LIGHTS, "The brightness of an ensemble")
    form.quantity("view.bloom", "bloom", view.bloom, "×", BLOOMS, "The glow round its tips")
    form.choice("view.ui_scale", "", SIZES, str(view.ui_scale), "The size of text and panels")
    form.heading("Save")
    form.keys(("Ctrl+S", "Scene", False), ("S", "Picture", False), ("Ctrl+E", "Figures", False))


def _titled(names: tuple[str, ...]) -> dict[str, str]:
    return {name: name.title() for name in names}
