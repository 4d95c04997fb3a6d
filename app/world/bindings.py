"""The one table of keys and gestures. It drives the keyboard, the help, the hints and the tooltips."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeAlias

from app.scene.panels import LARGE_PANELS
from app.scene.view import PALETTES, THEMES
from app.world import commands
from app.world.commands import Set
from app.world.compare_commands import Pin, Unpin
from app.world.motor_commands import ChooseJoint, SwitchMotors, Twist
from app.world.nouns import counted
from app.world.world import Command, World

SPEEDS = (0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0)
UI_SCALES = (0.7, 0.85, 1.0, 1.15, 1.3, 1.5, 1.75, 2.0)
MIN_GAP = 1e-16  # between members
MAX_GAP = 1.0
MOST_LIVE_MEMBERS = 1_000_000
PLOTS = ("angles", "rates", "phase", "energy-plot")
CHAOS_PANELS = ("divergence", "lyapunov")


class Action(Enum):
    """What is asked of the window rather than of the world, and so is not replayed."""

    NEXT_MECHANISM = auto()
    NEXT_SCENE = auto()
    PREVIOUS_SCENE = auto()
    RELOAD = auto()
    GALLERY = auto()
    CHOOSE_FILE = auto()
    SKIP_TO_BURST = auto()
    RECORD = auto()
    SCREENSHOT = auto()
    SAVE = auto()
    EXPORT = auto()
    EXPORT_IN_DEGREES = auto()
    FIT = auto()
    STOP_FIT = auto()
    SAVE_REPORT = auto()
    REMOVE_DATA = auto()
    HELP = auto()
    FOCUS = auto()
    HIDE_PANELS = auto()
    FULL_SCREEN = auto()
    QUIT = auto()


@dataclass(frozen=True)
class Say:
    """A message for the user."""

    text: str


@dataclass(frozen=True)
class ChooseLanguage:
    code: str


@dataclass(frozen=True)
class OpenNamed:
    """A preset, a scene file, a take, a measurement, or a lesson's folder."""

    name: str


@dataclass(frozen=True)
class OpenSlide:
    position: int  # in the lesson, from 0


@dataclass(frozen=True)
class PredictFrom:
    """Start the simulation again from a moment of the measurement."""

    t: float | None  # None is the present


Intent: TypeAlias = Command | Action | Say | ChooseLanguage | OpenNamed | OpenSlide | PredictFrom | None


@dataclass(frozen=True)
class Binding:
    keys: tuple[str, ...]
    text: str
    does: Intent | Callable[[World], Intent] = None  # None for a gesture of the mouse
    repeats: bool = False  # while the key is held
    on_release: Intent = None

    @property
    def label(self) -> str:
        return ", ".join(self.keys)

    @property
    def tip(self) -> str:
        return f"{self.text}  ({self.label})"

    def intent(self, world: World) -> Intent:
        return self.does(world) if callable(self.does) else self.does


def toggled(key: str, *names: str) -> Callable[[World], Intent]:
    """Add the names to one of the view's lists, or remove them if all are there."""

    def toggle(world: World) -> Intent:
        present = getattr(world.view, key)
        if set(names) <= set(present):
            return Set(f"view.{key}", [name for name in present if name not in names])
        displaced = LARGE_PANELS if set(names) & set(LARGE_PANELS) else ()
        others = [name for name in present if name not in (*names, *displaced)]
        return Set(f"view.{key}", [*others, *names])

    return toggle


def _cycled(key: str, choices: Sequence[object]) -> Callable[[World], Intent]:
    def cycle(world: World) -> Intent:
        index = choices.index(getattr(world.view, key))
        return Set(f"view.{key}", choices[(index + 1) % len(choices)])

    return cycle


def _next_theme(world: World) -> Intent:
    if world.view.background and not world.view.transparent:
        return Say("Your own background chooses the theme. Empty it in the View tab first")
    return _cycled("theme", THEMES)(world)


