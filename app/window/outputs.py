"""What the window writes: videos, takes, screenshots and scenes."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from app.errors import Failure
from app.export.pictures import save_picture
from app.export.run_folder import exporter_of
from app.files import timestamped_path, unused_path
from app.jobs import Jobs
from app.scene.document import scene_text
from app.scene.storage import save_scene
from app.view.canvas import Canvas
from app.window.messages import Messages
from app.world.snapshot import present_scene
from app.world.take.log import Log
from app.world.take.take import SUFFIX
from app.world.world import World

if TYPE_CHECKING:
    from app.export.recorder import Recorder


class Outputs:
    def __init__(self, messages: Messages, jobs: Jobs) -> None:
        self.recorder: Recorder | None = None
        self.log: Log | None = None  # a replay has none
        self.dropped = 0  # frames, by every video so far
        self.failed = False
        self._messages = messages
        self._jobs = jobs
        self._wanted_video: Path | None = None
        self._video_take: Path | None = None
        self._video_start = 0.0  # in wall time
        self._wanted_screenshot = False

    def toggle_video(self, path: Path | None = None) -> None:
        """It starts with the next frame, which gives it its size. One with no name gets a take too."""
        if self.recorder or self._wanted_video:
            self.stop_video()
            return
        self._wanted_video = path or timestamped_path(".mp4")
        if self.log and not path:
            self._video_take = unused_path(self._wanted_video.parent, self._wanted_video.stem, SUFFIX)

    def stop_video(self) -> None:
        recorder = self.recorder
        take = self._video_take
        self.recorder = self._wanted_video = self._video_take = None
        take_saved = take is not None and self.log is not None and self.log.stop(take)
        if not recorder:
            return

        def finish() -> str:
            recorder.close()
            self.dropped += recorder.dropped
            if recorder.error:
                raise Failure(recorder.error)
            saved = f"Saved {recorder.path} ({recorder.seconds:.1f} s)"
            return f"{saved} and {take}" if take_saved else saved

        self._write(finish)

    def start_take(self, path: Path) -> None:
        if self.log:
            self.log.start(path)

    def stop_take(self, path: Path) -> None:
        if self.log and self.log.stop(path):
            self._messages.announce(f"Saved {path}")

    def screenshot(self) -> None:
        self._wanted_screenshot = True

    def save_scene(self, world: World) -> None:
        scene = present_scene(world)
        self._write_fresh(".toml", lambda path: save_scene(scene, path))

    def export(self, world: World) -> None:
        self._messages.say("Exporting the run so far")
        self._write_fresh("", exporter_of(world.timeline))

    def capture(self, canvas: Canvas, world: World, seconds: float) -> None:
        """The frame due at this wall time, before the chrome is drawn over it."""
        if self._wanted_screenshot:
            self._wanted_screenshot = False
            pixels = canvas.pixels.copy()
            comment = scene_text(world.scene)
            self._write_fresh(".png", lambda path: save_picture(pixels, path, comment))
        if self._wanted_video:
            self._video_start = seconds
            self._start_video(self._wanted_video, canvas.size, scene_text(world.scene))
        if self.recorder:
            self.recorder.add(canvas.pixels, seconds - self._video_start)
            if self.recorder.error:
                self.stop_video()

    def fail(self, error: Exception) -> None:
        self.failed = True
        if isinstance(error, OSError):
            error = Failure(f"Could not write {error.filename or 'the file'}: {error.strerror}")
        self._messages.report(error)

    def _start_video(self, path: Path, size: tuple[int, int], comment: str) -> None:
        from app.export.recorder import Recorder  # loaded ahead of need, after the first frame

        self._wanted_video = None
        try:
            self.recorder = Recorder(path, size, comment=comment)
        except (OSError, Failure) as error:
            self._video_take = None
            self.fail(error)
            return
        self._messages.say(f"Recording {path}. V stops it")
        if self._video_take:
            self.start_take(self._video_take)

    def _write_fresh(self, suffix: str, write: Callable[[Path], None]) -> None:
        path = timestamped_path(suffix)

        def save() -> str:
            write(path)
            return f"Saved {path}"

        self._write(save)

    def _write(self, work: Callable[[], str]) -> None:
        self._jobs.start(work, self._messages.announce, self.fail, must_finish=True)
