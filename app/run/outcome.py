"""What an edit left of the scene's own run. Compared runs follow that, and never the run itself."""

from typing import NamedTuple, Self

from app.run.motors import MotorState
from app.run.simulation import Simulation
from app.scene.compare import Comparison
from app.scene.scene import Scene
from app.scene.start import TimedState
from physics.forces.memory import Remembered


class Outcome(NamedTuple):
    scene: Scene
    lead: TimedState
    motor_state: MotorState
    held: bool  # by the hand
    restarts: dict[Comparison, int]  # how many edits there had been when each compared run last began
    remembered: Remembered | None = None  # by the lead's controller, if a compared run begins here

    @classmethod
    def at_start(cls, scene: Scene) -> Self:
        return cls(scene, scene.start, MotorState.at_start(scene), False, dict.fromkeys(scene.compare, 0))

    def after(self, edit: object, number: int, edited: Simulation, t: float) -> "Outcome":
        """The outcome of the next edit, which has this number."""
        restarts_all = edit in (Simulation.release, Simulation.start_from)
        kept = {} if restarts_all else self.restarts
        restarts = {each: kept.get(each, number) for each in edited.scene.compare}
        lead = TimedState.of(edited.rows_at(t), t)
        remembered = edited.remembered if number in restarts.values() else None
        held = edited.hand is not None
        remembered = remembered and remembered.of_lead()
        return Outcome(edited.scene, lead, edited.motor_state, held, restarts, remembered)
