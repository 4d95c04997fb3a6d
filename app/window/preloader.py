"""Getting a lesson's slides ready in the background, so that none has to wait for a compiler."""

from contextlib import suppress
from functools import partial

from app.errors import Failure
from app.jobs import Jobs
from app.run.compared.runs import compared_scenes
from app.run.planning import with_plans
from app.run.resumable import Unfinished, stopping_when
from app.scene.errors import SceneError, ignore
from app.scene.scene import Scene
from app.view.blackboard.store import load_board
from app.view.equations.store import load_page
from app.window.clock import FRAME, deadline
from app.window.compiling import prepare_in_background
from app.window.messages import Messages
from app.world.commands import Open
from app.world.lesson import Lesson, Slide
from app.world.source import Source
from app.world.take.take import Take
from app.world.world import World
from physics.chaos.crossings import watch_blocks
from physics.compiled.kernel import NotCompiled, never_compiling
from physics.errors import Runaway
from swinglab_language import tr


class Preloader:
    """It takes one slide at a time, always the nearest one ahead, and reports each faulty one once."""

    def __init__(self, lesson: Lesson, jobs: Jobs, messages: Messages) -> None:
        self._lesson = lesson
        self._jobs = jobs
        self._messages = messages
        self._waiting = [slide for slide in lesson.slides if not slide.fault]
        self._working = False
        for fault in lesson.faults:
            self._report(fault)

    @property
    def finished(self) -> bool:
        return not (self._waiting or self._working)

    def update(self) -> None:
        """Once a frame."""
        if self._waiting and not self._working:
            slide = min(self._waiting, key=self._distance)
            self._waiting.remove(slide)
            self._working = True
            self._jobs.start(partial(preload, slide), self._done, self._failed)

    def _distance(self, slide: Slide) -> int:
        slides = self._lesson.slides
        return (slides.index(slide) - self._lesson.position - 1) % len(slides)

    def _done(self, _: None) -> None:
        self._working = False

    def _failed(self, error: Exception) -> None:
        self._working = False
        if isinstance(error, SceneError):
            self._report(error)
        else:
            self._messages.report(error)

    def _report(self, fault: SceneError) -> None:
        self._messages.announce(tr("A faulty slide is left out: {reason}", reason=fault), alarming=True)
        if (count := len(self._lesson.faults)) > 1:
            text = tr("{count} faulty slides are left out. Press G to see why", count=count)
            self._messages.say(text, alarming=True)


def preload(slide: Slide) -> None:
    """Try the slide again and again. Each time, another process compiles the kernel that was missing."""
    while True:
        try:
            with never_compiling():
                source = slide.load(ignore)
                for scene in _scenes_of(source):
                    _try_scene(scene)
                if isinstance(source, Scene):
                    with suppress(Failure, Runaway):  # the window says so when the slide is opened
                        with_plans(source)  # which remembers them
        except NotCompiled as missing:
            prepare_in_background([missing.kernel])
        else:
            return


def _scenes_of(source: Source) -> list[Scene]:
    if isinstance(source, Take):
        return [source.scene, *(event.scene for _, event in source.records if isinstance(event, Open))]
    return [source]


def _try_scene(scene: Scene) -> None:
    for run in (scene, *compared_scenes(scene)):
        for kernel in run.mechanism.kernels:
            kernel.prepare()
    if scene.ensemble.count > 2 and not scene.ensemble.offsets:
        scene = scene.edited("ensemble.count", 2)
    with suppress(Unfinished), stopping_when(deadline(FRAME)):
        world = World(scene)
        world.compared.follow()
        world.advance()
    if "section" in scene.view.panels:
        watch_blocks.prepare()
    if "equations" in scene.view.panels:
        load_page(scene.mechanism)
    if scene.view.blackboard:
        load_board(scene)
