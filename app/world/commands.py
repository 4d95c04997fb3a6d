"""Every change that a performer can make to the world. Takes store their fields: see take/records.py."""

from dataclasses import dataclass, replace
from math import hypot
from typing import Any

import numpy as np

from app.run.build import memory_rows
from app.run.motors import is_too_far_for_lqr
from app.run.resumable import planning_in_pieces
from app.run.simulation import Simulation
from app.run.timeline import Timeline
from app.scene.compared_scenes import check_compared
from app.scene.controller_file import afresh
from app.scene.ensemble import Ensemble
from app.scene.errors import SceneError
from app.scene.playback import MAX_SPEED, MIN_SPEED
from app.scene.scene import Scene
from app.scene.text.writing import short
from app.world.nouns import counted
from app.world.world import FIRST_COUNT, TICKS_PER_SECOND, Caution, Command, World
from physics.walls import energy_in_wall
from swinglab_language import sentences, tr

FRAME_TICKS = TICKS_PER_SECOND // 60
MOST_TWINS = 100
BALANCING_SPREAD = 0.3  # rad or m: the width of the cloud of copies that try to balance
LONGEST_SKIP = 60.0  # seconds
MIN_ZOOM = 0.05
MAX_ZOOM = 1e9
MAX_DISTANCE = 1000.0  # reaches from the origin, for the camera and the hand


@dataclass(frozen=True)
class Pause(Command):
    paused: bool

    def apply(self, world: World) -> None:
        world.paused = self.paused


@dataclass(frozen=True)
class NextFrame(Command):
    def apply(self, world: World) -> None:
        world.run(FRAME_TICKS)
        world.paused = True


@dataclass(frozen=True)
class SetSpeed(Command):
    speed: float

    def apply(self, world: World) -> None:
        if not MIN_SPEED <= self.speed <= MAX_SPEED:
            raise SceneError(
                "speed", tr("must be from {least:g} to {most:g}", least=MIN_SPEED, most=MAX_SPEED), self.speed
            )
        world.speed = self.speed


@dataclass(frozen=True)
class StopAt(Command):
    t: float | None

    def apply(self, world: World) -> None:
        if self.t is not None and self.t < 0:
            raise SceneError(tr("stop at"), tr("cannot be negative"), self.t)
        world.stop_at = self.t


@dataclass(frozen=True)
class Seek(Command):
    """Visit an earlier time, paused. A `fault` says why the run had to come back."""

    t: float
    fault: str | None = None

    def apply(self, world: World) -> None:
        world.timeline.seek(self.t)
        world.paused = True
        world.fault = self.fault
        world.let_go()


@dataclass(frozen=True)
class SkipTo(Command):
    """Go on to a later time at once."""

    t: float

    def apply(self, world: World) -> None:
        if self.t > world.time + LONGEST_SKIP:
            raise SceneError("skip", tr("must be at most {most:g} s ahead", most=LONGEST_SKIP), self.t)
        if self.t > world.time:
            world.run_to(self.t)


@dataclass(frozen=True)
class Restart(Command):
    """Back to the start, with the present settings."""

    @planning_in_pieces()
    def apply(self, world: World) -> None:
        restart_with(world, world.scene)


@dataclass(frozen=True)
class Relaunch(Command):
    """Change keys of the scene, and set off from its start at its own time, so in step with any drive."""

    changes: dict[str, float]

    @planning_in_pieces()
    def apply(self, world: World) -> None:
        scene = world.scene
        for key, value in self.changes.items():
            if not key.startswith(("parameters.", "start.")):
                raise SceneError(key, tr("is neither a parameter nor a part of the start"), value)
            scene = scene.edited(key, value)
        check_compared(scene)
        restart_with(world, scene)
        world.paused = False


@dataclass(frozen=True)
class Open(Command):
    scene: Scene

    def apply(self, world: World) -> None:
        world.check_room(self.scene, self.scene.ensemble)
        world.open(self.scene)
        world.stop_at = None


