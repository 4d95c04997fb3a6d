"""A take, its keyframes and a frame rate make a stream of pictures."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from math import ceil
from time import perf_counter
from typing import NamedTuple

from app.export.pictures import Pixels
from app.film.composer import Composer
from app.film.plan import FilmPlan
from app.run.ensemble import EnsembleState
from app.run.footprint import IN_PLACE
from app.scene.document import scene_text
from app.view.light.gpu import Gpu
from app.view.light.processor import draw_on_processor
from app.view.stage.members import drawn_as_light
from app.world.take.replay import Replay
from physics.errors import Runaway


class Shot(NamedTuple):
    """The moments at which a picture's shutter opens and closes, and what the keyframes ask of it."""

    opens: float
    closes: float
    camera_time: float
    speed: float


class Renderer:
    """One pass through a plan. Each picture is overwritten by the next, and each warning is given once.

    A picture depends only on the plan and on its frame, so any frames may be left out.
    """

    def __init__(
        self,
        plan: FilmPlan,
        warn: Callable[[str], None] = lambda _: None,
        keeps_checkpoints: bool = True,
        gpu: Gpu | None = None,
    ) -> None:
        self.plan = plan
        self.warn = cache(warn)
        self.replay = Replay(plan.take, IN_PLACE)
        self.replay_seconds = 0.0  # spent on the sample and any compared runs
        self.ensemble_seconds = 0.0  # spent stepping the other members
        self._performed = bool(plan.take.records)  # rather than a bare scene
        self._keeps_checkpoints = keeps_checkpoints and self._performed  # only a performance can rewind
        self._energy_went_wrong = False
        self.gpu = gpu
        drawer = gpu.draw if gpu else draw_on_processor
        self._composer = Composer(plan.size, plan.take.scene, plan.draft, self.warn, drawer)

    @property
    def comment(self) -> str:
        """The scene now on the stage, as a file that renders again."""
        return scene_text(replace(self.replay.world.scene, film=self.plan.take.scene.film))

    @property
    def transparent(self) -> bool:
        """Whether the background is, as the stage now stands."""
        return self.replay.world.view.transparent

    @property
    def needs_gpu(self) -> bool:
        """Whether what is now on the stage is drawn on the GPU, which only this process has."""
        return self.gpu is not None and drawn_as_light(self.replay.world) and self.gpu.open()

    def advance_to(self, moment: float, reached: Callable[[float], None]) -> None:
        """Run up to a late start a second at a time, and tell `reached` of the progress."""
        self._replay_to(0, reached)
        for second in range(ceil(self.plan.take.start), int(moment)):
            self._go(second, catch_up=not self._performed)
            reached(second)

    def still(self, moment: float) -> Pixels:
        return self._checked_picture(self._still_shot(moment))

    def prepare_still(self, moment: float, reached: Callable[[float], None]) -> None:
        """Work out any map in it, and tell `reached` which share of that is done."""
        view = self.plan.curves.aimed(self.replay.world.view, self._still_shot(moment).camera_time)
        self._composer.prepare(view, reached)

    def picture(self, frame: int) -> Pixels:
        return self._checked_picture(self._shot(frame))

    def open_shutter(self, frame: int) -> None:
        """Take the sample there, which shows what the frame will hold."""
        self._go(self._shot(frame).opens, catch_up=False)

    def hand_over(self, frame: int) -> EnsembleState | None:
        """Pass through a frame without drawing it. Returns what `take_over` needs."""
        shot = self._shot(frame)
        self._go(shot.opens)
        world = self.replay.world
        ensemble = world.timeline.ensemble.state()
        self._composer.load_equations(world)  # once, into the cache that the others read
        self._go(shot.closes)
        self._check_energy()
        return ensemble

    def take_over(self, frame: int, ensemble: EnsembleState | None) -> Pixels:
        """Draw a frame that another renderer of the same plan has handed over."""
        self.open_shutter(frame)
        timeline = self.replay.world.timeline
        if ensemble:
            timeline.ensemble.adopt(ensemble, timeline.simulation)
        return self._picture(self._shot(frame))

    def warm_up(self, frame: int) -> None:
        """Go there with the sample alone and draw that, which loads the kernels and the fonts."""
        self.open_shutter(frame)
        world = self.replay.world
        self._composer.draw(world, world.view, speed=1.0, span=0.0, move=lambda *_: None)

    def _still_shot(self, moment: float) -> Shot:
        """At the end of any hold there, unless the film ends first."""
        plan = self.plan
        curves = plan.curves
        film_end = plan.camera_time(plan.seconds * plan.fps)
        camera_time = min(curves.camera_time(curves.seconds_after(moment)), film_end)
        return Shot(moment, moment, camera_time, curves.speed(moment))

    def _shot(self, frame: int) -> Shot:
        """The shutter closes at the frame's moment, and never stays open across a cut."""
        closes = self.plan.moment(frame)
        opens = self.plan.moment(frame - self.plan.take.scene.film.shutter)
        opens = max(opens, self.replay.last_cut(closes))
        return Shot(min(opens, closes), closes, self.plan.camera_time(frame), self.plan.speed(frame))

    def _checked_picture(self, shot: Shot) -> Pixels:
        pixels = self._picture(shot)
        self._check_energy()
        return pixels

    def _picture(self, shot: Shot) -> Pixels:
        opens, closes, camera_time, speed = shot
        world = self.replay.world
        self._go(opens, catch_up=False)
        motionless = world.paused or (self._performed and self.replay.finished)
        self._composer.draw(
            world,
            self.plan.curves.aimed(world.view, camera_time),
            speed=speed * world.speed,
            span=0.0 if motionless else (closes - opens) * world.speed,
            move=lambda share, catch_up: self._go(opens + share * (closes - opens), catch_up),
        )
        return self._composer.canvas.pixels

    def _check_energy(self) -> None:
        compared = self.replay.world.compared
        compared.check_energy()
        for warning in compared.warnings():
            self.warn(warning)
        if self._energy_went_wrong:
            return
        timeline = self.replay.world.timeline
        timeline.check_energy()
        if fault := timeline.energy_fault:
            self._energy_went_wrong = True
            self.warn(str(fault))

    def _replay_to(self, moment: float, reached: Callable[[float], None] = lambda _: None) -> None:
        began = perf_counter()
        self.replay.go(moment, reached)
        self.replay.world.compared.follow()
        self.replay_seconds += perf_counter() - began

    def _go(self, moment: float, catch_up: bool = True) -> None:
        """Without `catch_up`, only the sample goes there.

        A run that blew up in a performance is shown as it was. In a bare scene it is a failure.
        """
        self._replay_to(moment)
        world = self.replay.world
        if not self._keeps_checkpoints:
            world.timeline.ensemble.checkpoints.budget = 0
        if world.fault and not self._performed:
            raise Runaway(world.fault)
        began = perf_counter()
        try:
            if catch_up:
                world.catch_up()
        except Runaway:
            if not self._performed:
                raise
        self.ensemble_seconds += perf_counter() - began
