"""The command that changes a key of the scene."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from app.run.build import memory_rows
from app.run.motors import is_too_far_for_lqr
from app.run.resumable import planning_in_pieces
from app.run.simulation import Simulation
from app.scene.compared_scenes import check_compared
from app.scene.errors import SceneError
from app.world.commands.copies import ensemble_text
from app.world.commands.starts import restart_with
from app.world.world import Caution, Command, World
from physics.walls import energy_in_wall
from swinglab_language import sentences, tr


@dataclass(frozen=True)
class Set(Command):
    """Change one key of the scene, as `--set` would, and carry on."""

    key: str
    value: Any

    @planning_in_pieces()
    def apply(self, world: World) -> str | None:
        section = self.key.partition(".")[0]
        if section == "ensemble":
            return self._set_ensemble(world)
        warnings: list[SceneError] = []
        scene = world.scene.edited(self.key, self.value, warnings.append)
        if section != "view":
            check_compared(scene)
        if section == "control" and memory_rows(scene) > memory_rows(world.scene):
            world.check_room(scene, scene.ensemble)
        moved = scene.q != world.scene.q
        if moved and (energy := energy_in_wall(scene.mechanism, np.array(scene.q), scene.t)):
            reason = tr(
                "lies inside a wall of the potential, so the run starts with {energy:.3g} J there",
                energy=energy,
            )
            warnings.append(SceneError(self.key, reason, self.value))
        if scene.control.law != world.scene.control.law and is_too_far_for_lqr(scene, world.lead):
            reason = tr("works only near its target. Press R to start again, or choose Swing-up")
            warnings.append(SceneError(self.key, reason, self.value))
        if section == "view":
            world.view = scene.view
        elif scene.t != world.scene.t:  # the run so far was on another clock
            restart_with(world, scene)
        elif section == "start" or moved:  # a start in a normal mode moves with the parameters
            world.timeline.edit(Simulation.start_from, scene)
        else:
            world.timeline.edit(Simulation.adopt, scene)
        return Caution(sentences(*map(str, warnings))) if warnings else None

    def _set_ensemble(self, world: World) -> str:
        """Copies that are showing are spawned again. Otherwise the setting waits for the next spawn."""
        scene = world.scene
        ensemble = replace(scene, ensemble=world.next_ensemble).edited(self.key, self.value).ensemble
        message = ensemble_text(world, ensemble)
        if scene.ensemble.count > 1 or world.next_ensemble.count == 1:
            world.check_room(world.scene, ensemble)
            world.timeline.edit(Simulation.spawn, ensemble)
        else:
            message = tr("{members}. Press E to make them", members=message)
        world.next_ensemble = ensemble
        return message
