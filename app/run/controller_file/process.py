"""Asking the user's controller file for torques, without ever being stuck in it."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from time import monotonic

from app.errors import Failure
from app.jobs import Worker, WorkerStopped, in_thread
from app.run.controller_file.host import Answer
from app.run.resumable import Unfinished, time_is_up
from physics.arrays import Array
from swinglab_language import tr

POLL_SECONDS = 0.005

Question = tuple[float, list[float], list[float]]  # t, q and v


class ControllerFault(Failure):
    """The file gave no torque. The message names the place and the cause."""


class ControllerProcess:
    """One life of the file, and of any state that it keeps. `uses_file` is told of files that it imports."""

    def __init__(self, path: Path, uses_file: Callable[[str], None] = lambda file: None) -> None:
        self._path = path
        self._uses_file = uses_file
        self._questions = SimpleQueue[Question | None]()
        self._answers = SimpleQueue[Answer]()
        self._worker = Future[Worker]()
        self._asked_at: float | None = None  # by the clock, while a question is open
        self.t = 0.0  # of the latest question
        self.seconds_per_call: float | None = None  # lately, and None until the file has been read
        in_thread(self._relay)

    @property
    def seconds_waited(self) -> float:
        return 0.0 if self._asked_at is None else monotonic() - self._asked_at

    def torque(self, t: float, q: Array, v: Array) -> tuple[float, ...]:
        """Raises ControllerFault, or Unfinished. The next call then waits on, and does not ask again."""
        if self._asked_at is None:
            self._asked_at = monotonic()
            self.t = t
            self._questions.put((t, q.tolist(), v.tolist()))
        answer = self._next_answer()
        self._asked_at = None
        self._note_call(answer.seconds)
        for file in answer.files:
            self._uses_file(file)
        if answer.fault:
            raise ControllerFault(answer.fault)
        return answer.torque

    def close(self) -> None:
        self._questions.put(None)
        self._worker.add_done_callback(lambda worker: in_thread(worker.result().kill))

    def _next_answer(self) -> Answer:
        while True:
            with suppress(Empty):
                return self._answers.get(timeout=POLL_SECONDS)
            if time_is_up():
                raise Unfinished

    def _note_call(self, seconds: float) -> None:
        usual = self.seconds_per_call
        self.seconds_per_call = seconds if usual is None else usual + 0.2 * (seconds - usual)

    def _relay(self) -> None:
        """On a thread of its own, which alone waits for the process."""
        name = self._path.name
        try:
            with Worker(threads=1, prints=True) as worker:
                self._worker.set_result(worker)
                worker.set_up("app.run.controller_file.host:ControllerHost", self._path)
                while question := self._questions.get():
                    self._answers.put(worker.call(*question))
        except WorkerStopped:
            fault = tr("{name}, at t = {t:.6g} s: its process crashed or was ended", name=name, t=self.t)
            self._answers.put(Answer((), fault, []))
        except Exception as error:
            self._answers.put(Answer((), tr("{name} could not be run: {error}", name=name, error=error), []))
