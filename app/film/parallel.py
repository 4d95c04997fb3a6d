"""A film's frames in order, drawn by worker processes once that is the quicker way.

This process steps the ensemble through the whole film, and hands each frame over with the members' rows.
So a worker repeats only the sample's replay, and the steps within its own frames.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, wait
from functools import partial
from operator import sub
from time import perf_counter
from typing import Generic, NamedTuple, TypeVar

from app.errors import Failure
from app.export.pictures import Pixels
from app.film.instants import light_bytes
from app.film.pool import WorkerPool
from app.film.renderer import Renderer
from app.film.worker import DrawnFrame
from app.interruptions import uninterrupted
from app.jobs import POLL_SECONDS, WorkerStopped, in_thread
from app.run.build import memory_rows
from app.run.footprint import Footprint
from physics.capacity import available_bytes
from physics.compiled.threads import THREADS
from swinglab_language import tr

T = TypeVar("T")

LEAST_WORKERS = 2
MOST_WORKERS = 32  # more would only wait for the encoder
FRAMES_PER_WORKER = 2  # that may be under way, so that one slow frame leaves no worker idle

START_SECONDS = 2.0  # for a worker to be ready
CORES_USED_ALONE = 1.5  # about as many as one process keeps busy

# What a worker takes, with its frames that are under way.
PROCESS_BYTES = 130_000_000
BYTES_PER_PIXEL = 45
BYTES_PER_RECORD = 1500  # of a take
WORKER_FOOTPRINT = Footprint(copies=6)
MEMORY_SHARE = 0.5  # of what is available, leaving the rest to the encoder and to other programs


class SecondsSpent(NamedTuple):
    total: float
    replay: float
    ensemble: float


class ParallelRenderer(Generic[T]):
    """`convert` turns a picture into what is written. It goes to the workers, so it must pickle.

    `cores` limits the workers, and with one core there are none.
    """

    def __init__(self, renderer: Renderer, convert: Callable[[Pixels], T], cores: int = THREADS) -> None:
        self._renderer = renderer
        self._convert = convert
        self._cores = cores
        self._memory = MEMORY_SHARE * available_bytes()
        self._pool: WorkerPool[DrawnFrame[T]] | None = None
        self._under_way = deque[Future[DrawnFrame[T]]]()
        self._last_saving = 0.0

    def frames(self) -> Generator[Future[T], None, None]:
        """Closing it ends the workers."""
        try:
            for frame in range(self._renderer.plan.frames):
                yield from self._render(frame)
            yield from self._collect()
        finally:
            if self._pool:
                self._pool.close()

    def start_workers(self, first_frame: int) -> WorkerPool[DrawnFrame[T]]:
        count = self._most_workers()
        arguments = self._renderer.plan, first_frame, self._convert
        self._pool = WorkerPool(count, self._cores // count, "app.film.worker:FrameDrawer", *arguments)
        return self._pool

    def _render(self, frame: int) -> Iterator[Future[T]]:
        """Yields whichever frames are next to be written, if any."""
        before = self._spent()
        try:
            self._renderer.open_shutter(frame)
            if self._pool and self._can_hand_over(self._pool):
                self._under_way.append(self._pool.submit(frame, self._renderer.hand_over(frame)))
                pixels = None
            else:
                pixels = self._renderer.picture(frame)
        except Exception:
            yield from self._collect()  # the film is kept up to the frame that failed
            raise
        if pixels is not None:
            yield from self._collect()
            yield in_thread(partial(self._convert, pixels.copy()))
        if self._pool:
            yield from self._collect(most_left=FRAMES_PER_WORKER * self._pool.ready)
        elif self._workers_would_help(frame, before):
            uninterrupted(partial(self.start_workers, frame))  # or they could never be closed

    def _can_hand_over(self, pool: WorkerPool[DrawnFrame[T]]) -> bool:
        if pool.short_of_workers:
            self._renderer.warn(
                tr("a process that was to draw frames could not start, so the film takes longer")
            )
        return pool.ready >= LEAST_WORKERS and pool.count <= self._most_workers()

    def _collect(self, most_left: int = 0) -> Iterator[Future[T]]:
        """The frames that are finished, and then those that must be waited for, all in order."""
        while self._under_way:
            oldest = self._under_way[0]
            if oldest.done():
                yield self._received(self._under_way.popleft())
            elif len(self._under_way) > most_left:
                wait([oldest], POLL_SECONDS)  # on Windows, Ctrl-C cannot end a wait
            else:
                return

    def _received(self, answer: Future[DrawnFrame[T]]) -> Future[T]:
        try:
            drawn = answer.result()
        except WorkerStopped:
            message = tr(
                "a process that was drawing frames was stopped, perhaps for lack of memory. "
                "To use fewer, set NUMBA_NUM_THREADS to a smaller number"
            )
            raise Failure(message) from None
        for warning in drawn.warnings:
            self._renderer.warn(warning)
        converted = Future[T]()
        converted.set_result(drawn.converted)
        return converted

    def _spent(self) -> SecondsSpent:
        return SecondsSpent(perf_counter(), self._renderer.replay_seconds, self._renderer.ensemble_seconds)

    def _workers_would_help(self, frame: int, before: SecondsSpent) -> bool:
        """Judged from the frame just drawn, and from the one before, since one may have had to compile."""
        count = self._most_workers()
        if count < LEAST_WORKERS:
            return False
        plan = self._renderer.plan
        spent = self._spent()
        total, replay, ensemble = map(sub, spent, before)
        drawing = total - replay - ensemble
        repeated = replay + plan.take.scene.film.shutter * ensemble
        saving = drawing * (1 - CORES_USED_ALONE / count) - repeated
        sure_saving = min(saving, self._last_saving)
        self._last_saving = saving
        return sure_saving * (plan.frames - frame - 1) > START_SECONDS + spent.replay

    def _most_workers(self) -> int:
        """For what is now on the stage. Maps and lingering light get none: each would repeat all the past."""
        plan = self._renderer.plan
        scene = self._renderer.replay.world.scene
        is_map = scene.view.draw == "map" or plan.take.scene.film.map
        if is_map or scene.view.persistence or self._renderer.needs_gpu:
            return 0
        width, height = plan.size
        each = (
            PROCESS_BYTES
            + BYTES_PER_PIXEL * width * height
            + BYTES_PER_RECORD * len(plan.take.records)
            + WORKER_FOOTPRINT.peak_bytes(scene.mechanism, scene.ensemble, memory_rows(scene))
            + light_bytes(scene)
        )
        return min(self._cores, MOST_WORKERS, int(self._memory // each))
