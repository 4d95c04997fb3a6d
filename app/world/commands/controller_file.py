"""The commands of a run under a controller file. They hold what it did, and never its code."""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from app.run.simulation import Simulation
from app.scene.controller_file import controlled
from app.world.world import Command, World
from swinglab_language import tr

STORED_NUMBER = "<f8"


@dataclass(frozen=True)
class Torques(Command):
    """The file's answers from the sample `first` on. A take has them before the ticks that use them."""

    first: int
    values: str  # in Base64, which is exact, and half as long as decimals

    @classmethod
    def of(cls, first: int, values: Sequence[float]) -> Self:
        return cls(first, b64encode(np.array(values, STORED_NUMBER).tobytes()).decode())

    def apply(self, world: World) -> None:
        record = world.simulation.scene.controller
        if record is None:
            raise ValueError(tr("no controller file is in use"))
        values = np.frombuffer(b64decode(self.values, validate=True), STORED_NUMBER)
        if not np.isfinite(values).all():
            raise ValueError(tr("a torque is not finite"))
        record.add(self.first, values.tolist())


@dataclass(frozen=True)
class RestartController(Command):
    """From now on the torques come from the file, which is started again, in place of any law."""

    def apply(self, world: World) -> None:
        world.timeline.edit(Simulation.adopt, controlled(world.scene, world.controller_name))
        world.fault = None


@dataclass(frozen=True)
class ControllerFailed(Command):
    fault: str

    def apply(self, world: World) -> None:
        world.paused = True
        world.fault = self.fault
