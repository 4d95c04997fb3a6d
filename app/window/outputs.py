"""What the window writes: videos, takes, screenshots and scenes."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from app.errors import Failure
from app.export.pictures import save_picture
from app.export.run_folder import Export
from app.files import Draft, Replaceable, Saved, timestamped_path
from app.jobs import AwaitedOutput, Jobs
from app.scene.document import scene_text
from app.scene.storage import save_scene
from app.view.canvas import Canvas
from app.window.messages import Messages
from app.world.snapshot import present_scene
from app.world.take.log import Log
from app.world.take.take import SUFFIX
from app.world.world import TICKS_PER_SECOND, World
from swinglab_language import sentences, tr

if TYPE_CHECKING:
    from app.export.recorder import Recorder

NOTICEABLE_SECONDS = 0.25  # between the lengths of a video and its take


class Outputs:
    def __init__(self, messages: Messages, jobs: Jobs) -> None:
        self.recorder: Recorder | None = None
        self.log: Log | None = None  # a replay has none
        self.replaceable: Replaceable = ()
        self.dropped = 0  # frames, by every video so far
        self.failed = False
        self._messages = messages
        self._jobs = jobs
        self._wanted_video: Path | None = None
        self._video_is_named = False  # by the user
        self._video: Draft | None = None
        self._video_take: Path | None = None
        self._video_start = 0.0  # in wall time
        self._video_first_tick = 0
        self._takes: dict[Path, Draft] = {}  # by the name that was wanted
        self._wanted_screenshots = 0

    def toggle_video(self, path: Path | None = None) -> None:
        """It starts with the next frame, which gives it its size. One with no name gets a take too."""
        if self.recorder or self._wanted_video:
            self.stop_video()
            return
        self._wanted_video = path or timestamped_path(".mp4")
        self._video_is_named = path is not None

    def stop_video(self) -> None:
        recorder = self.recorder
        video = self._video
        is_named = self._video_is_named
        take = self._end_take(self._video_take) if self._video_take else None
        if take:
            take.close()  # it has had its name all along
        self.recorder = self._wanted_video = self._video = self._video_take = None
        if not recorder or not video:
            return

        ticks = self.log.world.tick - self._video_first_tick if self.log else 0

        def finish() -> str:
            with video:
                recorder.close()
                self.dropped += recorder.dropped
                if recorder.error:
                    raise Failure(_keep_video(video, recorder.error, take))
                video.keep()
                saved = video.publish()
            if is_named and saved.obstacle:
                raise Failure(saved.explanation)
            return _saved_video_text(saved.path, recorder.seconds, take, ticks)

        self._write(finish, AwaitedOutput(tr("the recording {path}", path=video.path)))

    def start_take(self, path: Path) -> None:
        if not self.log:
            return
        try:
            draft = self._takes[path] = Draft(path, self.replaceable, live=True)
        except OSError as error:
            self.fail(error)
        else:
            self.log.start(draft.path)

    def stop_take(self, path: Path) -> None:
        draft = self._end_take(path)
        if not draft:
            return
        try:
            with draft:
                saved = draft.publish()
        except OSError as error:
            self.fail(error)
            return
        if saved.obstacle:
            self.fail(Failure(saved.explanation))
        else:
            self._messages.announce(tr("Saved {path}", path=path))

    def take_failed(self, error: OSError) -> None:
        """The log has given up the file that the error names."""
        draft = next(each for each in self._takes.values() if str(each.path) == error.filename)
        del self._takes[draft.wanted]
        kept = tr("Nothing was kept")
        with draft, suppress(OSError):
            if draft.path.stat().st_size:
                draft.keep()
                kept = tr("What came before is in {path}", path=draft.path)
        self.fail(Failure(_unwritten_text(draft, error.strerror, kept)))

    def screenshot(self) -> None:
        self._wanted_screenshots += 1

    def save_scene(self, world: World) -> None:
        scene = present_scene(world)
        controller = world.simulation.scene.controller
        remark = ""
        if controller:
            remark = tr("A scene holds no code, so open it with --controller {file}", file=controller.name)
        elif scene.recorded:
            remark = tr("A scene holds no measured torques, so open the table with it")
        self._write_fresh(".toml", lambda path: save_scene(scene, path), remark)

    def export(self, world: World, degrees: bool = False) -> None:
        self._messages.say(tr("Exporting the run so far"))
        path = timestamped_path("")
        export = Export(world, path, self._jobs.cut_short, degrees)
        name = tr("the export to {path}", path=path)
        self._write(export.write, AwaitedOutput(name, lambda: export.progress))

    def save_folder(self, message: str, write: Callable[[Path], str]) -> None:
        """`write` is given a fresh name, and returns the last message."""
        self._messages.say(message)
        path = timestamped_path("")
        self._write(lambda: write(path), AwaitedOutput(str(path)))

    def capture(self, canvas: Canvas, world: World, seconds: float) -> None:
        """The frame due at this wall time, before the chrome is drawn over it."""
        if self._wanted_screenshots:
            self._wanted_screenshots -= 1
            pixels = canvas.pixels.copy()
            comment = scene_text(world.scene)
            alpha = world.view.transparent
            self._write_fresh(".png", lambda path: save_picture(pixels, path, comment, alpha=alpha))
        if self._wanted_video:
            self._video_start = seconds
            self._video_first_tick = world.tick
            self._start_video(self._wanted_video, canvas.size, scene_text(world.scene))
        if self.recorder:
            self.recorder.add(canvas.pixels, seconds - self._video_start)
            if self.recorder.error:
                self.stop_video()

    def fail(self, error: Exception) -> None:
        self.failed = True
        if isinstance(error, OSError):
            path = error.filename or tr("the file")
            error = Failure(tr("Could not write {path}: {reason}", path=path, reason=error.strerror))
        self._messages.report(error)

    def _start_video(self, path: Path, size: tuple[int, int], comment: str) -> None:
        from app.export.recorder import Recorder  # loaded ahead of need, after the first frame

        self._wanted_video = None
        try:
            with ExitStack() as on_failure:
                video = on_failure.enter_context(Draft(path, self.replaceable, live=True))
                self.recorder = Recorder(video.path, size, comment=comment)
                on_failure.pop_all()
        except OSError as error:
            self.fail(error)
            return
        self._video = video
        message = tr("Recording {path}. V stops it", path=video.path)
        if self.recorder.warning:
            advice = tr("A smaller window avoids this")
            self._messages.announce(sentences(message, self.recorder.warning, advice))
        else:
            self._messages.say(message)
        if not self._video_is_named:
            self._video_take = video.path.with_suffix(SUFFIX)
            self.start_take(self._video_take)

    def _end_take(self, path: Path) -> Draft | None:
        """None if it has failed, or never began."""
        if not self.log or path not in self._takes or not self.log.stop(self._takes[path].path):
            return None
        draft = self._takes.pop(path)
        draft.keep()
        return draft

    def _write_fresh(self, suffix: str, write: Callable[[Path], Saved], remark: str = "") -> None:
        path = timestamped_path(suffix)

        def save() -> str:
            return sentences(tr("Saved {path}", path=write(path).path), remark)

        self._write(save, AwaitedOutput(str(path)))

    def _write(self, work: Callable[[], str], output: AwaitedOutput) -> None:
        self._jobs.start(work, self._messages.announce, self.fail, output)


def _saved_video_text(path: Path, seconds: float, take: Draft | None, ticks: int) -> str:
    """A video follows the wall clock, and its take only the ticks that were run."""
    if not take:
        return tr("Saved {path} ({seconds:.1f} s)", path=path, seconds=seconds)
    take_seconds = ticks / TICKS_PER_SECOND
    if seconds - take_seconds < NOTICEABLE_SECONDS:
        return tr("Saved {path} ({seconds:.1f} s) and {take}", path=path, seconds=seconds, take=take.path)
    return tr(
        "Saved {path} ({seconds:.1f} s) and {take} ({take_seconds:.1f} s). "
        "The take is shorter, because the simulation ran slower than real time",
        path=path, seconds=seconds, take=take.path, take_seconds=take_seconds,
    )  # fmt: skip


def _unwritten_text(draft: Draft, reason: str | None, kept: str) -> str:
    return sentences(tr("Could not write {path}: {reason}", path=draft.wanted, reason=reason), kept)


def _keep_video(video: Draft, reason: str, take: Draft | None) -> str:
    """Keep a failed recording if any of it plays. Returns the message for the user."""
    from app.export.video import playable_frames

    kept = tr("No frame was kept")
    if playable_frames(video.path):
        video.keep()
        kept = tr("What came before is in {path}", path=video.path)
    message = _unwritten_text(video, reason, kept)
    return sentences(message, tr("Its take is in {path}", path=take.path)) if take else message
