"""Logging a performance as it happens."""

from collections.abc import Callable
from contextlib import suppress
from io import FileIO
from pathlib import Path

from app.files import write_all
from app.world.commands import Torques
from app.world.take.records import Begin, Checkpoint, Event, header_line, record_line
from app.world.world import TICKS_PER_SECOND, Command, World

CHECKPOINT_TICKS = TICKS_PER_SECOND // 4


class Log:
    """Stands between the performer and a world that has not yet moved.

    It remembers everything, so a take begun at any moment still replays exactly. A file that
    cannot be written ends at its last whole record, and `failed` is told why.
    """

    def __init__(self, world: World, failed: Callable[[OSError], None]) -> None:
        self.world = world
        self._failed = failed
        self._so_far = bytearray(header_line(world.scene, world.paused))
        self._files: dict[Path, FileIO] = {}
        self._latest_tick = 0  # of any record
        self._torques = world.simulation.scene.controller
        self._torques_logged = 0  # samples

    @property
    def writing(self) -> bool:
        return bool(self._files)

    def apply(self, command: Command) -> str | None:
        """One that raises has changed nothing, and is not logged."""
        message = self.world.apply(command)
        self._add(command)
        if (torques := self.world.simulation.scene.controller) is not self._torques:
            self._torques = torques
            self._torques_logged = torques.count if torques else 0
        return message

    def advance(self, ticks: int) -> None:
        for _ in range(ticks):
            self.world.advance()
            if self.world.tick % CHECKPOINT_TICKS == 0:
                self._add_checkpoint()

    def start(self, path: Path) -> None:
        """Write a take that begins now. It is unbuffered, so a crash loses no whole record."""
        self._add_torques()
        self._latest_tick = self.world.tick
        try:
            self._files[path] = FileIO(str(path), "w")  # so that an error names it as text
        except OSError as error:
            self._failed(error)
        else:
            self._write(path, bytes(self._so_far) + record_line(self.world.tick, Begin()))

    def stop(self, path: Path) -> bool:
        """True if the take is complete."""
        self._add_checkpoint()
        file = self._files.pop(path, None)
        if file:
            file.close()
        return file is not None

    def _add_checkpoint(self) -> None:
        self._add(Checkpoint(self.world.time, tuple(self.world.lead[:, 0].tolist())))

    def _add(self, event: Event) -> None:
        self._add_torques()
        self._latest_tick = self.world.tick
        self._add_line(record_line(self.world.tick, event))

    def _add_torques(self) -> None:
        """Those since the latest record. They get its tick, so that a replay has them in time."""
        torques = self._torques
        logged = self._torques_logged
        if torques and torques.count > logged:
            self._torques_logged = torques.count
            new = Torques.of(torques.first + logged, torques.values_after(logged))
            self._add_line(record_line(self._latest_tick, new))

    def _add_line(self, line: bytes) -> None:
        self._so_far += line
        for path in list(self._files):
            self._write(path, line)

    def _write(self, path: Path, content: bytes) -> None:
        file = self._files[path]
        length = file.tell()
        try:
            write_all(file, content)
        except OSError as error:
            del self._files[path]
            with suppress(OSError), file:
                file.truncate(length)
            self._failed(OSError(error.errno, error.strerror, str(path)))
