"""A scene in the terms that the chaos instruments take."""

from app.scene.scene import Scene
from physics.chaos.dynamics import Dynamics


def dynamics_of(scene: Scene) -> Dynamics:
    return Dynamics(scene.mechanism, scene.forces, scene.solver.method, scene.solver.dt)
