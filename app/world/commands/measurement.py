"""The commands that show a measured motion and its fit. The window sends them, so a replay never fits."""

from dataclasses import dataclass, replace

import numpy as np

from app.run.resumable import planning_in_pieces
from app.run.simulation import Simulation
from app.scene.compared_scenes import check_compared
from app.scene.drawn_ensemble import DrawnEnsemble
from app.scene.ensemble import Ensemble
from app.scene.errors import SceneError
from app.scene.limits import LARGEST_ANGLE
from app.scene.scene import Scene
from app.scene.solver import SolverSettings
from app.scene.start import TimedState, write_start
from app.world.commands.starts import restart_with
from app.world.measured import FitResult, Measured, MeasuredMotion
from app.world.world import Command, World
from physics.arrays import Array
from physics.mechanisms.variation import check_variants
from swinglab_language import tr

MOST_DRAWN = 1000  # members
FAN_SOLVER = SolverSettings("rk8")  # RK4 cannot follow so many copies of a small pendulum in real time
STORED_DISTANCE = "<f8"  # exact, so that a parameter which was drawn at its bound stays valid


@dataclass(frozen=True)
class ShowMeasurement(Command):
    motion: MeasuredMotion

    def apply(self, world: World) -> None:
        _check_size(world, self.motion.size)
        world.measured = Measured(self.motion)


@dataclass(frozen=True)
class ShowFit(Command):
    fit: FitResult

    def apply(self, world: World) -> None:
        _check_size(world, len(self.fit.offset))
        world.measured = _measured(world)._replace(fit=self.fit)


@dataclass(frozen=True)
class RemoveMeasurement(Command):
    """The mechanism keeps any fitted parameters."""

    def apply(self, world: World) -> None:
        scene = replace(world.scene, ensemble=world.scene.ensemble.as_saved, recorded=None)
        if scene != world.scene:
            world.timeline.edit(Simulation.adopt, scene)
        world.measured = None


@dataclass(frozen=True)
class MarkKnown(Command):
    """Give a parameter the value that the user has measured. None leaves it to the fit again."""

    name: str
    value: str | None

    @planning_in_pieces()
    def apply(self, world: World) -> None:
        scene = world.scene
        known = [name for name in scene.data.known if name != self.name]
        if self.value is not None:
            known.append(self.name)
            scene = scene.edited(f"parameters.{self.name}", self.value)
        scene = scene.edited("data.known", known)
        check_compared(scene)
        world.timeline.edit(Simulation.adopt, scene)


@dataclass(frozen=True)
class StartAt(Command):
    """Set off from a measured state, at its own time."""

    start: TimedState

    @planning_in_pieces()
    def apply(self, world: World) -> None:
        scene = world.scene
        restart_with(world, _starting(world, replace(scene, ensemble=scene.ensemble.as_saved), self.start))


@dataclass(frozen=True)
class Predict(Command):
    """As `StartAt`, with the fitted parameters, and with copies that were drawn from their uncertainty."""

    start: TimedState
    parameters: dict[str, float]
    vary: tuple[str, ...]
    distances: bytes  # from the lead: a row for each of those names, and a column for each member

    def __post_init__(self) -> None:
        table = self._table
        is_bounded = (np.abs(table) < LARGEST_ANGLE).all()
        if not (is_bounded and 1 < table.shape[1] <= MOST_DRAWN) or table[:, 0].any():
            raise ValueError("these are not the members of an ensemble")  # not translated

    @property
    def _table(self) -> Array:
        return np.frombuffer(self.distances, STORED_DISTANCE).reshape(len(self.vary), -1)

    @planning_in_pieces()
    def apply(self, world: World) -> None:
        name = _measured(world).motion.name
        scene = replace(world.scene, ensemble=Ensemble()).edited("control.law", "none")
        mechanism = scene.mechanism.replace(**dict.fromkeys(scene.mechanism.given) | self.parameters)
        scene = _starting(world, replace(scene, mechanism=mechanism, title=""), self.start)
        scene = replace(scene, ensemble=DrawnEnsemble.of(mechanism, self.vary, self._table))
        if scene.solver == SolverSettings():
            scene = replace(scene, solver=FAN_SOLVER)
        scene = scene.written_for(scene.setting_values).edited("description", _description(name))
        check_variants(scene.mechanism, np.arange(scene.ensemble.count))
        world.check_room(scene, scene.ensemble)
        restart_with(world, scene)


def is_predicting(world: World) -> bool:
    """Whether the simulation still has the fitted values, and their copies."""
    return isinstance(world.simulation.scene.ensemble, DrawnEnsemble)


def _description(name: str) -> str:
    """It is saved with the scene, whose reader might otherwise take every value for a result."""
    return tr("Fitted to {name}. Values that the fit cannot determine are only examples", name=name)


def _starting(world: World, scene: Scene, start: TimedState) -> Scene:
    scene = replace(scene, recorded=_measured(world).motion.recorded)
    scene = scene.edited("start", write_start(start, scene.mechanism))
    check_compared(scene)
    return scene


def _measured(world: World) -> Measured:
    if not world.measured:
        raise SceneError("", tr("No measurement is open"))
    return world.measured


def _check_size(world: World, size: int) -> None:
    if size != world.mechanism.size:
        raise SceneError("", tr("The measurement and the mechanism have different numbers of coordinates"))
