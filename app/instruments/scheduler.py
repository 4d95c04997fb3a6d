"""One thread that takes the instruments in turn, and only between frames."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from threading import Event, Thread
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from app.view.readings import Reading
from physics.chaos.dynamics import NotApplicable
from physics.errors import InvalidValue, Runaway

TURN = 0.004  # seconds that one job keeps the thread, unless a single burst takes longer
LEAST_LOAN = 0.002  # a frame lends this much even when it has nothing to spare
MOST_DEBT = 0.05  # compiling overruns by seconds, and is forgiven
DISMISSAL = 1.0  # seconds without a loan, after which the thread ends

# Work yields a result, or None after a burst with nothing new, or RESTING when it is ahead of the run.
RESTING = object()
Work = Iterator[Any]


class Request(NamedTuple):
    """Work starts again when its `inputs` change. While its `subject` does not, the old result stands in."""

    work: Callable[[], Work]
    inputs: object
    subject: object = None


@dataclass
class Task:
    order: Request
    reading: Reading[Any]
    work: Work | None  # None once it has ended
    resting: bool = False
    answered: bool = False
    burst: float = 0.0  # the seconds that its last one took

    def take_turn(self, until: float) -> None:
        while self.work and not self.resting and (began := perf_counter()) < until:
            self._step(self.work)
            self.burst = perf_counter() - began

    def _step(self, work: Work) -> None:
        try:
            result = next(work)
        except StopIteration:
            self.work = None
        except Exception as error:  # an instrument is never worth the run
            foreseen = isinstance(error, NotApplicable | Runaway | InvalidValue)
            reason = str(error) if foreseen else f"the instrument failed: {error!r}"
            self.reading, self.work = Reading(self.reading.value if self.answered else None, reason), None
        else:
            self.resting = result is RESTING
            if not (result is None or self.resting):
                self.reading, self.answered = Reading(result), True


class Scheduler:
    def __init__(self) -> None:
        self._jobs: dict[str, Task] = {}
        self._lent, self._until = Event(), 0.0
        self._thread: Thread | None = None

    @property
    def idle(self) -> bool:
        return all(job.resting or not job.work for job in self._jobs.values())

    def keep(self, orders: Mapping[str, Request]) -> dict[str, Reading[Any]]:
        """Carry on with these, drop the rest, and return what each has found."""
        self._jobs = {name: self._job(order, self._jobs.get(name)) for name, order in orders.items()}
        return {name: job.reading for name, job in self._jobs.items()}

    def lend(self, seconds: float) -> None:
        """The window will not need the processor for this long."""
        if not any(job.work for job in self._jobs.values()):
            return
        self._until = perf_counter() + max(seconds, LEAST_LOAN)
        self._lent.set()
        if not (self._thread and self._thread.is_alive()):
            self._thread = Thread(target=self._serve, name="instruments", daemon=True)
            self._thread.start()

    @staticmethod
    def _job(order: Request, old: Task | None) -> Task:
        if old and old.order.subject == order.subject:
            if old.order.inputs == order.inputs:
                return old
            return Task(order, old.reading, order.work())
        return Task(order, Reading(), order.work())

    def _serve(self) -> None:
        """A burst that runs on into a frame is paid back out of the next loans."""
        debt, served = 0.0, deque[str]()
        while self._lent.wait(DISMISSAL):
            self._lent.clear()
            until, jobs = self._until - debt, self._jobs
            served = deque([*(name for name in jobs if name not in served), *filter(jobs.get, served)])
            for job in jobs.values():
                job.resting = False
            with np.errstate(all="ignore"):
                self._work(jobs, served, until)
            debt = min(max(perf_counter() - until, 0.0), MOST_DEBT)

    @staticmethod
    def _work(jobs: dict[str, Task], queue: deque[str], until: float) -> None:
        first = True
        while any(job.work and not job.resting for job in jobs.values()):
            job, now = jobs[queue[0]], perf_counter()
            if job.work and not job.resting:
                if now + (0 if first else job.burst) >= until:
                    return
                job.take_turn(min(now + TURN, until))
                first = False
            queue.rotate(-1)