@dataclass(frozen=True)
class Grab(Command):
    part: int
    fraction: float

    def apply(self, world: World) -> None:
        if not abs(self.fraction) <= MAX_DISTANCE:
            raise SceneError("fraction", tr("is too far from the part"), self.fraction)
        world.timeline.edit(Simulation.grab, self.part, self.fraction)
        world.held = True


@dataclass(frozen=True)
class Move(Command):
    """Pull the held point towards here; when paused, put it here."""

    x: float
    y: float
    snap: bool = False

    @planning_in_pieces()
    def apply(self, world: World) -> None:
        if not world.held:
            return
        target = _within_bounds(world, self.x, self.y)
        if world.paused:
            world.timeline.edit(Simulation.pose, target, self.snap)
        else:
            world.timeline.edit(Simulation.pull, target)


@dataclass(frozen=True)
class Release(Command):
    def apply(self, world: World) -> None:
        if world.held:
            world.held = False
            world.timeline.edit(Simulation.release)


@dataclass(frozen=True)
class Kick(Command):
    sign: int = 1

    def apply(self, world: World) -> None:
        world.timeline.edit(Simulation.kick, self.sign)


@dataclass(frozen=True)
class Launch(Command):
    """Make this the start, and set off from it now with whatever copies there are."""

    q: tuple[float, ...]
    v: tuple[float, ...]

    @planning_in_pieces()
    def apply(self, world: World) -> None:
        world.timeline.edit(Simulation.start_from, world.scene.starting_at(self.q, self.v))
        world.paused = False


@dataclass(frozen=True)
class Perturb(Command):
    def apply(self, world: World) -> str | None:
        if world.simulation.twins >= MOST_TWINS:
            return tr(
                "You can have at most {most} twins. Press E to make many copies at once", most=MOST_TWINS
            )
        world.timeline.edit(Simulation.perturb)
        return tr("Added a twin. Watch for the moment when they separate")


@dataclass(frozen=True)
class Spawn(Command):
    def apply(self, world: World) -> str:
        ensemble = world.next_ensemble
        if ensemble.count == 1:
            ensemble = replace(world.scene.ensemble, count=FIRST_COUNT)
        balances = world.scene.control.balances
        if balances and ensemble == Ensemble(ensemble.count):  # so close together, they would all stay up
            ensemble = Ensemble(ensemble.count, spread=BALANCING_SPREAD, shape="cloud")
        world.scene.check_ensemble(ensemble)
        world.check_room(world.scene, ensemble)
        world.timeline.edit(Simulation.spawn, ensemble)
        world.next_ensemble = ensemble
        if balances:
            members = counted(world.mechanism, ensemble.count)
            return tr(
                "{members} try the same controller from here. R starts them all from the beginning",
                members=members,
            )
        return _describe(world, ensemble)


@dataclass(frozen=True)
class ClearCopies(Command):
    def apply(self, world: World) -> None:
        if world.simulation.scene.ensemble.count > 1 or world.simulation.twins:
            world.timeline.edit(Simulation.spawn, Ensemble())


