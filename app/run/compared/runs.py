"""All the runs that are compared with a timeline's own, and their labels."""

from collections.abc import Iterable

from app.run.compared.run import ComparedRun
from app.run.outline import framed_reach
from app.run.timeline import Timeline
from app.scene.compare import Comparison
from app.scene.compared_scenes import compared_scene
from app.scene.errors import SceneError
from app.scene.run_labels import run_labels
from app.scene.scene import Scene
from app.scene.start import TimedState
from physics.integrate.energy_watch import EnergyFault
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import current_language, tr


class ComparedRuns:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.own_label = ""
        self._widest = timeline.simulation.scene.mechanism
        self._runs: list[ComparedRun] = []
        self._comparisons: tuple[Comparison, ...] = ()
        self._labelled_for: Scene | None = None
        self._language = current_language()  # of the labels

    @property
    def runs(self) -> list[ComparedRun]:
        """One for each comparison of the present scene, as it was when it last followed."""
        comparisons = self.timeline.simulation.scene.compare
        if comparisons is not self._comparisons:
            known = {run.comparison: run for run in self._runs}
            self._runs = [known.pop(each, ComparedRun(each)) for each in comparisons]
            self._comparisons = comparisons
        return self._runs

    @property
    def widest(self) -> Mechanism:
        """Of all the runs, the one that reaches furthest."""
        return self._widest if self.runs else self.timeline.simulation.scene.mechanism

    def warnings(self, brief: bool = False) -> list[str]:
        """Why runs have stopped, and then which have gone wrong. The `brief` ones are for the window."""
        warnings = [
            tr("{label} has stopped: {reason}", label=run.label, reason=run.fault)
            for run in self.runs
            if run.fault
        ]
        for run in self.runs:
            fault = run.timeline.energy_fault if run.timeline and not run.fault else None
            if brief and isinstance(fault, EnergyFault):
                warnings.append(
                    tr("the energy of {label} went wrong by t = {t:.4g} s", label=run.label, t=fault.t)
                )
            elif fault:
                warnings.append(tr("for {label}, {fault}", label=run.label, fault=fault))
        return warnings

    def check_energy(self) -> None:
        """Bring `warnings` up to date."""
        for run in self.runs:
            if run.timeline and not run.fault:
                run.timeline.check_energy()

    def follow(self, runs: Iterable[ComparedRun] | None = None) -> None:
        """Bring these, or all, to the present. Inside `stopping_when`, some may be left behind."""
        if not self.runs:
            return
        self._label()
        timeline = self.timeline
        so_far = timeline.up_to_now
        lead = TimedState.of(timeline.sample_rows, timeline.time)
        for run in self.runs if runs is None else runs:
            run.follow(so_far, lead)

    def _label(self) -> None:
        scene = self.timeline.simulation.scene
        if scene is not self._labelled_for or self._language != current_language():
            compared = compared_scenes(scene)
            self._widest = max((each.mechanism for each in (scene, *compared)), key=framed_reach)
            self.own_label, *labels = run_labels(scene, compared)
            for run, label in zip(self.runs, labels, strict=True):
                run.label = label
            self._labelled_for = scene
            self._language = current_language()


def compared_scenes(scene: Scene) -> list[Scene]:
    """The scene itself stands in for any that cannot be made."""

    def scene_of(comparison: Comparison) -> Scene:
        try:
            return compared_scene(scene, comparison)
        except SceneError:  # a dragged circle is out of its reach, which the run itself reports
            return scene

    return [scene_of(each) for each in scene.compare]
