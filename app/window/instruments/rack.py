"""Which instruments a frame calls for, and what each depends on."""

from collections.abc import Iterator
from functools import partial
from math import isclose

from app.instruments.scheduler import Request, Scheduler
from app.run.build import SceneDynamics
from app.run.segment import Segment
from app.view.chrome.toolbar import span_of
from app.view.frame import Frame
from app.view.readings import InstrumentSettings, Readings
from app.window.instruments import course, planes
from app.world.world import World
from physics.chaos.patch import Patch

SAME_ENERGY = 1e-6  # of the energy scale


class Rack:
    def __init__(self) -> None:
        self.bench = Scheduler()
        self._segment: Segment | None = None
        self._mapped = ""  # the kind of mechanism that the map was zoomed into

    def update(self, frame: Frame, spare: float) -> None:
        """After a frame, with `spare` seconds until the next, which shows what has been found by now."""
        found = self.bench.keep(dict(self._orders(frame)))
        if (still := found.pop("still", None)) and still.value:
            found["angles"] = still
        frame.ui.overlay.readings = Readings(**found)
        self.bench.lend(spare)

    def _orders(self, frame: Frame) -> Iterator[tuple[str, Request]]:
        world, overlay = frame.ui.world, frame.ui.overlay
        scene, view, aim = world.scene, world.view, overlay.aim
        panels, laws = () if overlay.panels_hidden else view.panels, SceneDynamics.of(scene)
        segment, free = world.timeline.segment, not world.simulation.hand

        def now() -> float:
            return world.time

        if view.trust and free and not (overlay.panels_hidden or frame.patch):
            pixel = 1 / frame.camera.scale
            work = partial(course.trust, segment, pixel, lambda: span_of(world.timeline.end))
            yield "trust", Request(work, pixel, segment)
        if "divergence" in panels and free:
            alone = world.simulation.count == 1
            work = partial(course.divergence, segment, alone, now)
            yield "divergence", Request(work, segment, (world.timeline, segment.born, alone))
        if "lyapunov" in panels and free:
            yield "lyapunov", Request(partial(course.lyapunov, segment), None, segment)
        if "section" in panels:
            if free and segment is not self._segment:
                self._segment = segment
                _follow_the_lead(aim, world)
            yield "section", Request(partial(planes.section, scene, aim.energy), (laws, aim.energy))
            if free and aim.energy == aim.lead_energy:
                yield "own_orbit", Request(partial(course.own_orbit, segment), None, segment)
        if "map" in panels:
            if scene.mechanism.name != self._mapped:
                self._mapped, aim.patch = scene.mechanism.name, Patch(aim.patch.size)
            inputs = laws, aim.patch, view.map_colour, view.map_seconds, view.palette
            yield "map", Request(partial(planes.survey_map, scene, aim.patch), inputs, scene.mechanism.name)
        if patch := frame.patch:
            yield "angles", Request(partial(planes.moving_map, scene, patch, now), (laws, patch, world))
            if world.paused:
                work = partial(planes.still_map, scene, patch, world.time)
                yield "still", Request(work, None, (laws, patch, world.time))


def _follow_the_lead(aim: InstrumentSettings, world: World) -> None:
    """An edit that changes the lead's energy takes the section there. A launch from the section does not."""
    energy = float(world.mechanism.energies(world.lead, world.time).sum())
    near = partial(
        isclose, energy, rel_tol=SAME_ENERGY, abs_tol=SAME_ENERGY * world.mechanism.rate_bounds.depth
    )
    if near(aim.energy):
        aim.lead_energy = aim.energy
    elif not near(aim.lead_energy):
        aim.energy = aim.lead_energy = energy
