"""One thread that runs the instruments in turn, and only between frames."""

from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future
from threading import Event
from time import perf_counter
from typing import Any

import numpy as np

from app.instruments.instrument import Instrument, Reading, Readings, Signal, Work
from app.jobs import in_thread
from physics.errors import InvalidValue, NotApplicable, Runaway
from swinglab_language import tr

# All in seconds.
TURN = 0.004  # for which one instrument keeps the thread, unless a single piece of its work takes longer
LEAST_TIME = 0.002  # a frame gives this much even when it has none to spare
MOST_OVERRUN = 0.05  # that is taken from later frames; compiling overruns by far more
LONGEST_IDLE = 1.0  # after which the thread ends

# A refusal outlives its inputs for this many frames, so that it does not flicker while a slider moves.
OLD_REFUSAL_FRAMES = 10


class Task:
    """An instrument at work."""

    def __init__(self, instrument: Instrument[Any], reading: Reading[Any]) -> None:
        self.instrument = instrument
        self.reading = self._inherited = reading
        self.finished = False
        self.waiting = False
        self.piece_seconds = 0.0  # what its last piece of work took
        self._work: Work[Any] = instrument.work()
        self._latest: object = None  # its own result, unlike the reading that it began with
        self._frames = 0

    @property
    def busy(self) -> bool:
        return not (self.finished or self.waiting)

    def frame_reading(self) -> Reading[Any]:
        """Call this once a frame."""
        self._frames += 1
        reading = self.reading
        is_stale = reading is self._inherited and self._frames > OLD_REFUSAL_FRAMES
        return Reading(reading.value) if is_stale and reading.refusal else reading

    def run_until(self, deadline: float) -> None:
        while self.busy and perf_counter() < deadline:
            began = perf_counter()
            self._do_a_piece()
            self.piece_seconds = perf_counter() - began

    def _do_a_piece(self) -> None:
        try:
            result = next(self._work)
        except StopIteration:
            self.finished = True
        except (NotApplicable, Runaway, InvalidValue) as refusal:
            self._give_up(str(refusal))
        except Exception as error:  # a fault in an instrument must not end the run
            self._give_up(tr("the instrument failed: {error!r}", error=error))
        else:
            if result is Signal.WAITING:
                self.waiting = True
            elif result is not None:
                self._latest = result
                self.reading = Reading(result)

    def _give_up(self, reason: str) -> None:
        self.reading = Reading(self._latest, reason)
        self.finished = True


def finished_readings(instruments: Iterable[Instrument[Any]]) -> Readings:
    """For a film, which can wait. Each instrument's work must come to an end."""
    tasks = {type(instrument): Task(instrument, Reading()) for instrument in instruments}
    with np.errstate(all="ignore"):
        for task in tasks.values():
            task.run_until(np.inf)
    return Readings({kind: task.reading for kind, task in tasks.items()})


class Scheduler:
    """It runs at most one instrument of each kind."""

    def __init__(self) -> None:
        self._tasks: dict[type, Task] = {}
        self._time_given = Event()
        self._deadline = 0.0
        self._thread: Future[None] | None = None

    @property
    def idle(self) -> bool:
        return not any(task.busy for task in self._tasks.values())

    def update(self, instruments: Iterable[Instrument[Any]]) -> Readings:
        """Carry on with these, drop the rest, and return what each has found."""
        self._tasks = {type(instrument): self._task_for(instrument) for instrument in instruments}
        return Readings({kind: task.frame_reading() for kind, task in self._tasks.items()})

    def give_time(self, seconds: float) -> None:
        """The window will not need the processor for this long."""
        if all(task.finished for task in self._tasks.values()):
            return
        self._deadline = perf_counter() + seconds
        self._time_given.set()
        if self._thread is None or self._thread.done():
            self._thread = in_thread(self._serve)

    def _task_for(self, instrument: Instrument[Any]) -> Task:
        old = self._tasks.get(type(instrument))
        if old is None or old.instrument.subject != instrument.subject:
            return Task(instrument, Reading())
        return old if old.instrument == instrument else Task(instrument, old.frame_reading())

    def _serve(self) -> None:
        """Work that runs on into a frame is taken from the time given after it."""
        overrun = 0.0
        queue = deque[type]()
        while self._time_given.wait(LONGEST_IDLE):
            self._time_given.clear()
            # On a busy computer this thread may wake after its time is over.
            deadline = max(self._deadline, perf_counter() + LEAST_TIME) - overrun
            tasks = self._tasks
            new = [kind for kind in tasks if kind not in queue]
            queue = deque(new + [kind for kind in queue if kind in tasks])
            for task in tasks.values():
                task.waiting = False
            with np.errstate(all="ignore"):
                _take_turns(tasks, queue, deadline)
            overrun = min(max(perf_counter() - deadline, 0.0), MOST_OVERRUN)


def _take_turns(tasks: dict[type, Task], queue: deque[type], deadline: float) -> None:
    """The first task always runs, however long its pieces are, so that none is starved."""
    first = True
    while any(task.busy for task in tasks.values()):
        task = tasks[queue[0]]
        if task.busy:
            now = perf_counter()
            needed = 0.0 if first else task.piece_seconds
            if now + needed >= deadline:
                return
            task.run_until(min(now + TURN, deadline))
            first = False
        queue.rotate(-1)
