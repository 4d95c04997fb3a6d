"""A start that is given as normal modes, so that it follows the parameters."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from app.scene.errors import Warn
from app.scene.readers import bounded, several, whole
from app.scene.table import Document, Table
from app.scene.text.quantities import looks_like_degrees, radians_advice
from physics.arrays import Array
from physics.errors import NotApplicable
from physics.linear.modes import Modes, leading_coordinate, modes_near
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import tr

MODE_KEYS = ("mode", "amplitude")
USUAL_AMPLITUDE = 0.15  # of a radian, or of the reach


class ModeStart(NamedTuple):
    """The sum of these modes about the equilibrium nearest to home, each with this amplitude."""

    numbers: tuple[int, ...]  # counted from 1
    amplitude: float | None = None

    @property
    def written(self) -> Document:
        amplitude = {} if self.amplitude is None else {"amplitude": self.amplitude}
        return {"mode": list(self.numbers) if self.numbers[1:] else self.numbers[0], **amplitude}

    def state(self, mechanism: Mechanism, t: float) -> tuple[Array, Array]:
        return state_in(mechanism, home_modes(mechanism, t), self.numbers, self.amplitude)


@lru_cache(maxsize=16)
def cached_modes(mechanism: Mechanism, near: tuple[float, ...], t: float) -> Modes:
    return modes_near(mechanism, np.array(near), t)


def home_modes(mechanism: Mechanism, t: float) -> Modes:
    return cached_modes(mechanism, tuple(mechanism.hanging.tolist()), t)


def state_in(
    mechanism: Mechanism, modes: Modes, numbers: tuple[int, ...], amplitude: float | None = None
) -> tuple[Array, Array]:
    """q and v."""
    q = modes.q.copy()
    v = np.zeros(mechanism.size)
    for number in numbers:
        shape = modes.shapes[number - 1]
        usual = USUAL_AMPLITUDE * mechanism.scales[leading_coordinate(mechanism, shape)]
        q += (usual if amplitude is None else amplitude) * shape
        v += (usual if amplitude is None else amplitude) * modes.rates[number - 1]
    return q, v


def read_mode_start(table: Table, mechanism: Mechanism, t: float, warn: Warn) -> ModeStart | None:
    """From the [start] table."""
    if "mode" not in table:
        if "amplitude" in table:
            raise table.refusal("amplitude", tr("is the amplitude of a normal mode; give start.mode too"))
        return None
    if "q" in table:
        raise table.refusal("mode", tr("sets the pose, and so does start.q; remove one"))
    try:
        modes = home_modes(mechanism, t)
    except NotApplicable as refusal:
        raise table.refusal("mode", str(refusal)) from None
    numbers = table.read("mode", several(whole(1, len(modes.omega))), ())
    if not numbers or len(set(numbers)) < len(numbers):
        raise table.refusal("mode", tr("must be a mode's number, or a list of different ones"))
    unit = mechanism.coordinates[leading_coordinate(mechanism, modes.shapes[numbers[0] - 1])].unit
    amplitude = table.read("amplitude", bounded(unit), None)
    if amplitude and unit == "rad" and looks_like_degrees(table.given["amplitude"]):
        warn(table.refusal("amplitude", radians_advice(amplitude)))
    return ModeStart(numbers, amplitude)
