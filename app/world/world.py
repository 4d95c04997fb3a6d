"""The world: changed only by `apply` and `advance`, and holding no device, file or clock."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from app.run.build import memory_rows
from app.run.compared.runs import ComparedRuns
from app.run.footprint import IN_WINDOW, Footprint
from app.run.motors import NO_TWIST, Point
from app.run.simulation import Simulation
from app.run.timeline import Timeline
from app.scene.controller_file import controlled
from app.scene.ensemble import Ensemble
from app.scene.scene import Scene
from app.world.measured import Measured
from physics.arrays import Array, without_variants
from physics.errors import Runaway
from physics.mechanisms.mechanism import Mechanism

TICKS_PER_SECOND = 240

# Simulated time is counted in whole subticks, so that at any speed it keeps landing on the solver's grid.
SUBTICKS_PER_TICK = 10**6
SUBTICKS_PER_SECOND = TICKS_PER_SECOND * SUBTICKS_PER_TICK

FIRST_COUNT = 1000  # members in a spawn, until the performer asks for another number


class Caution(str):
    """A command's message that warns of what was probably not meant."""


class Command(ABC):
    """A small frozen record of intent, in metres and radians."""

    @abstractmethod
    def apply(self, world: "World") -> str | None:
        """Change the world, and perhaps return a message for the user. One that raises changes nothing."""


class World:
    """There are two clocks: `tick` always counts up and stamps commands; `time` is simulated, and state."""

    def __init__(self, scene: Scene, paused: bool = False, footprint: Footprint = IN_WINDOW) -> None:
        footprint.check(scene.mechanism, scene.ensemble, memory_rows=memory_rows(scene))
        self._footprint = footprint
        self.tick = 0
        self.paused = paused
        self.speed = 1.0
        self.stop_at: float | None = None
        self.pointer: Point | None = None
        # The user's file, if there is one. It drives every scene that is opened.
        self.controller_name = scene.controller.name if scene.controller else None
        self.scenes_opened = 0
        self.open(scene)
        self._compared = ComparedRuns(self.timeline)

    def open(self, scene: Scene) -> None:
        self.timeline = Timeline(scene if scene.controller else controlled(scene, self.controller_name))
        self.scenes_opened += 1
        self.view = scene.view
        self.measured: Measured | None = None
        self.fault: str | None = None
        self.joint = 0
        self.last_law = "computed-torque"
        self.let_go()
        self.next_ensemble = scene.ensemble  # what the next spawn makes
        if scene.ensemble.count == 1:
            self.next_ensemble = replace(scene.ensemble, count=FIRST_COUNT)

    def check_room(self, scene: Scene, ensemble: Ensemble) -> None:
        """Raises InvalidValue unless this ensemble fits in memory, in place of the present one."""
        present = self.simulation.scene
        freed = self._footprint.peak_bytes(present.mechanism, present.ensemble, memory_rows(present))
        self._footprint.check(scene.mechanism, ensemble, freed, memory_rows(scene))

    def let_go(self) -> None:
        """Forget what the performer's hand and keys are holding."""
        self.held = False
        self.twist = NO_TWIST

    @property
    def time(self) -> float:
        return self.timeline.time

    @property
    def simulation(self) -> Simulation:
        return self.timeline.simulation

    @property
    def compared(self) -> ComparedRuns:
        """They follow the timeline when they are given time, and nothing else depends on them."""
        if self._compared.timeline is not self.timeline:
            self._compared = ComparedRuns(self.timeline)
        return self._compared

    @property
    def mechanism(self) -> Mechanism:
        return self.simulation.scene.mechanism

    @property
    def lead(self) -> Array:
        """An ensemble of one."""
        return without_variants(self.timeline.sample_rows[:, :1])

    @property
    def scene(self) -> Scene:
        """The start, with the present settings and view."""
        return replace(self.simulation.scene, view=self.view)

    def apply(self, command: Command) -> str | None:
        return command.apply(self)

    def advance(self) -> None:
        """One tick of the performance. If it raises Unfinished, the tick has not happened yet."""
        if not self.paused:
            self.run(1)
        self.tick += 1

    def time_after(self, ticks: int) -> float:
        """At the present speed."""
        subticks = round(self.time * SUBTICKS_PER_SECOND) + ticks * round(self.speed * SUBTICKS_PER_TICK)
        return subticks / SUBTICKS_PER_SECOND

    def run(self, ticks: int) -> None:
        """Move simulated time on by this many ticks at the present speed."""
        self.run_to(self.time_after(ticks))

    def run_to(self, t: float) -> None:
        if self.stop_at is not None and self.time < self.stop_at < t:
            t = self.stop_at
        # What was being held at a time found by rewinding is held no longer.
        edits: list[Callable[[Simulation], None]] = []
        if self.simulation.hand and not self.held:
            edits.append(Simulation.release)
        if self.simulation.motor_state.twist != self.twist:
            edits.append(partial(Simulation.twist, twist=self.twist))
        reaches_stop = self.time < t == self.stop_at
        try:
            self.timeline.advance(t, edits=edits)
            self.paused |= reaches_stop
            self.fault = None
        except Runaway as runaway:
            self.paused = True
            self.fault = str(runaway)

    def catch_up(self) -> None:
        """Bring every member and compared run to the present, however long that takes."""
        self.compared.follow()
        self.timeline.ensemble.catch_up()
