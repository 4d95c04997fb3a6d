"""How much memory an ensemble takes at its peak."""

from typing import NamedTuple

import numpy as np

from app.run.ensemble import CHECKPOINT_BYTES, MOST_CHECKPOINTS
from app.scene.ensemble import Ensemble
from physics.capacity import FLOAT_BYTES, check_fits
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import tr


class Footprint(NamedTuple):
    """What a use of the ensemble holds at once."""

    copies: int  # of every member's rows
    keeps_checkpoints: bool = False

    def peak_bytes(self, mechanism: Mechanism, ensemble: Ensemble, memory_rows: int = 0) -> int:
        row_bytes = FLOAT_BYTES * ensemble.count
        row_count = 2 * mechanism.size + 2 + _variation_rows(ensemble.applied_to(mechanism)) + memory_rows
        rows = row_count * row_bytes
        # Spawning holds a displacement for each varied row, and the members' numbers twice.
        spawning = rows + (len(ensemble.vary) or mechanism.size) * row_bytes + 2 * row_bytes
        running = self.copies * rows + row_bytes
        if self.keeps_checkpoints:
            running += min(MOST_CHECKPOINTS, CHECKPOINT_BYTES // rows) * rows
        # An edit makes the controller's memory anew, and then joins it to the rows.
        return max(spawning, running) + (2 * rows if memory_rows else 0)

    def check(self, mechanism: Mechanism, ensemble: Ensemble, freed: int = 0, memory_rows: int = 0) -> None:
        """Raises InvalidValue if it cannot fit, once `freed` bytes are given back."""
        needed = self.peak_bytes(mechanism, ensemble, memory_rows)
        check_fits(needed, "ensemble.count", ensemble.count, tr("use fewer members"), freed)


def _variation_rows(mechanism: Mechanism) -> int:
    """For members that differ in a parameter: their variants, and what the stepper makes of those."""
    if mechanism.variation is None:
        return 0
    values = mechanism.values_at(np.zeros(1, np.intp))
    settings = [each for force in mechanism.forces_with(values) for each in force.member_settings(mechanism)]
    numbers = *values.values(), *mechanism.constants_with(values), *settings
    return 2 + sum(isinstance(each, np.ndarray) for each in numbers)


IN_WINDOW = Footprint(copies=2, keeps_checkpoints=True)  # one copy is stepped while the other is shown
IN_PLACE = Footprint(copies=1)
