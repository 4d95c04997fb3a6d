"""The ensemble, the solver, compared runs and the clock."""

from app.scene.start import variables
from app.scene.text.quantities import read_quantity
from app.scene.text.writing import short, step_text
from app.view.numbers import subscripted
from app.view.widgets.button import choices
from app.view.widgets.form import Form, KeyLabel, Named
from app.view.widgets.slider import Scale
from app.world.bindings import MOST_LIVE_MEMBERS, SPEEDS, Intent
from app.world.commands import Set, SetSpeed, StopAt
from physics.integrate.methods import METHODS

COUNTS = Scale(1, MOST_LIVE_MEMBERS, logarithmic=True)
GAPS = Scale(1e-16, 1, logarithmic=True)
SPREADS = Scale(1e-12, 10, logarithmic=True)
STEPS = Scale(1e-5, 0.1, logarithmic=True)
SPEED_SCALE = Scale(SPEEDS[0], SPEEDS[-1], logarithmic=True)
STOP_SECONDS = 60.0  # after the start, that the slider spans
SHAPES = {"line": "Line", "cloud": "Cloud"}


def run_tab(form: Form) -> None:
    _ensemble(form)
    _solver(form)
    _compare(form)
    _time(form)


def _ensemble(form: Form) -> None:
    ensemble = form.ui.world.next_ensemble
    count = ensemble.count
    gap = ensemble.gap
    spread = max(map(abs, ensemble.offsets), default=gap * (count - 1))
    form.heading("Copies")
    tip = "How many there are, the first one included"
    form.quantity("ensemble.count", "Number", count, "", COUNTS, tip, str(count), change=_count)
    tip = "How far apart two neighbours start"
    form.quantity("ensemble.step", "Gap", gap, "", GAPS, tip, short(gap, 3), ensemble.step is None)
    tip = "How far the last copy starts from the first"
    form.quantity(
        "ensemble.spread", "Spread", spread, "", SPREADS, tip, short(spread, 3), not ensemble.spread
    )
    _varied(form)
    form.choice("ensemble.shape", "Pattern", SHAPES, ensemble.shape, "Evenly spaced, or at random")
    form.keys(KeyLabel("E", "Make"), KeyLabel("P", "Twin"), KeyLabel("C", "Clear"), KeyLabel("K", "Kick"))


def _varied(form: Form) -> None:
    world = form.ui.world
    names = list(variables(world.mechanism))
    varied = set(world.next_ensemble.vary or names[: world.mechanism.size])

    def toggle(toggled: str) -> Intent:
        return Set("ensemble.vary", [name for name in names if name in varied ^ {toggled}])

    for first in range(0, len(names), 4):
        labels = {name: subscripted(name) for name in names[first : first + 4]}
        row = form.labelled("" if first else "Differ in")
        choices(
            form.ui, "ensemble.vary", row, labels, varied, toggle, "The variables in which the copies differ"
        )


def _solver(form: Form) -> None:
    simulation = form.ui.world.simulation
    settings = simulation.scene.solver
    form.heading("Solver")
    titles = {name: method.title for name, method in METHODS.items()}
    form.choice("solver.method", "", titles, settings.method, "How each step is taken")
    tip = 'The step. Type "auto" to have it chosen for you'
    text = "auto" if settings.dt is None else step_text(settings.dt)
    dt = simulation.solver.latest_dt or STEPS.low
    form.quantity("solver.dt", Named("Step", "dt"), dt, "s", STEPS, tip, text)


def _compare(form: Form) -> None:
    form.heading("Compare")
    form.keys(KeyLabel("Y", "Pin this run"), KeyLabel("Shift+Y", "Remove the last"))


def _time(form: Form) -> None:
    world = form.ui.world
    form.heading("Time")
    form.quantity(
        "speed", "Speed", world.speed, "×", SPEED_SCALE, "Simulated seconds a second", change=_speed
    )
    stop = world.stop_at
    tip = "Pause on reaching this time. Empty the field for never"
    text = short(stop, 7) if stop else "never"
    start = world.timeline.start_time
    stops = Scale(start, start + STOP_SECONDS, notches=120)
    form.quantity("stop", "Stop at", stop or start, "s", stops, tip, text, not stop, _stop)


def _count(given: object) -> Intent:
    return Set("ensemble.count", round(given) if isinstance(given, float) else given)


def _speed(given: object) -> Intent:
    return SetSpeed(1.0 if given is None else read_quantity(str(given).rstrip("x× "), ""))


def _stop(given: object) -> Intent:
    if given is None or str(given).lower() == "never":
        return StopAt(None)
    return StopAt(read_quantity(given, "s") or None)
