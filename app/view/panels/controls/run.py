"""The ensemble, the solver and the clock."""

from app.scene.start import variables
from app.scene.text.quantities import read_quantity
from app.view.numbers import short, step_text, subscripted
from app.view.widgets.button import choices
from app.view.widgets.form import Form
from app.view.widgets.slider import Scale
from app.world.bindings import MOST_LIVE, SPEEDS, Intent
from app.world.commands import Set, SetSpeed, StopAt
from physics.integrate.methods import METHODS

COUNTS, GAPS, SPREADS = Scale(1, MOST_LIVE, True), Scale(1e-16, 1, True), Scale(1e-12, 10, True)
STEPS, PACES, STOPS = Scale(1e-5, 0.1, True), Scale(SPEEDS[0], SPEEDS[-1], True), Scale(0, 60, notches=120)
SHAPES = {"line": "Line", "cloud": "Cloud"}


def run_tab(form: Form) -> None:
    _ensemble(form)
    _solver(form)
    _time(form)


def _ensemble(form: Form) -> None:
    world = form.ui.world
    next_ensemble, names = world.next_ensemble, list(variables(world.mechanism))
    count, gap = next_ensemble.count, next_ensemble.gap
    spread = max(map(abs, next_ensemble.offsets), default=gap * (count - 1))
    form.heading("Ensemble")
    tip = "Members, the lead included"
    form.quantity("ensemble.count", "count", count, "", COUNTS, tip, str(count), change=_count)
    tip = "Between neighbours"
    form.quantity("ensemble.step", "step", gap, "", GAPS, tip, short(gap, 3), next_ensemble.step is None)
    tip = "From the first member to the last"
    form.quantity(
        "ensemble.spread", "spread", spread, "", SPREADS, tip, short(spread, 3), not next_ensemble.spread
    )
    varied = set(next_ensemble.vary or names[: world.mechanism.size])

    def vary(name: str) -> Intent:
        return Set("ensemble.vary", [each for each in names if each in varied ^ {name}])

    for first in range(0, len(names), 4):
        labels = {name: subscripted(name) for name in names[first : first + 4]}
        row, tip = form.labelled("" if first else "vary"), "The variables in which the members differ"
        choices(form.ui, "ensemble.vary", row, labels, varied.__contains__, vary, tip)
    form.choice("ensemble.shape", "shape", SHAPES, next_ensemble.shape, "Evenly spaced, or at random")
    form.keys(("E", "Spawn", False), ("P", "Twin", False), ("C", "Clear", False), ("K", "Kick", False))


def _solver(form: Form) -> None:
    solver, dt = form.ui.world.simulation.scene.solver, form.ui.world.simulation.dt
    form.heading("Solver")
    titles = {name: each.title for name, each in METHODS.items()}
    form.choice("solver.method", "", titles, solver.method, "How each step is taken")
    tip = 'The step. Type "auto" to have it chosen for you'
    form.quantity("solver.dt", "dt", dt, "s", STEPS, tip, "auto" if solver.dt is None else step_text(dt))


def _time(form: Form) -> None:
    speed, stop = form.ui.world.speed, form.ui.world.stop_at
    form.heading("Time")
    form.quantity("speed", "speed", speed, "×", PACES, "Simulated seconds a second", change=_speed)
    tip, text = "Pause on reaching this time. Empty the field for never", short(stop, 7) if stop else "never"
    form.quantity("stop", "stop at", stop or 0, "s", STOPS, tip, text, not stop, _stop)


def _count(given: object) -> Intent:
    return Set("ensemble.count", round(given) if isinstance(given, float) else given)


def _speed(given: object) -> Intent:
    return SetSpeed(1.0 if given is None else read_quantity(str(given).rstrip("x× "), ""))


def _stop(given: object) -> Intent:
    never = given is None or str(given).lower() == "never"
    return StopAt(None if never else read_quantity(given, "s") or None)
