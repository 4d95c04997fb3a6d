"""The time that compared runs get in each frame. A slow one holds up neither the others nor the keys."""

from collections.abc import Callable, Sequence
from functools import partial

from app.jobs import Jobs
from app.run.compared.run import ComparedRun
from app.run.compared.runs import ComparedRuns
from app.run.resumable import stopping_when
from app.window.clock import deadline
from app.window.compiling import prepare_kernel
from physics.compiled.kernel import NotCompiled

SECONDS_FOR_THE_SLOW = 0.006  # of each frame, shared by those that have fallen behind


class ComparedPace:
    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self._compiling = False

    def keep_up(self, compared: ComparedRuns, must_stop: Callable[[], bool]) -> None:
        """For those that are level with the scene's own run. Their work counts as the ticks' own."""
        self._follow(compared, [run for run in compared.runs if not run.behind], must_stop)

    def catch_up(self, compared: ComparedRuns) -> None:
        """For the others. The clock does not wait for them."""
        behind = [run for run in compared.runs if run.behind]
        for run in behind:
            self._follow(compared, [run], deadline(SECONDS_FOR_THE_SLOW / len(behind)))

    def _follow(
        self, compared: ComparedRuns, runs: Sequence[ComparedRun], must_stop: Callable[[], bool]
    ) -> None:
        for run in runs:
            try:
                with stopping_when(must_stop):
                    compared.follow([run])
            except NotCompiled as missing:
                if not self._compiling:
                    self._compiling = True
                    self._jobs.start(partial(prepare_kernel, missing.kernel), self._compiled)

    def _compiled(self, _: None) -> None:
        self._compiling = False
