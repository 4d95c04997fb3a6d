"""The presets, as the window steps through them and shows them in the gallery."""

from dataclasses import replace
from functools import cached_property

from app.jobs import Jobs
from app.scene.presets import labels
from app.scene.scene import Scene
from app.scene.storage import load_scene
from app.scene.view import View
from app.view.chrome.gallery import GalleryItem
from app.view.thumbnail import thumbnail
from app.window.compiling import prepare_kernel
from app.window.cycling import next_index


class Gallery:
    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self._theme: str | None = None  # of the thumbnails

    @cached_property
    def items(self) -> list[GalleryItem]:
        return [GalleryItem(label) for label in labels()]

    def neighbour(self, scene: Scene, direction: int) -> str:
        """The next preset or the one before. A scene that is not one stands just before the first."""
        titles = [item.label.title for item in self.items]
        return self.items[next_index(titles, scene.title, direction)].label.name

    def next_mechanism(self, scene: Scene) -> str:
        """The first preset of the next kind of mechanism."""
        firsts: dict[str, str] = {}
        for item in self.items:
            firsts.setdefault(item.label.system, item.label.name)
        kinds = list(firsts)
        return firsts[kinds[next_index(kinds, scene.mechanism.name, 1)]]

    def start_thumbnails(self, view: View) -> None:
        """Unless they are already in this theme."""
        if self._theme != view.theme:
            self._theme = view.theme
            self._jobs.start(lambda: self._draw_thumbnails(view))

    def _draw_thumbnails(self, view: View) -> None:
        for item in self.items:
            if self._theme != view.theme:
                return
            scene = load_scene(item.label.name)
            prepare_kernel(scene.mechanism.equations.accelerate)
            item.picture = thumbnail(with_display_settings(scene, view))


def with_display_settings(scene: Scene, view: View) -> Scene:
    """A preset that keeps what suits the room: the theme, the text size and the open controls."""
    panels = scene.view.panels
    if "controls" in view.panels and "controls" not in panels:
        panels += ("controls",)
    return replace(scene, view=replace(scene.view, theme=view.theme, ui_scale=view.ui_scale, panels=panels))