@dataclass(frozen=True)
class Set(Command):
    """Change one key of the scene, as `--set` would, and carry on."""

    key: str
    value: Any

    @planning_in_pieces()
    def apply(self, world: World) -> str | None:
        section = self.key.partition(".")[0]
        if section == "ensemble":
            return self._set_ensemble(world)
        warnings: list[SceneError] = []
        scene = world.scene.edited(self.key, self.value, warnings.append)
        if section != "view":
            check_compared(scene)
        if section == "control" and memory_rows(scene) > memory_rows(world.scene):
            world.check_room(scene, scene.ensemble)
        moved = scene.q != world.scene.q
        if moved and (energy := energy_in_wall(scene.mechanism, np.array(scene.q), scene.t)):
            reason = tr(
                "lies inside a wall of the potential, so the run starts with {energy:.3g} J there",
                energy=energy,
            )
            warnings.append(SceneError(self.key, reason, self.value))
        if scene.control.law != world.scene.control.law and is_too_far_for_lqr(scene, world.lead):
            reason = tr("works only near its target. Press R to start again, or choose Swing-up")
            warnings.append(SceneError(self.key, reason, self.value))
        if section == "view":
            world.view = scene.view
        elif scene.t != world.scene.t:  # the run so far was on another clock
            restart_with(world, scene)
        elif section == "start" or moved:  # a start in a normal mode moves with the parameters
            world.timeline.edit(Simulation.start_from, scene)
        else:
            world.timeline.edit(Simulation.adopt, scene)
        return Caution(sentences(*map(str, warnings))) if warnings else None

    def _set_ensemble(self, world: World) -> str:
        """Copies that are showing are spawned again. Otherwise the setting waits for the next spawn."""
        scene = world.scene
        ensemble = replace(scene, ensemble=world.next_ensemble).edited(self.key, self.value).ensemble
        message = _describe(world, ensemble)
        if scene.ensemble.count > 1 or world.next_ensemble.count == 1:
            world.check_room(world.scene, ensemble)
            world.timeline.edit(Simulation.spawn, ensemble)
        else:
            message = tr("{members}. Press E to make them", members=message)
        world.next_ensemble = ensemble
        return message


@dataclass(frozen=True)
class Zoom(Command):
    """Magnify, keeping the point (x, y) where it is on screen."""

    factor: float
    x: float
    y: float

    def apply(self, world: World) -> None:
        view = world.view
        zoom = min(max(view.zoom * self.factor, MIN_ZOOM), MAX_ZOOM)
        centre_x, centre_y = view.centre
        x = self.x + (centre_x - self.x) * view.zoom / zoom
        y = self.y + (centre_y - self.y) * view.zoom / zoom
        world.view = replace(view, zoom=zoom, centre=_within_bounds(world, x, y))


@dataclass(frozen=True)
class Pan(Command):
    """Move the camera's centre to here."""

    x: float
    y: float

    def apply(self, world: World) -> None:
        world.view = replace(world.view, centre=_within_bounds(world, self.x, self.y))


@dataclass(frozen=True)
class ResetCamera(Command):
    def apply(self, world: World) -> None:
        world.view = replace(world.view, zoom=1.0, centre=(0.0, 0.0))


@dataclass(frozen=True)
class PointAt(Command):
    """Where the pointer is on the stage, for a replay to show. None is elsewhere."""

    at: tuple[float, float] | None

    def apply(self, world: World) -> None:
        world.pointer = None if self.at is None else _within_bounds(world, *self.at)


def restart_with(world: World, scene: Scene) -> None:
    twins = world.simulation.twins
    world.timeline = Timeline(afresh(scene))
    world.fault = None
    world.let_go()
    for _ in range(twins):
        world.timeline.edit(Simulation.perturb)


def _describe(world: World, ensemble: Ensemble) -> str:
    members = counted(world.mechanism, ensemble.count)
    if ensemble.count == 1:
        return members
    gap = short(ensemble.gap, 2)
    if ensemble.parameters(world.mechanism):
        text = tr(
            "{members}, {gap} apart in {names}", members=members, gap=gap, names=", ".join(ensemble.vary)
        )
    else:
        text = tr("{members}, {gap} apart", members=members, gap=gap)
    if world.scene.controller:
        return tr("{members}. The copies get the lead's torques, with no feedback", members=text)
    return text


def changes_only_the_view(command: object) -> bool:
    """Other commands are in metres, so the view cannot change what they do."""
    if isinstance(command, Set):
        return command.key.startswith("view.")
    return isinstance(command, Zoom | Pan | ResetCamera | PointAt)


def _within_bounds(world: World, x: float, y: float) -> tuple[float, float]:
    excess = max(1.0, hypot(x, y) / (MAX_DISTANCE * world.mechanism.reach))
    return x / excess, y / excess
