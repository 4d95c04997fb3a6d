"""The one table of keys and gestures. It drives the keyboard, the help, the hints and the tooltips."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from app.scene.panels import LARGE_PANELS
from app.scene.view import PALETTES, THEMES
from app.world import commands
from app.world.intents import Action, Intent, Say
from app.world.nouns import counted
from app.world.world import World
from swinglab_language import N_, tr

SPEEDS = (0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0)
UI_SCALES = (0.7, 0.85, 1.0, 1.15, 1.3, 1.5, 1.75, 2.0)
MIN_GAP = 1e-16  # between members
MAX_GAP = 1.0
MOST_LIVE_MEMBERS = 1_000_000
PLOTS = ("angles", "rates", "phase", "energy-plot")
CHAOS_PANELS = ("divergence", "lyapunov")


@dataclass(frozen=True)
class Binding:
    keys: tuple[str, ...]
    text: str  # in English, to be translated where it is shown
    does: Intent | Callable[[World], Intent] = None  # None for a gesture of the mouse
    repeats: bool = False  # while the key is held
    on_release: Intent = None

    @property
    def label(self) -> str:
        return ", ".join(map(key_label, self.keys))

    @property
    def tip(self) -> str:
        return f"{tr(self.text)}  ({self.label})"

    def intent(self, world: World) -> Intent:
        return self.does(world) if callable(self.does) else self.does


def key_label(key: str) -> str:
    """A key keeps the name that is printed on it. A gesture of the mouse is translated."""
    return key if key in BY_KEY else tr(key)


def toggled(key: str, *names: str) -> Callable[[World], Intent]:
    """Add the names to one of the view's lists, or remove them if all are there."""

    def toggle(world: World) -> Intent:
        present = getattr(world.view, key)
        if set(names) <= set(present):
            return commands.Set(f"view.{key}", [name for name in present if name not in names])
        displaced = LARGE_PANELS if set(names) & set(LARGE_PANELS) else ()
        others = [name for name in present if name not in (*names, *displaced)]
        return commands.Set(f"view.{key}", [*others, *names])

    return toggle


def _cycled(key: str, choices: Sequence[object]) -> Callable[[World], Intent]:
    def cycle(world: World) -> Intent:
        index = choices.index(getattr(world.view, key))
        return commands.Set(f"view.{key}", choices[(index + 1) % len(choices)])

    return cycle


def _next_theme(world: World) -> Intent:
    if world.view.background and not world.view.transparent:
        return Say(tr("Your own background colour decides the theme. Empty it in the View tab first"))
    return _cycled("theme", THEMES)(world)


def _toggle_pause(world: World) -> Intent:
    return commands.Pause(not world.paused)


def _toggle_animated_map(world: World) -> Intent:
    return commands.Set("view.draw", None if world.view.draw == "map" else "map")


def _toggle_blackboard(world: World) -> Intent:
    return commands.Set("view.blackboard", 0 if world.view.blackboard else 1)


def _next_value(values: Sequence[float], present: float, way: int) -> float:
    """The nearest one above the present (way = 1) or below it (way = -1), if there is any."""
    beyond = [value for value in values[::way] if (value - present) * way > 1e-9]
    return beyond[0] if beyond else present


def _speed(way: int) -> Callable[[World], Intent]:
    return lambda world: commands.SetSpeed(_next_value(SPEEDS, world.speed, way))


def _seek(seconds: float) -> Callable[[World], Intent]:
    return lambda world: commands.Seek(world.time + seconds)


def _ui_scale(way: int) -> Callable[[World], Intent]:
    return lambda world: commands.Set("view.ui_scale", _next_value(UI_SCALES, world.view.ui_scale, way))


def _members(factor: float) -> Callable[[World], Intent]:
    def change(world: World) -> Intent:
        present = world.next_ensemble.count
        count = min(max(round(present * factor), 1), MOST_LIVE_MEMBERS)
        at_limit = count <= present if factor > 1 else count >= present
        if at_limit:
            return Say(tr("These keys go from 1 to {most}", most=counted(world.mechanism, MOST_LIVE_MEMBERS)))
        return commands.Set("ensemble.count", count)

    return change


