"""A small picture of a scene under way, for the gallery."""

from contextlib import suppress
from dataclasses import replace

import pygame

from app.instruments.angle_map import AngleMap
from app.run.build import SceneDynamics
from app.run.resumable import Unfinished
from app.scene.scene import Scene
from app.scene.solver import SolverSettings
from app.view.canvas import Canvas
from app.view.maps import angle_picture
from app.view.stage.camera import Camera
from app.view.stage.stage import draw_stage
from app.world.world import World
from physics.chaos.dynamics import finished
from physics.chaos.patch import Patch
from physics.errors import Runaway

SIZE = 280, 280
SECONDS = 11.5  # by when the classic ensembles have just burst
MOST_MEMBERS = 500
MAP_SIZE = 112, 112
MAP_SECONDS = 2.5


def thumbnail(scene: Scene) -> pygame.Surface:
    """Uses no font, so it is safe on any thread."""
    if scene.view.draw == "map":
        return _map(scene)
    ensemble = scene.ensemble
    if ensemble.count > MOST_MEMBERS:
        fewer = replace(ensemble, count=MOST_MEMBERS, spread=ensemble.gap * (ensemble.count - 1))
        scene = replace(scene, ensemble=fewer, solver=SolverSettings("rk8"))
    seconds = SECONDS
    if scene.control.needs_plan:  # planning takes too long, so it is shown where the plan would end
        scene = replace(scene, q=scene.control.target, v=(), mode=None, compare=())
        seconds = 0.0
    unmarked = replace(scene.view, arcs=False, arrows=(), ellipse=False)
    world = World(replace(scene, view=unmarked))
    with suppress(Unfinished, Runaway):
        world.timeline.advance(scene.t + seconds, every=6)
        world.catch_up()
    canvas = Canvas(SIZE)
    camera = Camera.framing(world.compared.widest, scene.view, canvas.rect)
    draw_stage(canvas, replace(camera, size=1.6 * camera.size), world, labels=False)
    return canvas.surface.copy()


def _map(scene: Scene) -> pygame.Surface:
    angles = AngleMap(SceneDynamics.of(scene), Patch(MAP_SIZE))
    finished(angles.go(scene.t + MAP_SECONDS))
    canvas = Canvas(MAP_SIZE)
    canvas.paste(angle_picture(angles.cells, MAP_SIZE), canvas.rect)
    return canvas.surface.copy()
