"""The operating system's window."""

import os
import sys
from importlib.resources import files

import pygame

from app.errors import Failure
from app.view import fonts
from app.view.canvas import Canvas
from app.view.theme import Theme
from swinglab_language import N_, tr

TITLE = "Swinglab"  # not translated
USUAL_SIZE = 1280, 720
SCREENLESS = ("offscreen", "dummy")

NO_DISPLAY = N_(
    """there is no display to open a window on. These work without one:
  swinglab simulate classic --until 15 -o run.csv
  swinglab render thousand --until 20 -o thousand.mp4"""
)

NOT_CE = N_(
    """plain pygame has overwritten pygame-ce, which Swinglab needs. To mend that:
  python -m pip uninstall -y pygame pygame-ce
  python -m pip install pygame-ce"""
)


class Display:
    def __init__(self, size: tuple[int, int] | None) -> None:
        _start_video()
        try:
            self._window = pygame.Window(TITLE, size or _first_size(), resizable=True, allow_high_dpi=True)
        except pygame.error as error:
            raise Failure(tr("the window could not be opened: {reason}", reason=error)) from None
        with (files("app.assets") / "icon.png").open("rb") as icon:
            self._window.set_icon(pygame.image.load(icon, "icon.png"))
        self._canvas = Canvas(self._window.get_surface().size)
        self._full_screen = False
        pygame.key.stop_text_input()  # or an input method swallows the shortcuts
        pygame.key.set_repeat(350, 40)

    @property
    def canvas(self) -> Canvas:
        """At the window's present size in real pixels."""
        width, height = self._window.get_surface().size
        size = max(width, 16), max(height, 16)
        if size != self._canvas.size:
            self._canvas = Canvas(size)
        return self._canvas

    @property
    def density(self) -> float:
        """Real pixels in each of the points that events are measured in."""
        return self._canvas.size[0] / max(16, self._window.size[0])

    def show(self) -> None:
        self._window.get_surface().blit(self._canvas.surface)
        self._window.flip()

    def show_progress(self, theme: Theme, heading: str, detail: str, progress: float) -> None:
        """Needs no kernel, so it works while they compile."""
        surface = self._window.get_surface()
        x, y = surface.get_rect().center
        unit = max(0.85, min(surface.size) / 720)
        surface.fill(theme.background)
        picture, _ = fonts.rendered(heading, round(26 * unit), theme.text, bold=True)
        surface.blit(picture, picture.get_rect(center=(x, y - 40 * unit)))
        for number, line in enumerate(detail.splitlines()):
            picture, _ = fonts.rendered(line, round(13 * unit), theme.muted, bold=False)
            surface.blit(picture, picture.get_rect(center=(x, y + (26 + 22 * number) * unit)))
        for share, colour in ((1.0, theme.raised), (progress, theme.accent)):
            bar = x - 120 * unit, y - 2 * unit, 240 * unit * share, 4 * unit
            pygame.draw.rect(surface, colour, bar, border_radius=2)
        self._window.flip()

    def toggle_full_screen(self) -> None:
        self._full_screen = not self._full_screen
        if self._full_screen:
            self._window.set_fullscreen(desktop=True)
        else:
            self._window.set_windowed()

    def close(self) -> None:
        self._window.destroy()
        pygame.display.quit()


def _start_video() -> None:
    if not getattr(pygame, "IS_CE", False):
        raise Failure(tr(NOT_CE))
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
    os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
    os.environ.setdefault("SDL_IME_SHOW_UI", "1")  # an input method's list of candidates
    if sys.platform == "linux" and "WAYLAND_DISPLAY" not in os.environ:
        # Frames are drawn by the processor; on X11 it is slower to send them through OpenGL.
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    try:
        pygame.display.init()
    except pygame.error as error:
        raise Failure(f"{error}: {tr(NO_DISPLAY)}") from None
    if pygame.display.get_driver() in SCREENLESS and not os.environ.get("SDL_VIDEODRIVER"):
        raise Failure(tr(NO_DISPLAY))


def _first_size() -> tuple[int, int]:
    """The usual size; less on a screen that cannot hold it, and more on one with very many pixels."""
    if pygame.display.get_driver() in SCREENLESS:
        return USUAL_SIZE
    width, height = pygame.display.get_desktop_sizes()[0]
    factor = max(1.0, height // 720 * 2 / 3)
    return min(round(USUAL_SIZE[0] * factor), width), min(round(USUAL_SIZE[1] * factor), height)
