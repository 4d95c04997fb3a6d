"""The compared runs of a finished run, to be followed again for figures and tables."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from app.run.compared.runs import compared_scenes
from app.run.compared.script import STOPPAGES, beginning, check_not_blown_up, matching_edit, opening_edit
from app.run.scripted import ScriptedRun
from app.run.simulation import Simulation
from app.scene.compare import Comparison
from app.scene.run_labels import run_labels
from swinglab_language import tr


@dataclass
class ComparedParts:
    """One compared run. It has a part from each time that it began, until it was grabbed or began again."""

    label: str
    parts: list[ScriptedRun]
    faults: list[str] = field(default_factory=list)  # why parts stopped early, once they have been followed

    def follow(
        self, part: ScriptedRun, times: Iterable[float], reached: Callable[[float], None]
    ) -> Iterator[tuple[float, Simulation]]:
        """As `part.follow`, but it simply ends if the run stops."""
        try:
            for t, simulation in part.follow(np.arange, times, reached):
                check_not_blown_up(simulation, simulation.rows_at(t), t)
                yield t, simulation
        except STOPPAGES as stoppage:
            self.faults.append(tr("{label} has stopped: {reason}", label=self.label, reason=stoppage))


def own_label(run: ScriptedRun) -> str:
    scene = run.last_outcome.scene
    return run_labels(scene, compared_scenes(scene))[0]


def compared_parts(run: ScriptedRun) -> list[ComparedParts]:
    """Of each run that is being compared at the end."""
    scene = run.last_outcome.scene
    _, *labels = run_labels(scene, compared_scenes(scene))
    return [
        ComparedParts(label, _parts(each, run)) for each, label in zip(scene.compare, labels, strict=True)
    ]


def _parts(comparison: Comparison, run: ScriptedRun) -> list[ScriptedRun]:
    outcomes = map(run.outcome, range(len(run.script) + 1))
    firsts = [k for k, each in enumerate(outcomes) if each.restarts.get(comparison) == k and not each.held]
    parts = [part for first in firsts if (part := _part(comparison, run, first))]
    return [part for part in parts if part.seconds or part is parts[-1]]


def _part(comparison: Comparison, run: ScriptedRun, first: int) -> ScriptedRun | None:
    """It ends early at an edit that the run cannot take, and is None if it cannot begin."""
    try:
        scene = beginning(comparison, run.outcome(first))
    except STOPPAGES:
        return None
    script = [opening_edit(scene, run.script[first - 1])] if first else []
    for done in range(first, len(run.script)):
        entry = run.script[done]
        if entry.outcome.held or entry.outcome.restarts.get(comparison) != first:
            return ScriptedRun(scene, entry.t, script)
        try:
            if edit := matching_edit(comparison, run.outcome(done), entry):
                script.append(edit)
        except STOPPAGES:
            return ScriptedRun(scene, entry.t, script)
    return ScriptedRun(scene, run.until, script)
