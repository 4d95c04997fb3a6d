"""One search for a plan, on another thread."""

from app.run.planning import search_ahead
from app.run.simulation import Simulation
from app.window.compiling import prepare_in_background
from physics.control.plan import Plan
from physics.control.swing_up.planning import KERNELS, SearchProgress
from physics.errors import InvalidValue, NotApplicable, Runaway

BRAKING_SECONDS = 3.0


class PlanSearch:
    """For a run that has no plan at the time t. It foresees the run up to when the plan will begin."""

    def __init__(self, simulation: Simulation, t: float, attempt: int) -> None:
        self._simulation = simulation.copy()
        self._plan_state = simulation.motor_state.plan_state
        brakes = self._plan_state.disturbed
        self.begin = max(t + BRAKING_SECONDS if brakes else t, simulation.scene.control.delay)
        # The edit that brings a plan restarts the solver's grid, which changes no bit only at the start.
        self.needed_by = self.begin if brakes else t
        self.attempt = attempt
        self.started = False
        self.progress: SearchProgress | None = None
        self.plan: Plan | None = None
        self.failure = ""
        self.wanted = True  # the work stops soon after this is cleared

    def suits(self, simulation: Simulation, t: float) -> bool:
        """Whether the run is still on its way to the state that the plan starts from."""
        scene = self._simulation.scene
        return (
            t <= self.begin
            and simulation.motor_state.plan_state is self._plan_state
            and simulation.scene.control == scene.control
            and simulation.scene.solver == scene.solver
            and simulation.scene.mechanism.values == scene.mechanism.values
        )

    def run(self) -> None:
        prepare_in_background([*KERNELS, *self._simulation.scene.mechanism.nominal.kernels])
        steps = search_ahead(self._simulation, self.begin)
        try:
            while self.wanted:
                self.progress = next(steps) or self.progress
        except StopIteration as finished:
            self.plan = finished.value
        except (NotApplicable, InvalidValue, Runaway) as refusal:
            self.failure = str(refusal)
