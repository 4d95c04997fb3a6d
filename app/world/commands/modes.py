"""Launching a normal mode."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from app.run.modes import modes_of
from app.run.simulation import Simulation
from app.scene.errors import SceneError
from app.scene.mode_start import ModeStart, home_modes, state_in
from app.world.world import Command, World
from physics.errors import NotApplicable
from swinglab_language import tr


@dataclass(frozen=True)
class LaunchMode(Command):
    """Make a mode the start, and set off from it now. It is about the equilibrium nearest to the start."""

    number: int  # counted from 1

    def apply(self, world: World) -> str | None:
        scene = world.scene
        mechanism = scene.mechanism
        try:
            modes = modes_of(scene)
        except NotApplicable as refusal:
            raise SceneError("mode", str(refusal), self.number) from None
        if not 1 <= self.number <= len(modes.omega):
            raise SceneError("mode", tr("must be from 1 to {most}", most=len(modes.omega)), self.number)
        scene = scene.starting_at(*state_in(mechanism, modes, (self.number,)))
        # About the equilibrium nearest to home, a scene can name the mode, and so follow the parameters.
        with suppress(NotApplicable):
            if np.allclose(modes.q, home_modes(mechanism, scene.t).q, atol=1e-6 * mechanism.scales):
                scene = scene.starting_in(ModeStart((self.number,)))
        world.timeline.edit(Simulation.start_from, scene)
        world.paused = False
        if not modes.omega[self.number - 1]:
            return tr("Nothing pulls this mode back, so the mechanism stays where it is put")
        return None
