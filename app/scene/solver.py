"""The [solver] table."""

from dataclasses import dataclass

from app.scene.limits import LONGEST_DURATION, SHORTEST_STEP
from app.scene.readers import one_of, quantity
from app.scene.table import setting
from app.scene.text.names import folded
from physics.integrate.methods import METHODS


def _step(given: object) -> float | None:
    if isinstance(given, str) and folded(given) in ("auto", "automatic"):
        return None
    return quantity("s", SHORTEST_STEP, LONGEST_DURATION)(given)


@dataclass(frozen=True)
class SolverSettings:
    method: str = setting("rk4", one_of(METHODS))
    dt: float | None = setting(None, _step)  # None is automatic
