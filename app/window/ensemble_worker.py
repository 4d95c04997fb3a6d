"""Stepping the whole ensemble on another thread, since one step or edit of it can take seconds.

It works on a copy. While a frame is drawn, it steps towards where the next frame is expected to be. An edit
or a rewind only makes that copy useless.
"""

from concurrent.futures import Future, wait
from functools import partial
from time import perf_counter
from typing import NamedTuple

from app.jobs import in_kernel_pool, in_thread
from app.run.ensemble import CatchUp, EnsembleProgress, WholeEnsemble
from app.window.clock import deadline
from physics.compiled import threads

SECONDS_PER_JOB = 0.1  # after which it hands in its progress, and learns whether the goal has changed


class EnsembleJob(NamedTuple):
    work: CatchUp
    progress: Future[EnsembleProgress]


class EnsembleWorker:
    def __init__(self) -> None:
        self._job: EnsembleJob | None = None

    def catch_up(self, ensemble: WholeEnsemble, timeout: float) -> bool:
        """True if it reaches the present within the timeout. Raises what its work raised."""
        until = perf_counter() + timeout
        while not ensemble.caught_up:
            if not self._job:
                work = ensemble.work()
                self._job = EnsembleJob(work, in_thread(partial(_run, work)))
            work, progress = self._job
            if wait([progress], max(0.0, until - perf_counter())).not_done:
                return False
            self._job = None
            if ensemble.wants(work):
                ensemble.accept(work, progress.result())
        return True

    def look_ahead(self, ensemble: WholeEnsemble, t: float) -> None:
        """The ensemble must have caught up. This uses one core, and leaves the others to the drawing."""
        if threads.THREADS == 1 or (self._job and not self._job.progress.done()):
            return
        work = ensemble.work_ahead(t)
        self._job = EnsembleJob(work, in_kernel_pool(partial(_run, work))) if work else None


def _run(work: CatchUp) -> EnsembleProgress:
    return work.run(deadline(SECONDS_PER_JOB))
