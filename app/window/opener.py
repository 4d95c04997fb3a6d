"""Opening scenes, takes and lessons in the window."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from app.errors import Failure
from app.jobs import Jobs
from app.scene.controller_file import controlled
from app.scene.errors import ignore
from app.scene.playback import Playback
from app.scene.presets import presets
from app.scene.scene import Scene
from app.scene.view import View
from app.window.gallery import with_display_settings
from app.window.intent_queue import REFUSALS
from app.window.messages import Messages
from app.window.outputs import Outputs
from app.window.preloader import Preloader
from app.window.replay_player import ReplayPlayer, replay_from_start
from app.window.watch import Watch
from app.world.commands import Open, Pause, SetSpeed, StopAt
from app.world.intents import Intent, OpenSlide
from app.world.lesson import Lesson, Slide, is_lesson
from app.world.take.log import Log
from app.world.take.replay import Replay
from app.world.take.take import Take, is_take
from app.world.world import World
from swinglab_language import tr

ROOM_SETTINGS = ("theme", "ui_scale")  # once a lecturer has changed them, they stay from slide to slide


class Opener:
    """It holds what is open: a performance, the file that this came from, and any lesson.

    A file that is opened by itself is read as a slide too, though of no lesson.
    """

    def __init__(
        self,
        source: World | Replay,
        paused: bool,
        messages: Messages,
        jobs: Jobs,
        outputs: Outputs,
        perform: Callable[[Intent], None],
    ) -> None:
        self._messages = messages
        self._jobs = jobs
        self._outputs = outputs
        self._perform = perform
        self.slide: Slide | None = None
        self.watch: Watch | None = None  # over the open scene's file
        self.lesson: Lesson | None = None
        self.preloader: Preloader | None = None
        self.controller_name: str | None = None  # of the user's file, which drives every scene
        self._wanted_take: Slide | None = None
        self._room: dict[str, Any] = {}
        self.performance: Log | ReplayPlayer
        self._begin(source, paused)
        self._file_view = self.world.view
        self._opening_view = self.world.view
        if isinstance(source, World):
            playback = source.scene.playback
            self._start_playback(replace(playback, paused=playback.paused or source.paused))

    @property
    def world(self) -> World:
        return self.performance.world

    def note_file(self, slide: Slide, watch: Watch | None) -> None:
        """What is open came from this."""
        self.slide = slide
        self.watch = watch
        self._wanted_take = None
        self._opening_view = self.world.view

    def note_lesson(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self.preloader = Preloader(lesson, self._jobs, self._messages)

    def open(self, name: str) -> None:
        """A preset, a file or a folder. Only a folder ends the lesson that is being given."""
        if is_lesson([name]):
            self._jobs.start(lambda: Lesson([name], (), ignore), self._begin_lesson, self._refuse)
        else:
            self._open(Slide(name))

    def open_slide(self, position: int) -> None:
        assert self.lesson
        try:
            self._open(self.lesson.slides[position])
        except REFUSALS:
            self.lesson.position = position  # so that the next click goes past it
            raise
        self.lesson.position = position

    def reload(self) -> None:
        if self.slide and self.watch:
            self._open_scene(self.slide, self.watch)

    def _begin_lesson(self, lesson: Lesson) -> None:
        self.note_lesson(lesson)
        self._perform(OpenSlide(lesson.position))

    def _open(self, slide: Slide) -> None:
        if is_take(slide.name):
            self._open_take(slide)
        else:
            self._open_scene(slide, Watch(slide.name))

    def _open_scene(self, slide: Slide, watch: Watch) -> None:
        warnings: list[str] = []
        loaded = slide.load(warnings.append)
        assert isinstance(loaded, Scene)
        is_reload = watch is self.watch
        # Between scenes that say nothing of it, the pause and the speed stay as the user has set them.
        sets_playback = self.lesson or {loaded.playback, self.world.scene.playback} != {Playback()}
        scene = replace(loaded, view=self._view_for(slide, loaded, is_reload))
        if isinstance(self.performance, ReplayPlayer):
            self._begin(World(controlled(scene, self.controller_name)))
        else:
            self.performance.apply(Open(scene))
        if sets_playback:
            self._start_playback(scene.playback)
        self._file_view = loaded.view
        self.note_file(slide, watch)
        if is_reload:
            self._messages.say(tr("Reloaded {file}", file=Path(slide.name).name))
        for warning in warnings:
            self._messages.say(warning, alarming=True)

    def _open_take(self, slide: Slide) -> None:
        """The run goes on until the take has been wound on to its beginning."""
        warnings: list[str] = []
        name = Path(slide.name).name

        def wind() -> Replay:
            take = slide.load(warnings.append)
            assert isinstance(take, Take)
            return replay_from_start(take)

        def show(replay: Replay) -> None:
            if self._wanted_take is not slide:
                return
            if self._outputs.recorder or (self._outputs.log and self._outputs.log.writing):
                raise Failure(tr("A take cannot be opened while the window is recording"))
            if self.lesson:
                replay.world.view = self._suiting_room(replay.world.view)
            self._begin(replay)
            self.note_file(slide, None)
            text = " ".join(warnings) or tr("Opened {file}", file=name)
            self._messages.say(text, alarming=bool(warnings))

        self._wanted_take = slide
        self._messages.say(tr("Opening {file}…", file=name))
        self._jobs.start(wind, show, self._refuse)

    def _refuse(self, error: Exception) -> None:
        self._messages.report(Failure(str(error)) if isinstance(error, REFUSALS) else error)

    def _begin(self, source: World | Replay, paused: bool = False) -> None:
        if isinstance(source, Replay):
            self.performance = ReplayPlayer(source, paused, self._messages, self._jobs)
            self._outputs.log = None
        else:
            self.performance = self._outputs.log = Log(source, self._outputs.take_failed)

    def _start_playback(self, playback: Playback) -> None:
        """By commands, so that a take shows the same."""
        if self.world.paused != playback.paused:
            self.performance.apply(Pause(playback.paused))
        if self.world.speed != playback.speed:
            self.performance.apply(SetSpeed(playback.speed))
        if self.world.stop_at != playback.stop:
            self.performance.apply(StopAt(playback.stop))

    def _view_for(self, slide: Slide, loaded: Scene, is_reload: bool) -> View:
        """On a reload, the view on screen stays unless the file's own has changed."""
        view = self._suiting_room(loaded.view) if self.lesson else loaded.view
        if is_reload and loaded.view == self._file_view:
            return self.world.view
        if slide.name in presets():
            return with_display_settings(loaded, self.world.view).view
        return view

    def _suiting_room(self, view: View) -> View:
        """A take's own commands may change these too, so only a scene tells what the lecturer wants."""
        if isinstance(self.performance, Log):
            for key in ROOM_SETTINGS:
                shown = getattr(self.world.view, key)
                if shown != getattr(self._opening_view, key):
                    self._room[key] = shown
        return replace(view, **self._room)
