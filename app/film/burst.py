"""When a scene's ensemble bursts, and the spread that makes it burst at a chosen time."""

from dataclasses import replace
from math import inf

import numpy as np

from app.run.build import SceneDynamics
from app.run.timeline import Timeline
from app.scene.scene import Scene
from app.scene.start import variables
from app.world.world import FIRST_COUNT
from physics.arrays import ensemble_of
from physics.chaos.divergence import follow_divergence, seek_burst
from physics.chaos.dynamics import Dynamics, finished
from physics.errors import NotApplicable
from swinglab_language import tr

LATEST_BURST = 600.0  # seconds after the start


def latest_burst(scene: Scene) -> float:
    """No burst is looked for after this time, which is when any delayed motors come on."""
    delay = scene.control.delay
    return min(delay if delay > scene.t else inf, scene.t + LATEST_BURST)


def burst_time(scene: Scene, until: float) -> float:
    """Judged from the sample. Infinite if there is no burst by then."""
    sample = Timeline(scene).sample_rows
    try:
        for divergence in follow_divergence(_dynamics(scene), sample, until, scene.t):
            if divergence.burst < inf:
                return divergence.burst
    except NotApplicable:
        pass
    return inf


def settings_for_burst(scene: Scene, at: float) -> dict[str, object]:
    """The keys to set for the line of copies that bursts nearest to `at`. Raises NotApplicable."""
    if scene.control.needs_plan:
        raise NotApplicable(
            tr("in a swing-up all the copies follow one plan, so they have no burst to place")
        )
    if parameters := scene.ensemble.parameters(scene.mechanism):
        reason = tr(
            "this chooses how far apart the copies start, but these copies differ in {names}; "
            "set ensemble.spread yourself, or set ensemble.vary=default",
            names=", ".join(parameters),
        )
        raise NotApplicable(reason)
    settings: dict[str, object] = {}
    if scene.ensemble.count == 1:
        settings["ensemble.count"] = FIRST_COUNT
        scene = scene.edited("ensemble.count", FIRST_COUNT)
    if scene.ensemble.shape != "line":
        settings["ensemble.shape"] = "line"
    varied = scene.ensemble.vary
    direction = np.array([name in varied for name in variables(scene.mechanism)], float) if varied else None
    search = seek_burst(_dynamics(scene), ensemble_of(scene.q, scene.v), at, direction, scene.t)
    found = finished(result for result in search if result)
    return settings | {"ensemble.spread": float(f"{found.spread:.3g}")}


def _dynamics(scene: Scene) -> Dynamics:
    """With the motors as they are at the start, and the step that the whole ensemble takes."""
    return replace(SceneDynamics.of(scene).at_start.without_memory(), count=scene.ensemble.count)