def _spread(factor: float) -> Callable[[World], Intent]:
    def scaled(value: float) -> float:
        """Rounded, so that pressing the keys leaves no stray digits."""
        return float(f"{value * factor:.12g}")

    def change(world: World) -> Intent:
        ensemble = world.next_ensemble
        gap = abs(ensemble.gap) * factor
        at_limit = gap > 1.001 * MAX_GAP if factor > 1 else gap < 0.999 * MIN_GAP
        if at_limit:
            return Say(tr("Copies can be {least:g} to {most:g} apart", least=MIN_GAP, most=MAX_GAP))
        if ensemble.offsets:
            return commands.Set("ensemble.offsets", [scaled(offset) for offset in ensemble.offsets])
        if ensemble.spread is None:
            return commands.Set("ensemble.step", scaled(ensemble.gap))
        return commands.Set("ensemble.spread", scaled(ensemble.spread))

    return change


def _twist(way: int) -> Callable[[World], Intent]:
    """A key lets go when it comes up; a button, when it is clicked again."""
    return lambda world: commands.Twist(0 if world.twist.way == way else way)


GROUPS: dict[str, tuple[Binding, ...]] = {
    N_("Mouse"): (
        Binding((N_("Drag"),), N_("Pull; let go to throw")),
        Binding((N_("Drag, paused"),), N_("Set the pose (Shift: by 5°)")),
        Binding((N_("Drag the cross"),), N_("Move the motors' target")),
        Binding((N_("Wheel"),), N_("Zoom")),
        Binding((N_("Right drag"),), N_("Move the view")),
        Binding((N_("Middle click"),), N_("Hide or show the panels")),
        Binding((N_("Drop a file"),), N_("Open that file or folder")),
    ),
    N_("Run"): (
        Binding(("Space",), N_("Pause or continue"), _toggle_pause),  # not translated
        Binding(("N",), N_("Advance one frame"), commands.NextFrame(), repeats=True),
        Binding(("R",), N_("Back to the start"), commands.Restart()),
        Binding(("Left",), N_("Slower"), _speed(-1)),  # not translated
        Binding(("Right",), N_("Faster"), _speed(1)),  # not translated
        Binding(("Shift+Left",), N_("Rewind a second"), _seek(-1), repeats=True),
        Binding(("Shift+Right",), N_("Forward a second"), _seek(1), repeats=True),
        Binding(("K",), N_("Kick"), commands.Kick(1)),
        Binding(("Shift+K",), N_("Kick the other way"), commands.Kick(-1)),
        Binding(("Y",), N_("Pin this run, to compare"), commands.Pin()),
        Binding(("Shift+Y",), N_("Remove a compared run"), commands.Unpin()),
    ),
    N_("Copies"): (
        Binding(("P",), N_("Add a near twin"), commands.Perturb()),
        Binding(("E",), N_("Make many near copies"), commands.Spawn()),
        Binding(("B",), N_("Skip to when they separate"), Action.SKIP_TO_BURST),
        Binding(("Up",), N_("Ten times as many"), _members(10)),  # not translated
        Binding(("Down",), N_("A tenth as many"), _members(0.1)),  # not translated
        Binding(("Shift+Up",), N_("Ten times the spread"), _spread(10)),
        Binding(("Shift+Down",), N_("A tenth of the spread"), _spread(0.1)),
        Binding(("C",), N_("Clear the copies"), commands.ClearCopies()),
    ),
    N_("Motors"): (
        Binding(("M",), N_("Motors on or off"), commands.SwitchMotors()),
        Binding(("X",), N_("Forward torque while held"), _twist(1), on_release=commands.Twist(0)),
        Binding(("Z",), N_("Reverse torque while held"), _twist(-1), on_release=commands.Twist(0)),
        Binding(("J",), N_("Next joint"), lambda world: commands.ChooseJoint(world.joint + 1)),
    ),
    N_("Scenes and files"): (
        Binding(("Tab",), N_("Next mechanism"), Action.NEXT_MECHANISM),  # not translated
        Binding(("G",), N_("Gallery of scenes"), Action.GALLERY),
        Binding(("Ctrl+O",), N_("Open a scene, take or table"), Action.CHOOSE_FILE),
        Binding(("PageDown",), N_("Next scene"), Action.NEXT_SCENE),
        Binding(("PageUp",), N_("Previous scene"), Action.PREVIOUS_SCENE),
        Binding(("V",), N_("Start or stop a video"), Action.RECORD),
        Binding(("S",), N_("Screenshot"), Action.SCREENSHOT),
        Binding(("Ctrl+S",), N_("Save as a scene"), Action.SAVE),
        Binding(("Ctrl+E",), N_("Export CSV and figures"), Action.EXPORT),
        Binding(("Ctrl+Shift+E",), N_("Export, figures in degrees"), Action.EXPORT_IN_DEGREES),
    ),
    N_("Panels"): (
        Binding(("1",), N_("Controls"), toggled("panels", "controls")),
        Binding(("2",), N_("Energy readout"), toggled("panels", "energy")),
        Binding(("3",), N_("Plots"), toggled("panels", *PLOTS)),
        Binding(("4",), N_("Terms and torques"), toggled("panels", "terms", "torques")),
        Binding(("5",), N_("Tracking"), toggled("panels", "tracking")),
        Binding(("9",), N_("Equations"), toggled("panels", "equations")),
        Binding(("D",), N_("Derive the equations"), _toggle_blackboard),
        Binding(("U",), N_("Hide or show all panels"), Action.HIDE_PANELS),
        Binding(("F6",), N_("Use panels by keyboard"), Action.FOCUS),
    ),
    N_("Chaos"): (
        Binding(("6",), N_("How fast copies separate"), toggled("panels", *CHAOS_PANELS)),
        Binding(("7",), N_("Poincaré section"), toggled("panels", "section")),
        Binding(("Shift+7",), N_("Bifurcation diagram"), toggled("panels", "bifurcation")),
        Binding(("8",), N_("Flip-time map"), toggled("panels", "map")),
        Binding(("Shift+8",), N_("Animated map"), _toggle_animated_map),
        Binding(("0",), N_("Trust horizon"), _cycled("trust", (True, False))),
    ),
    N_("View"): (
        Binding(("T",), N_("Trails"), _cycled("trails", (True, False))),
        Binding(("A",), N_("Angle arcs"), _cycled("arcs", (True, False))),
        Binding(("W",), N_("Velocity arrows"), toggled("arrows", "velocity")),
        Binding(("F",), N_("Force arrows"), toggled("arrows", "force")),
        Binding(("I",), N_("Inertia at the tip"), _cycled("ellipse", (True, False))),
        Binding(("O",), N_("Next palette"), _cycled("palette", PALETTES)),
        Binding(("L",), N_("Light or dark"), _next_theme),
        Binding(("Home",), N_("Undo zoom and pan"), commands.ResetCamera()),  # not translated
        Binding(("Ctrl+Up",), N_("Larger text"), _ui_scale(1)),
        Binding(("Ctrl+Down",), N_("Smaller text"), _ui_scale(-1)),
    ),
    N_("Window"): (
        Binding(("H", "F1"), N_("Help"), Action.HELP),
        Binding(("F11", "Ctrl+F"), N_("Full screen"), Action.FULL_SCREEN),  # macOS keeps F11 for itself
        Binding(("Q",), N_("Quit"), Action.QUIT),
    ),
}

BY_KEY = {key: each for group in GROUPS.values() for each in group if each.does for key in each.keys}

# For the first screen, the most useful first.
HINTS = ("Drag", "E", "H", "Space", "Tab", "V")  # not translated
