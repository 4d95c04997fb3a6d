"""The gallery's items, which are the lesson's slides and the presets, and their pictures."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

import pygame

from app.jobs import Jobs
from app.run.resumable import stopping_when
from app.scene.errors import SceneError, ignore
from app.scene.lessons import SHIPPED_LESSON
from app.scene.presets import labels
from app.scene.scene import Scene
from app.scene.view import View
from app.view.chrome.gallery import GalleryItem
from app.view.thumbnail import thumbnail
from app.window.clock import deadline
from app.window.compiling import prepare_kernel
from app.window.cycling import next_index
from app.world.intents import OpenNamed, OpenSlide
from app.world.lesson import Lesson, Slide
from app.world.source import scene_of
from swinglab_language import tr, tr_in

LONGEST_THUMBNAIL = 5.0  # seconds of stepping, after which a picture shows the start
SHIPPED_LESSON_COVER = "thousand"
OUT_OF_TURN = ("cart-swing-up",)  # presets that are listed by their topic, ahead of their kind of mechanism

_labels = cache(labels)


class Gallery:
    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self._pictures: dict[str, pygame.Surface] = {}  # by the name of the preset or file
        self._drawn_for: tuple[str, Lesson | None] | None = None  # the theme and the lesson

    def items(self, scene: Scene, lesson: Lesson | None) -> list[GalleryItem]:
        slides = [self._slide_item(lesson, k) for k in range(len(lesson.slides))] if lesson else []
        presets = [
            GalleryItem(
                id=label.name,
                heading=tr(label.heading),
                title=tr_in("scene", label.title),
                description=tr_in("scene", label.description),
                opens=OpenNamed(label.name),
                tip=f"swinglab play {label.name}",  # not translated
                showing=label.title == scene.title,
                picture=self._pictures.get(label.name),
            )
            for label in _labels()
        ]
        return [*slides, *presets, self._shipped_lesson_item()]

    def start_thumbnails(self, view: View, lesson: Lesson | None) -> None:
        """Unless they are already there, in this theme."""
        subject = view.theme, lesson
        if self._drawn_for != subject:
            self._drawn_for = subject
            slides = [*(lesson.slides if lesson else ()), *(Slide(label.name) for label in _labels())]
            self._jobs.start(lambda: self._draw_thumbnails(slides, view, subject))

    def _slide_item(self, lesson: Lesson, position: int) -> GalleryItem:
        slide = lesson.slides[position]
        fault = slide.fault
        return GalleryItem(
            id=f"slide{position + 1}",
            heading=tr("This lesson"),
            title=f"{position + 1}. {slide.caption.title}",
            description=str(fault) if fault else slide.caption.description,
            opens=OpenSlide(position),
            tip=slide.name,
            showing=position == lesson.position,
            picture=self._pictures.get(slide.name),
            faulty=bool(fault),
        )

    def _shipped_lesson_item(self) -> GalleryItem:
        return GalleryItem(
            id=SHIPPED_LESSON,
            heading=tr("Lessons"),
            title=tr("A lesson on chaos"),
            description=tr("Slides to give with a clicker, or with PageDown alone"),
            opens=OpenNamed(SHIPPED_LESSON),
            tip=f"swinglab play {SHIPPED_LESSON}",  # not translated
            picture=self._pictures.get(SHIPPED_LESSON_COVER),
        )

    def _draw_thumbnails(self, slides: Sequence[Slide], view: View, subject: object) -> None:
        for slide in slides:
            if self._drawn_for != subject:
                return
            with suppress(SceneError):  # its item shows the fault
                scene = scene_of(slide.load(ignore))
                prepare_kernel(scene.mechanism.equations.accelerate)
                with stopping_when(deadline(LONGEST_THUMBNAIL)):
                    self._pictures[slide.name] = thumbnail(with_display_settings(scene, view))


def neighbouring_preset(scene: Scene, direction: int) -> str:
    """The next preset or the one before. A scene that is not one stands just before the first."""
    titles = [label.title for label in _labels()]
    return _labels()[next_index(titles, scene.title, direction)].name


def next_mechanism(scene: Scene) -> str:
    """The first preset of the next kind of mechanism."""
    firsts: dict[str, str] = {}
    for label in _labels():
        if label.name not in OUT_OF_TURN:
            firsts.setdefault(label.system, label.name)
    kinds = list(firsts)
    return firsts[kinds[next_index(kinds, scene.mechanism.name, 1)]]


def with_display_settings(scene: Scene, view: View) -> Scene:
    """A preset that keeps what suits the room: the theme, the text size and the open controls."""
    panels = scene.view.panels
    if "controls" in view.panels and "controls" not in panels:
        panels += ("controls",)
    return replace(scene, view=replace(scene.view, theme=view.theme, ui_scale=view.ui_scale, panels=panels))
