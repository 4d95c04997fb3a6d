"""A scene's normal modes."""

from dataclasses import replace

from app.scene.mode_start import cached_modes, home_modes
from app.scene.scene import Scene
from physics.linear.modes import Modes
from swinglab_language import N_

MOTORS_NOTE = N_("The motors are left out.")


def modes_of(scene: Scene) -> Modes:
    """About the stable equilibrium nearest to its start. Raises NotApplicable."""
    if scene.mode:
        modes = home_modes(scene.mechanism, scene.t)
    else:
        modes = cached_modes(scene.mechanism, scene.q, scene.t)
    return replace(modes, notes=(*modes.notes, MOTORS_NOTE)) if scene.has_motors else modes