def _toggle_animated_map(world: World) -> Intent:
    return Set("view.draw", None if world.view.draw == "map" else "map")


def _toggle_blackboard(world: World) -> Intent:
    return Set("view.blackboard", 0 if world.view.blackboard else 1)


def _next_value(values: Sequence[float], present: float, way: int) -> float:
    """The nearest one above the present (way = 1) or below it (way = -1), if there is any."""
    beyond = [value for value in values[::way] if (value - present) * way > 1e-9]
    return beyond[0] if beyond else present


def _speed(way: int) -> Callable[[World], Intent]:
    return lambda world: commands.SetSpeed(_next_value(SPEEDS, world.speed, way))


def _seek(seconds: float) -> Callable[[World], Intent]:
    return lambda world: commands.Seek(world.time + seconds)


def _ui_scale(way: int) -> Callable[[World], Intent]:
    return lambda world: Set("view.ui_scale", _next_value(UI_SCALES, world.view.ui_scale, way))


def _members(factor: float) -> Callable[[World], Intent]:
    def change(world: World) -> Intent:
        present = world.next_ensemble.count
        count = min(max(round(present * factor), 1), MOST_LIVE_MEMBERS)
        at_limit = count <= present if factor > 1 else count >= present
        if at_limit:
            return Say(f"These keys go from 1 to {counted(world.mechanism, MOST_LIVE_MEMBERS)}")
        return Set("ensemble.count", count)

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
            return Say(f"Copies can be {MIN_GAP:g} to {MAX_GAP:g} apart")
        if ensemble.offsets:
            return Set("ensemble.offsets", [scaled(offset) for offset in ensemble.offsets])
        if ensemble.spread is None:
            return Set("ensemble.step", scaled(ensemble.gap))
        return Set("ensemble.spread", scaled(ensemble.spread))

    return change


def _twist(way: int) -> Callable[[World], Intent]:
    """A key lets go when it comes up; a button, when it is clicked again."""
    return lambda world: Twist(0 if world.twist.way == way else way)


