"""What the window writes: videos, takes, screenshots and scenes."""

from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING

from app.errors import Failure
from app.export.pictures import save_picture
from app.export.run_folder import exporter_of
from app.files import fresh_name, unused_path
from app.scene.document import scene_text
from app.scene.storage import save_scene
from app.view.canvas import Canvas
from app.window.background import Background
from app.window.messages import Messages
from app.world.snapshot import present_scene
from app.world.take.log import Log
from app.world.take.take import SUFFIX
from app.world.world import World

if TYPE_CHECKING:
    from app.export.recorder import Recorder


class Outputs:
    def __init__(self, messages: Messages, background: Background, world: Callable[[], World]) -> None:
        self._messages, self._background, self._world = messages, background, world
        self.recorder: Recorder | None = None
        self.log: Log | None = None  # a replay has none
        self.dropped = 0  # frames, by every video so far
        self.failed = False
        self._wanted_video: Path | None = None
        self._video_take: Path | None = None
        self._wanted_picture = False
        self._began = 0.0

    def toggle_video(self, path: Path | None = None) -> None:
        """It starts with the next frame, which gives it its size. One with no name gets a take too."""
        if self.recorder or self._wanted_video:
            self.stop_video()
        else:
            self._wanted_video = path or fresh_name(".mp4")
            if self.log and not path:
                self._video_take = unused_path(self._wanted_video.parent, self._wanted_video.stem, SUFFIX)

    def stop_video(self) -> None:
        recorder, self.recorder, self._wanted_video = self.recorder, None, None
        take, self._video_take = self._video_take, None
        beside = f" and {take}" if take and self.log and self.log.stop(take) else ""
        if not recorder:
            return

        def finish() -> str:
            recorder.close()
            self.dropped += recorder.dropped
            if recorder.error:
                raise Failure(recorder.error)
            return f"Saved {recorder.path} ({recorder.seconds:.1f} s){beside}"

        self._write(finish)

    def start_take(self, path: Path) -> None:
        if self.log:
            self.log.start(path)

    def stop_take(self, path: Path) -> None:
        if self.log and self.log.stop(path):
            self._messages.announce(f"Saved {path}")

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
            self._wanted_picture, pixels, comment = (
                False,
                canvas.pixels.copy(),
                scene_text(self._world().scene),
            )
            self._write_fresh(".png", lambda path: save_picture(pixels, path, comment))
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
            self.recorder, self._began = (
                Recorder(path, size, comment=scene_text(self._world().scene)),
                seconds,
            )
            self._messages.say(f"Recording {path}. V stops it")
        except (OSError, Failure) as error:
            self._video_take = None
            self.fail(error)
        if self._video_take:
            self.start_take(self._video_take)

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
                self.fail(error)

        self._background.start(work, tell, must_finish=True)

    def fail(self, error: Exception) -> None:
        self.failed = True
        reason = (
            f"Could not write {error.filename or 'the file'}: {error.strerror}"
            if isinstance(error, OSError)
            else error
        )
        self._messages.announce(str(reason), alarming=True)
