"""A scene's linear system."""

from dataclasses import replace
from functools import lru_cache

from app.scene.control import Control
from physics.control.controller import Controller
from physics.control.linearisation import Linearisation, linearise
from physics.mechanisms.mechanism import Mechanism


@lru_cache(maxsize=8)
def linearisation_of(mechanism: Mechanism, control: Control, t: float) -> Linearisation:
    """About the target, which is the start unless another is given. Raises NotApplicable."""
    if control.path == "quintic":  # it ends at rest at the target
        control = replace(control, path="step")
    controllers = [each for each in control.forces(t, control.target) if isinstance(each, Controller)]
    controller = controllers[0] if controllers else Controller("none", passive=control.passive)
    return linearise(mechanism, control.target, t, control=controller)
