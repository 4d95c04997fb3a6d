"""The presets, as the window steps through them and shows them in the gallery."""

from concurrent.futures import Future
from dataclasses import replace
from functools import cached_property

from app.scene.presets import labels
from app.scene.scene import Scene
from app.scene.storage import load_scene
from app.scene.view import View
from app.view.overlay import GalleryItem
from app.view.thumbnail import thumbnail
from app.window.background import Background
from app.window.compiling import prepare_kernel


class Gallery:
    def __init__(self, background: Background) -> None:
        self._background = background
        self._painted_in: str | None = None

    @cached_property
    def exhibits(self) -> list[GalleryItem]:
        return list(map(GalleryItem, labels()))

    def beside(self, scene: Scene, way: int) -> str:
        """The next preset or the one before. A scene that is not one stands just before the first."""
        titles = [each.label.title for each in self.exhibits]
        place = titles.index(scene.title) if scene.title in titles else min(0, -way)
        return self.exhibits[(place + way) % len(titles)].label.name

    def next_mechanism(self, scene: Scene) -> str:
        """The first preset of the next kind of mechanism."""
        firsts: dict[str, str] = {}
        for each in self.exhibits:
            firsts.setdefault(each.label.system, each.label.name)
        kinds = list(firsts)
        place = kinds.index(scene.mechanism.name) if scene.mechanism.name in kinds else -1
        return firsts[kinds[(place + 1) % len(kinds)]]

    def paint(self, view: View) -> None:
        """Start on the thumbnails, unless they are already in this theme."""
        if self._painted_in == view.theme:
            return
        self._painted_in = view.theme

        def paint_all() -> None:
            for each in self.exhibits:
                if self._painted_in == view.theme:
                    scene = load_scene(each.label.name)
                    prepare_kernel(scene.mechanism.equations.accelerate)
                    each.picture = thumbnail(with_display_settings(scene, view))

        self._background.start(paint_all, Future.result)


def with_display_settings(scene: Scene, view: View) -> Scene:
    """A preset that keeps what suits the room: the theme, the text size and the open controls."""
    panels = tuple(dict.fromkeys((*scene.view.panels, *{"controls"} & set(view.panels))))
    return replace(scene, view=replace(scene.view, theme=view.theme, ui_scale=view.ui_scale, panels=panels))
