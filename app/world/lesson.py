"""A lesson: scenes and takes to show in order. Each of them is a slide."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from app.files import versions_of
from app.run.build import memory_rows
from app.run.footprint import IN_WINDOW
from app.scene.caption import Caption, caption_of, written_caption
from app.scene.errors import SceneError, ignore
from app.scene.lessons import lesson_folder, slide_files
from app.scene.limits import MOST_SLIDES
from app.scene.scene import Scene
from app.world.source import Source, load_source, scene_of
from physics.compiled.kernel import NotCompiled, never_compiling
from physics.errors import InvalidValue
from swinglab_language import tr


class Slide:
    """It is read afresh each time that it is shown, so a lesson can be edited while it is open."""

    def __init__(self, name: str, overrides: Sequence[str] = ()) -> None:
        self.name = name
        self.overrides = overrides
        self._scene: Scene | None = None  # as it was last read
        self._fault: SceneError | None = None
        self._faulty_version = versions_of()

    @property
    def caption(self) -> Caption:
        """The file's name stands in for a title."""
        stem = Path(self.name).stem
        if self._scene is None:
            return Caption(stem, "")
        title, description = caption_of(self._scene)
        has_own_title = written_caption(self._scene).title != self._scene.mechanism.title
        return Caption(title if has_own_title else stem, description)

    @property
    def fault(self) -> SceneError | None:
        """Why it could not be read, unless its file has changed since."""
        still_faulty = self._fault and versions_of(Path(self.name)) == self._faulty_version
        return self._fault if still_faulty else None

    def load(self, warn: Callable[[str], None]) -> Source:
        """Raises SceneError."""
        with self._noting_fault():
            source = load_source(self.name, self.overrides, warn)
        self._scene = scene_of(source)
        return source

    def check(self, warn: Callable[[str], None]) -> None:
        """Find its fault, if it has one and no compiler is needed for that."""
        with suppress(SceneError, NotCompiled), never_compiling(), self._noting_fault():
            scene = scene_of(self.load(warn))
            IN_WINDOW.check(scene.mechanism, scene.ensemble, memory_rows=memory_rows(scene))

    @contextmanager
    def _noting_fault(self) -> Iterator[None]:
        version = versions_of(Path(self.name))
        try:
            yield
        except (SceneError, InvalidValue) as error:
            names_file = str(error).startswith(self.name)
            self._fault = SceneError("", str(error), source="" if names_file else self.name)
            self._faulty_version = version
            raise self._fault from None
        self._fault = None


class Lesson:
    def __init__(self, names: Sequence[str], overrides: Sequence[str], warn: Callable[[str], None]) -> None:
        """Each name is a preset, a scene file, a take, or a folder of those. Every slide is checked."""
        self.slides = [Slide(each, overrides) for name in names for each in _slide_names(name)]
        if len(self.slides) > MOST_SLIDES:
            raise SceneError(
                "",
                tr(
                    "a lesson may have {most} slides, not {count:,}", most=MOST_SLIDES, count=len(self.slides)
                ),
            )
        for slide in self.slides:
            slide.check(warn)
        self.position = self.first_position()

    @property
    def slide(self) -> Slide:
        return self.slides[self.position]

    @property
    def faults(self) -> list[SceneError]:
        return [fault for slide in self.slides if (fault := slide.fault)]

    def reword_faults(self) -> None:
        """In the present language."""
        for slide in self.slides:
            if slide.fault:
                slide.check(ignore)

    def first_position(self) -> int:
        """Of a slide with no fault. If there is none, it raises the faults."""
        for position, slide in enumerate(self.slides):
            if not slide.fault:
                return position
        first, *others = self.faults
        for other in others:
            first.add_note(tr("Error: {message}", message=other))
        raise first

    def neighbour(self, direction: int) -> int | None:
        """The position of the next slide with no fault, or of the one before. None past either end."""
        end = len(self.slides) if direction > 0 else -1
        beyond = range(self.position + direction, end, direction)
        return next((position for position in beyond if not self.slides[position].fault), None)

    def load_first(self) -> Source:
        """Some faults show only now, since finding them needs a compiler."""
        while True:
            self.position = self.first_position()
            with suppress(SceneError):
                return self.slide.load(ignore)


def is_lesson(names: Sequence[str]) -> bool:
    return len(names) > 1 or lesson_folder(names[0]) is not None


def _slide_names(name: str) -> list[str]:
    folder = lesson_folder(name)
    return [str(file) for file in slide_files(folder)] if folder else [name]
