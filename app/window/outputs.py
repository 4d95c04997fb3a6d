"""What the window writes: videos, screenshots and scenes."""

from collections.abc import Callable
from concurrent.futures import Future
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

import pygame

from app.errors import Failure
from app.export.files import fresh_name
from app.export.run import exporter_of
from app.files import write_atomically
from app.scene.files import save_scene
from app.view.canvas import Canvas
from app.window.background import Background
from app.window.messages import Messages
from app.world.snapshot import present_scene
from app.world.world import World

if TYPE_CHECKING:
    from app.export.recorder import Recorder


class Outputs:
    def __init__(self, messages: Messages, background: Background) -> None:
        self._messages, self._background = messages, background
        self.recorder: Recorder | None = None
        self.dropped = 0  # frames, by every video so far
        self.failed = False
        self._wanted_video: Path | None = None
        self._wanted_picture = False
        self._began = 0.0

    def toggle_video(self, path: Path | None = None) -> None:
        """It starts with the next frame, which gives it its size."""
        if self.recorder or self._wanted_video:
            self.stop_video()
        else:
            self._wanted_video = path or fresh_name(".mp4")

    def stop_video(self) -> None:
        recorder, self.recorder, self._wanted_video = self.recorder, None, None
        if not recorder:
            return

        def finish() -> str:
            recorder.close()
            self.dropped += recorder.dropped
            if recorder.error:
                raise Failure(recorder.error)
            return f"Saved {recorder.path} ({recorder.seconds:.1f} s)"

        self._write(finish)

    def screenshot(self) -> None:
        self._wanted_picture = True

    def save_scene(self, world: World) -> None:
        scene = present_scene(world)
        self._write_fresh(".toml", lambda path: save_scene(scene, path))

    def export(self, world: World) -> None:
        self._messages.say("Exporting the run so far")
        self._write_fresh("", exporter_of(world.timeline))

    def offer(self, canvas: Canvas, seconds: float) -> None:
        """The frame due at this wall time, before the chrome is drawn over it."""
        if self._wanted_picture:
            self._wanted_picture, picture = False, canvas.surface.copy()
            self._write_fresh(".png", lambda path: write_atomically(path, _png(picture)))
        if self._wanted_video:
            self._start_video(self._wanted_video, canvas.size, seconds)
        if self.recorder:
            self.recorder.add(canvas.pixels, seconds - self._began)
            if self.recorder.error:
                self.stop_video()

    def _start_video(self, path: Path, size: tuple[int, int], seconds: float) -> None:
        from app.export.recorder import Recorder  # loaded ahead of need, after the first frame

        self._wanted_video = None
        try:
            self.recorder, self._began = Recorder(path, size), seconds
            self._messages.say(f"Recording {path}. V stops it")
        except (OSError, Failure) as error:
            self._fail(error)

    def _write_fresh(self, suffix: str, write: Callable[[Path], None]) -> None:
        path = fresh_name(suffix)

        def save() -> str:
            write(path)
            return f"Saved {path}"

        self._write(save)

    def _write(self, work: Callable[[], str]) -> None:
        def tell(done: Future[str]) -> None:
            try:
                self._messages.announce(done.result())
            except (OSError, Failure) as error:
                self._fail(error)

        self._background.start(work, tell, must_finish=True)

    def _fail(self, error: Exception) -> None:
        self.failed = True
        reason = (
            f"Could not write {error.filename or 'the file'}: {error.strerror}"
            if isinstance(error, OSError)
            else error
        )
        self._messages.announce(str(reason), alarming=True)


def _png(picture: pygame.Surface) -> bytes:
    opaque, encoded = pygame.Surface(picture.size, depth=24), BytesIO()
    opaque.blit(picture)
    pygame.image.save(opaque, encoded, "png")
    return encoded.getvalue()
