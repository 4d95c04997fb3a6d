"""The ensemble, the solver, compared runs and the clock."""

from collections.abc import Iterator

from app.scene.ensemble import varied_units
from app.scene.readers import common_unit
from app.scene.start import variables
from app.scene.text.quantities import read_quantity
from app.scene.text.writing import short, step_text
from app.view.numbers import subscripted
from app.view.rect import Rect
from app.view.widgets.button import Button
from app.view.widgets.form import Form, KeyLabel, Named
from app.view.widgets.slider import Scale
from app.world.bindings import MOST_LIVE_MEMBERS, SPEEDS
from app.world.commands import Set, SetSpeed, StopAt
from app.world.intents import Intent
from physics.integrate.methods import METHODS
from swinglab_language import N_, tr, tr_in

COUNTS = Scale(1, MOST_LIVE_MEMBERS, logarithmic=True)
GAPS = Scale(1e-16, 1, logarithmic=True)
SPREADS = Scale(1e-12, 10, logarithmic=True)
STEPS = Scale(1e-5, 0.1, logarithmic=True)
SPEED_SCALE = Scale(SPEEDS[0], SPEEDS[-1], logarithmic=True)
STOP_SECONDS = 60.0  # after the start, that the slider spans
PADDING = 14.0  # beside a name in its button, with the gap to the next
AUTO = N_("auto")
NEVER = N_("never")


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
    units = varied_units(form.ui.world.mechanism)
    unit = common_unit(units.get(name, "") for name in ensemble.vary)
    form.heading(tr("Copies"))
    tip = tr("How many there are, the first one included")
    form.quantity(
        "ensemble.count", tr_in("of copies", "Number"), count, "", COUNTS, tip, str(count), change=_count
    )
    tip = tr("The difference between one copy and the next")
    form.quantity("ensemble.step", tr("Gap"), gap, unit, GAPS, tip, short(gap, 3), ensemble.step is None)
    tip = tr("How far the last copy is from the first")
    form.quantity(
        "ensemble.spread", tr("Spread"), spread, unit, SPREADS, tip, short(spread, 3), not ensemble.spread
    )
    _varied(form)
    shapes = {"line": tr_in("pattern", "Line"), "cloud": tr_in("pattern", "Cloud")}
    tip = tr("The copies are spaced evenly along a line, or placed at random")
    form.choice("ensemble.shape", tr("Pattern"), shapes, ensemble.shape, tip)
    form.keys(
        KeyLabel("E", tr("Make")),
        KeyLabel("P", tr("Twin")),
        KeyLabel("C", tr("Clear")),
        KeyLabel("K", tr("Kick")),
    )


def _varied(form: Form) -> None:
    mechanism = form.ui.world.mechanism
    starts = list(variables(mechanism))
    parameters = list(varied_units(mechanism))[len(starts) :]
    varied = set(form.ui.world.next_ensemble.vary or starts[: mechanism.size])
    offered = varied | {each.name for each in mechanism.parameters_in_use}
    parameters = [name for name in parameters if name in offered]

    def toggle(toggled: str) -> Intent:
        """A click in one group clears the other. With no parameter left, the starts differ again."""
        group = starts if toggled in starts else parameters
        names = [name for name in group if name in varied ^ {toggled}]
        return Set("ensemble.vary", names if names or group is starts else None)

    tips = dict.fromkeys(starts, tr("The variables in which the copies differ"))
    for each in mechanism.parameters:
        if each.title:
            tip = tr("The copies start alike, and differ in the {label}", label=tr(each.label))
        else:
            tip = tr("The copies start alike, and differ in {name}", name=each.name)
        tips.setdefault(each.name, tip)
    for label, names, most in ((tr("Differ in"), starts, 4), (tr("Or in"), parameters, 5)):
        for name, cell in zip(names, _cells(form, label, names, most), strict=False):
            key = f"ensemble.vary.{name}"
            form.ui.add(Button(key, cell, subscripted(name), toggle(name), name in varied, tip=tips[name]))


def _cells(form: Form, label: str, names: list[str], most: int) -> Iterator[Rect]:
    """Rows of up to `most` equal cells, each wide enough for any of the names."""
    widest = max(form.ui.canvas.text_width(subscripted(name)) for name in names)
    while True:
        row = form.labelled(label)
        yield from row.columns(max(1, min(most, len(names), int(row.width / (widest + PADDING)))), 4)
        label = ""


def _solver(form: Form) -> None:
    simulation = form.ui.world.simulation
    settings = simulation.scene.solver
    form.heading(tr("Solver"))
    titles = {name: tr(method.title) for name, method in METHODS.items()}
    form.choice("solver.method", "", titles, settings.method, tr("How each step is taken"))
    tip = tr('The length of a step. Type "auto" to have it chosen for you')
    text = tr(AUTO) if settings.dt is None else step_text(settings.dt)
    dt = simulation.solver.latest_dt or STEPS.low
    form.quantity("solver.dt", Named(tr("Step"), "dt"), dt, "s", STEPS, tip, text, change=_step)


def _compare(form: Form) -> None:
    form.heading(tr("Compare"))
    form.keys(KeyLabel("Y", tr("Pin this run")), KeyLabel("Shift+Y", tr("Remove the last")))


def _time(form: Form) -> None:
    world = form.ui.world
    form.heading(tr("Time"))
    tip = tr("How many seconds are simulated in each real second")
    form.quantity("speed", tr_in("of playing", "Speed"), world.speed, "×", SPEED_SCALE, tip, change=_speed)
    stop = world.stop_at
    tip = tr("The run pauses at this time. Empty the field to let it go on")
    text = short(stop, 7) if stop else tr(NEVER)
    start = world.timeline.start_time
    stops = Scale(start, start + STOP_SECONDS, notches=120)
    form.quantity("stop", tr("Stop at"), stop or start, "s", stops, tip, text, not stop, _stop)


def _count(given: object) -> Intent:
    return Set("ensemble.count", round(given) if isinstance(given, float) else given)


def _step(given: object) -> Intent:
    return Set("solver.dt", AUTO if given == tr(AUTO) else given)


def _speed(given: object) -> Intent:
    return SetSpeed(1.0 if given is None else read_quantity(str(given).rstrip("x× "), ""))


def _stop(given: object) -> Intent:
    if given is None or str(given).lower() in (NEVER, tr(NEVER).lower()):
        return StopAt(None)
    return StopAt(read_quantity(given, "s") or None)