GROUPS: dict[str, tuple[Binding, ...]] = {
    "Mouse": (
        Binding(("Drag",), "Pull; let go to throw"),
        Binding(("Drag, paused",), "Pose; Shift snaps to 5°"),
        Binding(("Drag the cross",), "Move the motors' target"),
        Binding(("Wheel",), "Zoom"),
        Binding(("Right drag",), "Pan"),
        Binding(("Middle click",), "Hide or show the panels"),
        Binding(("Drop a file",), "Open that file or folder"),
    ),
    "Run": (
        Binding(("Space",), "Pause or go on", lambda world: commands.Pause(not world.paused)),
        Binding(("N",), "One frame", commands.NextFrame(), repeats=True),
        Binding(("R",), "Back to the start", commands.Restart()),
        Binding(("Left",), "Slower", _speed(-1)),
        Binding(("Right",), "Faster", _speed(1)),
        Binding(("Shift+Left",), "Rewind a second", _seek(-1), repeats=True),
        Binding(("Shift+Right",), "Forward a second", _seek(1), repeats=True),
        Binding(("K",), "Kick", commands.Kick(1)),
        Binding(("Shift+K",), "Kick the other way", commands.Kick(-1)),
        Binding(("Y",), "Pin this run, to compare", Pin()),
        Binding(("Shift+Y",), "Remove a compared run", Unpin()),
    ),
    "Copies": (
        Binding(("P",), "Add a near twin", commands.Perturb()),
        Binding(("E",), "Make many near copies", commands.Spawn()),
        Binding(("B",), "Skip to their burst", Action.SKIP_TO_BURST),
        Binding(("Up",), "Ten times as many", _members(10)),
        Binding(("Down",), "A tenth as many", _members(0.1)),
        Binding(("Shift+Up",), "Ten times the spread", _spread(10)),
        Binding(("Shift+Down",), "A tenth of the spread", _spread(0.1)),
        Binding(("C",), "Clear the copies", commands.ClearCopies()),
    ),
    "Motors": (
        Binding(("M",), "Motors on or off", SwitchMotors()),
        Binding(("X",), "Hold: torque forwards", _twist(1), on_release=Twist(0)),
        Binding(("Z",), "Hold: torque backwards", _twist(-1), on_release=Twist(0)),
        Binding(("J",), "Next joint", lambda world: ChooseJoint(world.joint + 1)),
    ),
    "Scenes and files": (
        Binding(("Tab",), "Next mechanism", Action.NEXT_MECHANISM),
        Binding(("G",), "Gallery of scenes", Action.GALLERY),
        Binding(("Ctrl+O",), "Open a scene, take or table", Action.CHOOSE_FILE),
        Binding(("PageDown",), "Next scene", Action.NEXT_SCENE),
        Binding(("PageUp",), "Previous scene", Action.PREVIOUS_SCENE),
        Binding(("V",), "Start or stop a video", Action.RECORD),
        Binding(("S",), "Screenshot", Action.SCREENSHOT),
        Binding(("Ctrl+S",), "Save as a scene", Action.SAVE),
        Binding(("Ctrl+E",), "Export CSV and figures", Action.EXPORT),
        Binding(("Ctrl+Shift+E",), "The same, figures in degrees", Action.EXPORT_IN_DEGREES),
    ),
    "Panels": (
        Binding(("1",), "Controls", toggled("panels", "controls")),
        Binding(("2",), "Energy readout", toggled("panels", "energy")),
        Binding(("3",), "Plots", toggled("panels", *PLOTS)),
        Binding(("4",), "Terms and torques", toggled("panels", "terms", "torques")),
        Binding(("5",), "Tracking", toggled("panels", "tracking")),
        Binding(("9",), "Equations", toggled("panels", "equations")),
        Binding(("D",), "Blackboard: derive them", _toggle_blackboard),
        Binding(("U",), "Hide or show them all", Action.HIDE_PANELS),
        Binding(("F6",), "Keyboard into or out of them", Action.FOCUS),
    ),
    "Chaos": (
        Binding(("6",), "How fast copies part", toggled("panels", *CHAOS_PANELS)),
        Binding(("7",), "Poincaré section", toggled("panels", "section")),
        Binding(("Shift+7",), "Bifurcation diagram", toggled("panels", "bifurcation")),
        Binding(("8",), "Flip-time map", toggled("panels", "map")),
        Binding(("Shift+8",), "Animated map", _toggle_animated_map),
        Binding(("0",), "Trust horizon", _cycled("trust", (True, False))),
    ),
    "View": (
        Binding(("T",), "Trails", _cycled("trails", (True, False))),
        Binding(("A",), "Angle arcs", _cycled("arcs", (True, False))),
        Binding(("W",), "Velocity arrows", toggled("arrows", "velocity")),
        Binding(("F",), "Force arrows", toggled("arrows", "force")),
        Binding(("I",), "Inertia at the tip", _cycled("ellipse", (True, False))),
        Binding(("O",), "Next palette", _cycled("palette", PALETTES)),
        Binding(("L",), "Light or dark", _next_theme),
        Binding(("Home",), "Undo zoom and pan", commands.ResetCamera()),
        Binding(("Ctrl+Up",), "Larger text", _ui_scale(1)),
        Binding(("Ctrl+Down",), "Smaller text", _ui_scale(-1)),
    ),
    "Window": (
        Binding(("H", "F1"), "Help", Action.HELP),
        Binding(("F11", "Ctrl+F"), "Full screen", Action.FULL_SCREEN),  # macOS keeps F11 for itself
        Binding(("Q",), "Quit", Action.QUIT),
    ),
}

BY_KEY = {key: each for group in GROUPS.values() for each in group if each.does for key in each.keys}

# For the first screen, the most useful first.
HINTS = ("Drag", "E", "H", "Space", "Tab", "V")
