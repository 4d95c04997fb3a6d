"""Planning any swing-up, before a command runs a scene."""

from dataclasses import replace
from typing import TYPE_CHECKING

from app.cli.progress import progress
from swinglab_language import tr

if TYPE_CHECKING:
    from app.scene.scene import Scene


def planned(scene: "Scene", shows_compared: bool = False) -> "Scene":
    """Call this after the last change to the scene. Raises Failure if there is no motion."""
    from app.run.planning import planned_runs, with_plans

    if not shows_compared:
        scene = replace(scene, compare=())
    with progress(tr("Planning"), 1, show=bool(planned_runs(scene))) as reached:
        return with_plans(scene, reached)
