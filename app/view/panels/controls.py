"""The side panel of controls, built from what the mechanism says of itself."""

from collections.abc import Callable

from app.scene.quantities import read_quantity
from app.scene.start import variables
from app.scene.view import PALETTES, THEMES
from app.view.numbers import short, step_text, subscripted
from app.view.panels.panel import Panel
from app.view.rect import Rect
from app.view.theme import PADDING
from app.view.widgets.button import choices, tabs
from app.view.widgets.form import Form
from app.view.widgets.scroller import scrolling
from app.view.widgets.slider import Scale
from app.view.widgets.ui import Backdrop, Ui
from app.world.bindings import MOST_LIVE, SPEEDS, UI_SCALES, Intent, toggled
from app.world.commands import Set, SetSpeed, StopAt
from physics.integrate.methods import METHODS

PANEL_ROWS = (
    {"energy": "Energy readout", "energy-plot": "Energy plot"},
    {"angles": "Angles", "rates": "Rates", "phase": "Phase"},
)


def _model(form: Form) -> None:
    scene = form.ui.world.simulation.scene
    mechanism = scene.mechanism
    form.heading("Parameters")
    for each in mechanism.parameters:
        low, high = each.usual
        scale = Scale(low, high, logarithmic=low > 0)
        following = callable(each.default) and each.name not in mechanism.given
        tip = f"{each.label[:1].upper()}{each.label[1:]}. Empty the field for the default"
        form.quantity(
            f"parameters.{each.name}",
            each.name,
            mechanism.values[each.name],
            each.unit,
            scale,
            tip,
            following=following,
        )
    _start(form)


def _start(form: Form) -> None:
    scene = form.ui.world.simulation.scene
    mechanism = scene.mechanism
    form.heading("Start")
    for j, each in enumerate(mechanism.coordinates):
        key, tip = f"start.q{j + 1}", f"Starting {each.label}"
        if each.is_angle:
            form.angle(key, each.name, scene.q[j], tip)
        else:
            form.quantity(key, each.name, scene.q[j], each.unit, Scale(-2, 2, notches=200), tip)
    for j, each in enumerate(mechanism.coordinates):
        tip = f"Starting rate of the {each.label}"
        form.quantity(
            f"start.v{j + 1}", f"v{j + 1}", scene.v[j], f"{each.unit}/s", Scale(-10, 10, notches=200), tip
        )


def _run(form: Form) -> None:
    world = form.ui.world
    recipe, solver, names = world.recipe, world.simulation.scene.solver, list(variables(world.mechanism))
    form.heading("Ensemble")
    form.quantity(
        "ensemble.count", "count", recipe.count, "", Scale(1, MOST_LIVE, True), "Members, the lead included",
        text=str(recipe.count), change=_count,
    )  # fmt: skip
    gap, spread = recipe.gap, max(map(abs, recipe.offsets), default=recipe.gap * (recipe.count - 1))
    form.quantity(
        "ensemble.step",
        "step",
        gap,
        "",
        Scale(1e-16, 1, True),
        "Between neighbours",
        short(gap, 3),
        recipe.step is None,
    )
    form.quantity(
        "ensemble.spread",
        "spread",
        spread,
        "",
        Scale(1e-12, 10, True),
        "From first to last",
        short(spread, 3),
        recipe.spread is None,
    )
    varied = set(recipe.vary or names[: world.mechanism.size])
    for first in range(0, len(names), 4):
        labels = {name: subscripted(name) for name in names[first : first + 4]}
        choices(
            form.ui, "ensemble.vary", form.labelled("" if first else "vary"), labels, varied.__contains__,
            lambda name: Set("ensemble.vary", [each for each in names if each in varied ^ {name}]),
            "The variables in which the members differ",
        )  # fmt: skip
    form.choice(
        "ensemble.shape",
        "shape",
        {"line": "Line", "cloud": "Cloud"},
        recipe.shape,
        "Evenly spaced, or at random",
    )
    form.keys(("E", "Spawn", False), ("P", "Twin", False), ("C", "Clear", False), ("K", "Kick", False))

    form.heading("Solver")
    form.choice(
        "solver.method",
        "",
        {name: each.title for name, each in METHODS.items()},
        solver.method,
        "How each step is taken",
    )
    dt, tip = world.simulation.dt, 'The step. Type "auto" to have it chosen for you'
    form.quantity(
        "solver.dt",
        "step",
        dt,
        "s",
        Scale(1e-5, 0.1, True),
        tip,
        "auto" if solver.dt is None else step_text(dt),
    )

    form.heading("Time")
    speeds = Scale(SPEEDS[0], SPEEDS[-1], True)
    form.quantity("speed", "speed", world.speed, "×", speeds, "Simulated seconds a second", change=_speed)
    stop, tip = world.stop_at, "Pause on reaching this time. Empty the field for never"
    form.quantity(
        "stop",
        "stop at",
        stop or 0,
        "s",
        Scale(0, 60, notches=120),
        tip,
        short(stop, 7) if stop else "never",
        not stop,
        _stop,
    )


def _count(given: object) -> Intent:
    return Set("ensemble.count", round(given) if isinstance(given, float) else given)


def _speed(given: object) -> Intent:
    return SetSpeed(1.0 if given is None else read_quantity(str(given).rstrip("x× "), ""))


def _stop(given: object) -> Intent:
    return StopAt(
        None if given is None or str(given).lower() == "never" else read_quantity(given, "s") or None
    )


def _view(form: Form) -> None:
    ui, view = form.ui, form.ui.world.view
    form.heading("Panels")
    for labels in PANEL_ROWS:
        choices(
            ui,
            "view.panels",
            form.row(),
            labels,
            view.panels.__contains__,
            lambda name: toggled("panels", name)(ui.world),
            "Show or hide",
        )
    form.quantity(
        "view.plot_seconds",
        "span",
        view.plot_seconds,
        "s",
        Scale(0.5, 20, True),
        "How far back the plots reach",
    )
    form.heading("Stage")
    form.keys(("T", "Trails", view.trails), ("A", "Angle arcs", view.arcs))
    form.keys(("W", "Velocities", "velocity" in view.arrows), ("F", "Forces", "force" in view.arrows))
    form.quantity(
        "view.trail_seconds", "trail", view.trail_seconds, "s", Scale(0.1, 20, True), "The length of trails"
    )
    form.quantity("view.zoom", "zoom", view.zoom, "×", Scale(0.2, 20, True), "Magnification")
    form.heading("Look")
    form.choice(
        "view.theme", "", {name: name.title() for name in THEMES}, view.theme, "Light suits a bright room"
    )
    form.choice(
        "view.palette",
        "",
        {name: name.title() for name in PALETTES},
        view.palette,
        "Colours members by index",
    )
    sizes = {str(scale): f"{scale:.0%}" for scale in UI_SCALES[1::2]} | {"1.0": "100%"}
    form.choice(
        "view.ui_scale", "", dict(sorted(sizes.items())), str(view.ui_scale), "The size of text and panels"
    )
    form.heading("Save")
    form.keys(("Ctrl+S", "Scene", False), ("S", "Picture", False), ("Ctrl+E", "Figures", False))


TABS: dict[str, Callable[[Form], None]] = {"Model": _model, "Run": _run, "View": _view}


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
    run = world.simulation.scene, world.simulation.dt, world.recipe, world.speed, world.stop_at
    return run, repr(overlay.editor), overlay.tooltip, dict(overlay.tabs), dict(overlay.scroll)


CONTROLS = Panel("Controls", _draw, 200, 99, _stamp)
