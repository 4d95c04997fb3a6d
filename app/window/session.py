"""Carrying out intents: commands go to the world, and the rest to the window's own parts."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import perf_counter

from app.scene.errors import SceneError
from app.scene.presets import presets
from app.scene.storage import load_scene
from app.view.overlay import FIRST, Overlay
from app.window.background import Background
from app.window.compiling import prepare_kernel
from app.window.display import Display
from app.window.gallery import Gallery, with_display_settings
from app.window.instruments.rack import Rack
from app.window.messages import Messages
from app.window.outputs import Outputs
from app.window.replay_player import ReplayPlayer
from app.window.watch import Watch
from app.world.bindings import Action, Intent, OpenNamed, Say
from app.world.commands import Open, Seek
from app.world.take.log import Log
from app.world.take.replay import Replay
from app.world.world import Command, World
from physics.compiled.kernel import NotCompiled
from physics.errors import InvalidValue, Runaway

REFUSALS = (SceneError, InvalidValue, Runaway)

FROM_CACHE = 0.3  # seconds in which a scene's kernels are loaded, if they need no compiling


class Session:
    """Of a fresh world, which is logged, or of a replay, which may start `paused`."""

    def __init__(
        self, show: World | Replay, display: Display, echo: Callable[[str], None], paused: bool = False
    ) -> None:
        self.display = display
        self.overlay, self.background = Overlay(), Background()
        self.messages = Messages(self.overlay, echo)
        self.outputs = Outputs(self.messages, self.background, lambda: self.world)
        self.shelf, self.rack = Gallery(self.background), Rack()
        self.driver: Log | ReplayPlayer
        if isinstance(show, Replay):
            self.driver = ReplayPlayer(show, paused, self.messages, self.background)
        else:
            self.driver = self.outputs.log = Log(show, self.outputs.fail)
        self.running = True
        self._postponed: Intent = None
        self._retried: Intent = None
        self._postponed_at = 0.0
        self.watch: Watch | None = None  # over the open scene's file

    @property
    def world(self) -> World:
        return self.driver.world

    @property
    def nearly_ready(self) -> bool:
        """Whether an intent is waiting for kernels that may yet turn out to be in the cache."""
        return self._postponed is not None and perf_counter() < self._postponed_at + FROM_CACHE

    def perform(self, intent: Intent) -> None:
        """A refusal becomes a message, and the run goes on."""
        try:
            self.attempt(intent)
        except REFUSALS as refusal:
            self.messages.say(str(refusal), alarming=True)

    def attempt(self, intent: Intent) -> None:
        """Raises one of REFUSALS, having changed nothing."""
        try:
            self._carry_out(intent)
        except NotCompiled as missing:
            if intent is not self._retried:
                self._postponed_at = perf_counter()
            self._postponed, self.overlay.waiting_for = intent, "Preparing the equations"
            self.background.start(partial(prepare_kernel, missing.kernel), self._resume)

    def reload_if_saved(self) -> None:
        if self.watch and self.watch.saved():
            self.perform(Action.RELOAD)

    def catch_up(self, budget: float) -> bool:
        """Give the copies up to this many seconds. True if they have reached the present."""
        timeline, deadline = self.world.timeline, perf_counter() + budget
        reached = timeline.ensemble_time
        try:
            while not timeline.catch_up():
                reached = timeline.ensemble_time
                if perf_counter() > deadline:
                    return False
        except Runaway as runaway:
            self.perform(Seek(min(reached, timeline.time - 1 / 240), f"for one of the copies, {runaway}"))
        return True

    def _carry_out(self, intent: Intent) -> None:
        if isinstance(intent, OpenNamed):
            self._open(Watch(intent.name))
        elif isinstance(intent, Command) and (words := self.driver.apply(intent)):
            self.messages.say(words)
        elif isinstance(intent, Action):
            self._act(intent)
        elif isinstance(intent, Say):
            self.messages.say(intent.text)

    def _open(self, watch: Watch) -> None:
        """On a reload, the view on screen stays unless the file's own has changed."""
        warnings, shown = list[str](), self.world.view
        loaded = load_scene(watch.name, watch.overrides, warnings.append)
        scene = with_display_settings(loaded, shown) if watch.name in presets() else loaded
        self._postponed = None  # it was meant for the scene before
        self._carry_out(Open(replace(scene, view=shown) if loaded.view == watch.view else scene))
        if watch is self.watch:
            self.messages.say(f"Reloaded {Path(watch.name).name}")
        for warning in warnings:
            self.messages.say(warning, alarming=True)
        self.watch, watch.view = watch, loaded.view

    def _resume(self, compiled: Future[None]) -> None:
        compiled.result()
        intent, self._postponed, self.overlay.waiting_for = self._postponed, None, None
        self._retried = intent
        self.perform(intent)
        self._retried = None

    def _act(self, action: Action) -> None:
        overlay, scene = self.overlay, self.world.scene
        match action:
            case Action.NEXT_MECHANISM:
                self.attempt(OpenNamed(self.shelf.next_mechanism(scene)))
            case Action.NEXT_SCENE | Action.PREVIOUS_SCENE:
                self.attempt(OpenNamed(self.shelf.beside(scene, 1 if action is Action.NEXT_SCENE else -1)))
            case Action.RELOAD if self.watch:
                self._open(self.watch)
            case Action.GALLERY:
                overlay.dialog, overlay.exhibits = (
                    None if overlay.dialog == "gallery" else "gallery",
                    self.shelf.exhibits,
                )
                self.shelf.paint(scene.view)
            case Action.HELP:
                overlay.dialog = None if overlay.dialog == "help" else "help"
            case Action.FOCUS:
                overlay.focus = None if overlay.focus else FIRST
            case Action.HIDE_PANELS:
                overlay.panels_hidden = not overlay.panels_hidden
                if overlay.panels_hidden:
                    self.messages.say("U or a middle click brings the panels back")
            case Action.RECORD:
                self.outputs.toggle_video()
            case Action.SCREENSHOT:
                self.outputs.screenshot()
            case Action.SAVE:
                self.outputs.save_scene(self.world)
            case Action.EXPORT:
                self.outputs.export(self.world)
            case Action.FULL_SCREEN:
                self.display.toggle_full_screen()
            case Action.QUIT:
                self.running = False
