"""A scene in the terms that the chaos instruments take."""

from app.scene.scene import Scene
from physics.chaos.dynamics import Dynamics, NotApplicable


def dynamics_of(scene: Scene) -> Dynamics:
    """Raises NotApplicable if the forces change on the way."""
    if scene.forces and scene.control.delay:
        raise NotApplicable(
            f"this instrument needs one law throughout, and control.delay starts the motors at "
            f"{scene.control.delay:g} s: set control.delay to 0, or control.law to none"
        )
    return Dynamics(scene.mechanism, scene.forces, scene.solver.method, scene.solver.dt)


def laws_of(scene: Scene) -> object:
    """All that the motion from a given start depends on, to be compared."""
    return scene.mechanism, scene.solver, scene.forces, scene.control.delay
