"""The settings of the view and the speed that suit a measurement. They are put back when it is removed."""

from collections.abc import Callable

from app.scene.view import View
from app.world.commands import Set, SetSpeed
from app.world.intents import Intent, Say
from app.world.world import World
from swinglab_language import tr

PANEL = "measurement"

# How far a link turns, in radians, within the plots and within a trail. A small pendulum is fast.
PLOTTED_TURN = 50.0
TRAILED_TURN = 8.0

SLOW_SPEED = 0.25
BRIEF_PREDICTION = 6.0  # seconds in its plot. At full speed, so brief a fan would open unseen


class SuitedView:
    def __init__(self, world: World, perform: Callable[[Intent], None]) -> None:
        self._world = world
        self._perform = perform
        self._before = world.view
        self._slowed = False
        self._given: dict[str, object] = {}

    def show_panels(self) -> None:
        """The energy readout makes way, since a swing does not tell how many joules there are."""
        first = (PANEL, "angles")
        others = (name for name in self._world.view.panels if name not in (*first, "energy"))
        self._set("panels", (*first, *others))

    def suit_pace(self, rate: float) -> None:
        """`rate` is typical of the motion. Lengths that the user or the scene has chosen stay."""
        for key, turn, least in (("plot_seconds", PLOTTED_TURN, 2.0), ("trail_seconds", TRAILED_TURN, 0.3)):
            usual = getattr(View, key)
            if getattr(self._world.view, key) in (usual, self._given.get(key)):
                self._set(key, round(max(least, turn / max(rate, turn / usual)), 1))

    def suit_prediction(self, seconds: float) -> None:
        if seconds < BRIEF_PREDICTION and self._world.speed == 1 and not self._slowed:
            self._slowed = True
            self._perform(SetSpeed(SLOW_SPEED))
            text = tr("This is slow motion, to show how the copies part. The right arrow key speeds it up")
            self._perform(Say(text))

    def restore(self) -> None:
        """What the user has changed since then stays."""
        if self._slowed and self._world.speed == SLOW_SPEED:
            self._perform(SetSpeed(1.0))
        view = self._world.view
        for key, value in self._given.items():
            if getattr(view, key) == value:
                self._perform(Set(f"view.{key}", getattr(self._before, key)))
        if PANEL in self._world.view.panels:
            self._perform(Set("view.panels", [name for name in self._world.view.panels if name != PANEL]))

    def _set(self, key: str, value: object) -> None:
        self._given[key] = value
        self._perform(Set(f"view.{key}", value))
